//! `make bench`: each target in `docs/performance.md`, as a ratio of two whole processes.
//!
//! The processes are this program itself, in a [`role`], so that all are built alike.

mod inputs;
mod measure;
mod rebuild;
mod role;

use std::process::ExitCode;

use inputs::Inputs;
use measure::{Job, compare};

fn main() -> ExitCode {
    if let Some(code) = role::play() {
        return code;
    }
    println!("| Work | crdgen | Baseline | Time | Memory | Target |\n|---|---|---|---|---|---|");
    let inputs = Inputs::new();
    emit();
    large_crds(&inputs);
    scaling(&inputs);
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
        "1× kube, 40 MiB",
    );
    compare(
        "`emit` of a PodSpec, kube's schema on",
        &Job::new("schema-on", &["emit"]),
        &kube,
        "2× kube, 40 MiB",
    );
}

fn large_crds(inputs: &Inputs) {
    let ([old, new], objects) = (inputs.large_crds(), inputs.objects(1000));
    let cases = [
        (
            "`diff` of two 800 KB CRDs",
            Job::crdgen(&["diff", &old, &new]).exits(1),
            vec![&old, &new],
            "1.5× parsing",
        ),
        (
            "`lint` of one",
            Job::crdgen(&["lint", &old]),
            vec![&old],
            "1.5× parsing",
        ),
        (
            "`validate` of 1,000 objects",
            Job::crdgen(&["validate", &objects, "--crds", &old]),
            vec![&objects, &old],
            "2× parsing",
        ),
    ];
    for (name, job, files, target) in cases {
        let files: Vec<_> = files.into_iter().map(String::as_str).collect();
        compare(name, &job, &Job::new("parse", &files), target);
    }
}

fn scaling(inputs: &Inputs) {
    let [crd, _] = inputs.large_crds();
    let tenfold = |name: &str, size: usize, job: &dyn Fn(usize) -> Job| {
        compare(
            &format!("{name}: {} against {size}", size * 10),
            &job(size * 10),
            &job(size),
            "12×",
        );
    };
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
