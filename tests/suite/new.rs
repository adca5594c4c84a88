//! What `crdgen new` writes. `tests/operators` builds it.

use std::fs;
use std::process::Command;

use crate::assert_has;
use crate::common::Sandbox;

const NEW: [&str; 6] = [
    "new",
    "my-queues",
    "--group",
    "mq.example.com",
    "--kind",
    "Queue",
];

#[test]
fn it_writes_a_workspace_whose_test_imports_the_generators_registry() {
    let sandbox = Sandbox::new();
    sandbox.run(&NEW).exits(0);
    let read = |path: &str| sandbox.read(&format!("my-queues/{path}"));
    assert_has(
        &read("src/lib.rs"),
        &[
            "#[crdgen::api]",
            r#"group = "mq.example.com""#,
            "pub struct QueueSpec",
        ],
    );
    assert_has(&read("crdgen/src/lib.rs"), &["my_queues::Queue"]);
    assert_has(
        &read("crdgen/tests/crds.rs"),
        &["use my_queues_crdgen::registry;"],
    );
    assert_eq!(read(".crdgen.yaml"), "generator: crdgen\n");
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["metadata", "--no-deps", "--format-version=1"]);
    let output = cargo
        .current_dir(sandbox.path().join("my-queues"))
        .output()
        .unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    assert_has(
        &String::from_utf8_lossy(&output.stdout),
        &[r#""name":"my-queues-crdgen""#],
    );
}

#[test]
fn it_overwrites_nothing() {
    let sandbox = Sandbox::new().file("my-queues/src/main.rs", "mine");
    assert_has(
        &sandbox.run(&NEW).exits(2).stderr,
        &["main.rs exists", "`crdgen init`"],
    );
    assert_eq!(sandbox.read("my-queues/src/main.rs"), "mine");
    assert!(!sandbox.path().join("my-queues/Cargo.toml").exists());
}

#[test]
fn a_name_that_rust_or_kubernetes_would_refuse_is_an_error() {
    for (position, word, complaint) in [
        (1, "kube", "cannot name the operator's package"),
        (1, "match", "cannot name the operator's package"),
        (1, "two words", "cannot name the operator's package"),
        (3, "nodot", "Kubernetes refuses"),
        (3, "a\".example.com", "Kubernetes refuses"),
        (3, "mq.k8s.io", "Kubernetes refuses"),
        (5, "queue", "cannot be a kind"),
        (5, "Option", "choose another `--kind`"),
    ] {
        let (sandbox, mut args) = (Sandbox::new(), NEW);
        args[position] = word;
        assert_has(&sandbox.run(&args).exits(2).stderr, &[complaint]);
        assert_eq!(fs::read_dir(sandbox.path()).unwrap().count(), 0);
    }
}

#[cfg(unix)]
#[test]
fn it_depends_on_the_source_that_the_program_was_installed_from() {
    let (checkout, version) = (env!("CARGO_MANIFEST_DIR"), env!("CARGO_PKG_VERSION"));
    let home = Sandbox::new().file("bin/keep", "");
    let program = home.path().join("bin/crdgen");
    // A child process makes the copy. A file that this process had open for writing could stay busy
    // in the children of other tests.
    let mut copy = Command::new("cp");
    assert!(
        copy.arg(env!("CARGO_BIN_EXE_crdgen"))
            .arg(&program)
            .status()
            .unwrap()
            .success()
    );
    for (installed, dependency) in [
        (
            "git+https://example.com/crdgen?tag=v1#abc123".to_owned(),
            r#"git = "https://example.com/crdgen", rev = "abc123""#.to_owned(),
        ),
        (
            format!("path+file://{checkout}"),
            format!(r#"path = "{checkout}/crates/crdgen-core""#),
        ),
        (
            "registry+https://example.com/index".to_owned(),
            format!(r#"version = "{version}""#),
        ),
    ] {
        let record = format!("[v1]\n\"crdgen {version} ({installed})\" = [\"crdgen\"]\n");
        fs::write(home.path().join(".crates.toml"), record).unwrap();
        let sandbox = Sandbox::of(program.clone());
        sandbox.run(&NEW).exits(0);
        assert_has(
            &sandbox.read("my-queues/Cargo.toml"),
            &[&format!(
                "crdgen = {{ package = \"crdgen-core\", {dependency} }}"
            )],
        );
    }
}
