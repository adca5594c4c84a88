//! `make bench`: each figure in `docs/performance.md`, as a ratio of two whole processes.
//!
//! The processes are this program itself, in a [`role`], so that all are built alike.

mod growth;
mod inputs;
mod measure;
mod rebuild;
mod role;

use std::process::ExitCode;

use inputs::Inputs;
use measure::{Job, compare, tenfold};

fn main() -> ExitCode {
    if let Some(code) = role::play() {
        return code;
    }
    println!("| Work | crdgen | Baseline | Time | Memory |\n|---|---|---|---|---|");
    let inputs = Inputs::new();
    emit();
    large_crds(&inputs);
    scaling(&inputs);
    growth::compare(&inputs);
    if !std::env::args().any(|arg| arg == "--no-rebuild") {
        rebuild::compare();
    }
    ExitCode::SUCCESS
}

fn emit() {
    let kube = Job::new("kube", &[]);
    compare(
        "`emit` of a PodSpec, kube's schema off",
        &Job::new("schema-off", &["emit"]),
        &kube,
    );
    compare(
        "`emit` of a PodSpec, kube's schema on",
        &Job::new("schema-on", &["emit"]),
        &kube,
    );
    compare(
        "`emit` of the five bundled kinds, with the probe against without",
        &Job::new("probe", &["emit"]),
        &Job::new("no-probe", &["emit"]),
    );
}

fn large_crds(inputs: &Inputs) {
    let ([old, new], objects) = (inputs.large_crds(), inputs.objects(1000));
    let cases = [
        (
            "`diff` of two 800 KB CRDs",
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
        compare(name, &job, &Job::new("parse", &files));
    }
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
