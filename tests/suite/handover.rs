//! The installed binary runs the generator that `.crdgen.yaml` names.

use crate::assert_has;
use crate::common::{Sandbox, widgets};
use crate::fake_cargo::{kind, package, with_generator};

fn repository(script: &str) -> Sandbox {
    let root = package("caches", "5") + "[workspace]\nmembers = [\"gen\"]\n";
    with_generator(script)
        .file(".crdgen.yaml", "generator: gen\n")
        .file("Cargo.toml", root)
        .file("src/lib.rs", "")
        .file("gen/Cargo.toml", package("gen-crds", "5"))
        .file("gen/src/main.rs", "")
        .file(
            "crd.json",
            widgets(serde_json::json!({"type": "object"})).to_string(),
        )
}

fn words(command: &str) -> Vec<&str> {
    command.split(' ').collect()
}

#[test]
fn the_generator_gets_the_flags_the_streams_and_the_folder_and_gives_the_exit_code() {
    let sandbox =
        repository(r#"printf '%s|' "$@" "$(basename "$PWD")"; cat; echo said >&2; exit 1"#);
    let args = ["validate", "-", "--exclude", "two words"];
    let run = sandbox.pipe_in("src", &args, "input").exits(1);
    assert_eq!(run.stdout, "validate|-|--exclude|two words|src|input");
    assert_eq!(run.stderr, "said\n");
    assert!(sandbox.read(".tools/builds").starts_with("gen build "));
}

#[test]
fn only_a_command_that_needs_the_registry_builds_the_generator() {
    let sandbox = repository("exit 7");
    for command in [
        "lint crd.json",
        "lint --bundled",
        "emit --crds crd.json",
        "generate --crds crd.json --format crd",
        "diff crd.json crd.json",
        "diff git:a git:b",
        "validate crd.json --crds crd.json",
        "explain cel-cost",
        "explain widget --crds crd.json",
        "completions bash",
        "emit --help",
    ] {
        sandbox.run(&words(command));
        assert_eq!(sandbox.read(".tools/builds"), "", "{command}");
    }
    let on_objects = ["validate crd.json", "explain widget"];
    let others = ["list", "emit", "generate", "lint", "diff", "diff crd.json"];
    for command in on_objects.iter().chain(&others) {
        sandbox.run(&words(command)).exits(7);
    }
    let sandbox = repository("exit 7").file(".crdgen.yaml", "generator: gen\ncrds: [crd.json]\n");
    for command in on_objects {
        sandbox.run(&words(command));
        assert_eq!(sandbox.read(".tools/builds"), "", "{command}");
    }
}

#[test]
fn a_generator_that_is_missing_or_does_not_build_gives_exit_code_2() {
    let run = repository("")
        .file(".tools/broken", "")
        .run(&["diff"])
        .exits(2);
    assert_has(
        &run.stderr,
        &["error: no such type\n", "cannot build the generator in gen"],
    );
    let run = repository("")
        .file(".crdgen.yaml", "generator: gone\n")
        .run(&["diff"])
        .exits(2);
    assert_has(
        &run.stderr,
        &["gone has no Cargo.toml", "help: correct `generator`"],
    );
}

/// The example stands in for the repository's generator.
fn with_example() -> Sandbox {
    let example = Sandbox::of_example();
    repository(&format!("exec {:?} \"$@\"", example.program()))
}

#[test]
fn the_output_folder_is_the_same_from_any_folder() {
    let sandbox = with_example();
    sandbox.pipe_in("gen/src", &["generate"], "").exits(0);
    assert!(!sandbox.path().join("gen/src/generated").exists());
    sandbox.run(&["diff"]).exits(0);
    sandbox.pipe_in("src", &["diff"], "").exits(0);
}

#[test]
fn a_kind_that_nobody_registered_gets_a_warning_if_its_group_is_the_registrys() {
    let crd = Sandbox::of_example().run(&["emit"]).exits(0).stdout;
    let crd = serde_yaml::Deserializer::from_str(&crd).next().unwrap();
    let crd: serde_json::Value = serde::Deserialize::deserialize(crd).unwrap();
    let api = format!("{}/v1", crd["spec"]["group"].as_str().unwrap());
    let source = [
        kind(&api, crd["spec"]["names"]["kind"].as_str().unwrap()),
        kind(&api, "Forgotten"),
        kind("other.io/v1", "Theirs"),
        format!("#[cfg(test)] mod tests {{ {} }}", kind(&api, "Fixture")),
    ];
    let run = with_example()
        .file("src/lib.rs", source.concat())
        .run(&["list"])
        .exits(0);
    let warnings = Vec::from_iter(
        run.stderr
            .lines()
            .filter(|line| line.starts_with("warning")),
    );
    assert_eq!(
        warnings,
        [format!(
            "warning: src/lib.rs declares Forgotten in {api}, which is not registered"
        )]
    );
}
