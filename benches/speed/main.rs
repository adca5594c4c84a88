//! `make bench`: each figure in `docs/performance.md`, as a ratio of two whole processes.
//!
//! `make bench ROWS='size rebuild'` measures only those groups of rows.

mod go;
mod growth;
mod inputs;
mod measure;
mod rebuild;
mod role;
mod size;

use std::env;
use std::process::{Command, ExitCode, Stdio};

use inputs::Inputs;
use measure::{CRDGEN, Job, compare, tenfold};

type Rows = fn(&Inputs);

const GROUPS: [(&str, Rows); 7] = [
    ("emit", |_| emit()),
    ("commands", large_crds),
    ("validate", validate),
    ("scaling", scaling),
    ("size", size::compare_all),
    ("growth", growth::compare),
    ("rebuild", |_| rebuild::compare()),
];

fn main() -> ExitCode {
    if let Some(code) = role::play() {
        return code;
    }
    let asked = Vec::from_iter(env::args().skip(1).filter(|word| word != "--bench"));
    let names = GROUPS.map(|(name, _)| name);
    if let Some(unknown) = asked.iter().find(|name| !names.contains(&name.as_str())) {
        eprintln!("`{unknown}` is not one of {}", names.join(", "));
        return ExitCode::FAILURE;
    }
    println!("| Work | crdgen | Baseline | Time | Memory |\n|---|---|---|---|---|");
    for (name, rows) in GROUPS {
        if asked.is_empty() || asked.iter().any(|asked| asked == name) {
            rows(&Inputs::new());
        }
    }
    ExitCode::SUCCESS
}

fn emit() {
    let kube = Job::in_role("kube", &[]);
    compare(
        "`emit` of a PodSpec, kube's schema off",
        &Job::in_role("schema-off", &["emit"]),
        &kube,
    );
    compare(
        "`emit` of a PodSpec, kube's schema on",
        &Job::in_role("schema-on", &["emit"]),
        &kube,
    );
    compare(
        "`emit` of the five bundled kinds, with the probe against without",
        &Job::in_role("probe", &["emit"]),
        &Job::in_role("no-probe", &["emit"]),
    );
}

fn large_crds(inputs: &Inputs) {
    let ([old, new], objects) = (inputs.large_crds(), inputs.objects(1000));
    let cases = [
        (
            "`diff` of two 1 MB CRDs",
            Job::crdgen(&["diff", &old, &new]).exits(1),
            vec![&old, &new],
        ),
        ("`lint` of one", Job::crdgen(&["lint", &old]), vec![&old]),
        (
            "`validate` of 1,000 objects",
            Job::crdgen(&["validate", &objects, "--crds", &old]),
            vec![&objects, &old],
        ),
    ];
    for (name, job, files) in cases {
        let files: Vec<_> = files.into_iter().map(String::as_str).collect();
        compare(name, &job, &Job::in_role("parse", &files));
    }
}

/// What the default range of versions costs, and how `validate` compares with kubeconform.
fn validate(inputs: &Inputs) {
    let ([crd, _], objects) = (inputs.large_crds(), inputs.objects(10_000));
    let validate = ["validate", &objects, "--crds", &crd];
    for (name, args) in [
        ("`lint`", &["lint", &crd][..]),
        ("`validate` of 10,000 objects", &validate),
    ] {
        compare(
            &format!("{name}, the default range against 1.34 alone"),
            &Job::crdgen(args),
            &Job::crdgen(&[args, &["--kubernetes=1.34"]].concat()),
        );
    }

    let Some(kubeconform) = go::tool("kubeconform") else {
        return;
    };
    let schemas = inputs.new_path();
    let mut generate = Command::new(CRDGEN);
    generate
        .args(["generate", "--format=jsonschema", "--crds", &crd])
        .args(["--out", &schemas])
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    assert!(generate.status().unwrap().success());
    let schema = format!("{schemas}/schemas/example.com/app_v1.json");
    compare(
        "`validate` of 10,000 objects, against kubeconform",
        &Job::crdgen(&validate),
        &Job::program(&kubeconform, &["-schema-location", &schema, &objects]),
    );
}

fn scaling(inputs: &Inputs) {
    let [crd, _] = inputs.large_crds();
    tenfold("`lint`, kinds", 200, &|kinds| {
        Job::crdgen(&["lint", &inputs.wide(kinds, 20, 100)])
    });
    tenfold("`emit --format openapi`, kinds", 100, &|kinds| {
        Job::crdgen(&[
            "emit",
            "--format=openapi",
            "--crds",
            &inputs.wide(kinds, 20, 100),
        ])
    });
    tenfold("`lint`, fields", 2000, &|fields| {
        Job::crdgen(&["lint", &inputs.wide(1, fields, 100)])
    });
    tenfold("`validate`, objects", 1000, &|count| {
        Job::crdgen(&["validate", &inputs.objects(count), "--crds", &crd])
    });
    tenfold("`diff`, breaking changes", 500, &|fields| {
        Job::crdgen(&[
            "diff",
            &inputs.wide(1, fields, 100),
            &inputs.wide(1, fields, 50),
        ])
        .exits(1)
    });
}
