//! Annotations, and the scripts of the action.

use std::process::{Command, Output};

use serde_json::json;

use crate::assert_has;
use crate::common::{Sandbox, widgets};

#[test]
fn an_annotation_has_its_path_from_the_repositorys_root_in_its_message_too() {
    let crd = widgets(json!({"type": "text"})).to_string();
    let sandbox = Sandbox::new()
        .file(".git/HEAD", "")
        .file("op/crds/a.json", crd);
    let absolute = sandbox.path().join("op/crds/a.json");
    for path in ["./crds/a.json", "../op/crds", absolute.to_str().unwrap()] {
        let mut crdgen = Command::new(env!("CARGO_BIN_EXE_crdgen"));
        let crdgen = crdgen
            .args(["lint", path, "-o=github"])
            .current_dir(sandbox.path().join("op"));
        let printed = String::from_utf8(crdgen.output().unwrap().stdout).unwrap();
        assert_has(
            &printed,
            &["file=op/crds/a.json,line=1,", "::op/crds/a.json:1:"],
        );
    }
}

/// Runs the action's `nth` script after `setup`, which defines stand-ins for the programs it calls.
fn run_step(nth: usize, setup: &str, sandbox: &Sandbox) -> Output {
    let rest = include_str!("../../action.yml")
        .split("run: |\n")
        .nth(nth)
        .unwrap();
    let script = Vec::from_iter(rest.lines().map_while(|line| line.strip_prefix("        ")));
    let mut bash = Command::new("bash");
    bash.args([
        "-eo",
        "pipefail",
        "-c",
        &format!("{setup}\n{}", script.join("\n")),
    ]);
    bash.env("RUNNER_TEMP", sandbox.path())
        .current_dir(sandbox.path());
    bash.output().unwrap()
}

#[test]
fn the_action_unpacks_only_an_archive_with_the_published_checksum() {
    let name = "crdgen-1.2.3-x86_64-unknown-linux-gnu.tar.gz";
    let of_nothing = "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855";
    for (content, listed, is_unpacked) in [
        ("", name, true),
        ("changed", name, false),
        ("", "other", false),
    ] {
        let sandbox = Sandbox::new()
            .file(&format!("crdgen/{name}"), content)
            .file("crdgen/SHA256SUMS", format!("{of_nothing}  {listed}\n"));
        let setup = "RUNNER_OS=Linux RUNNER_ARCH=X64 REF=v1.2.3 GITHUB_PATH=path; gh() { :; }; tar() { echo unpacked; }";
        let output = run_step(1, setup, &sandbox);
        assert_eq!(output.status.success(), is_unpacked, "{output:?}");
        let expected = if is_unpacked {
            "unpacked"
        } else {
            "does not have the checksum"
        };
        assert_has(&String::from_utf8_lossy(&output.stdout), &[expected]);
    }
}

#[test]
fn the_action_honours_quotes_expands_nothing_and_keeps_the_exit_code() {
    let setup = r#"ARGS='diff "a b" $HOME *'; crdgen() { printf '[%s]' "$@"; return 2; }"#;
    let output = run_step(2, setup, &Sandbox::new());
    assert_eq!(
        String::from_utf8_lossy(&output.stdout),
        "[diff][a b][$HOME][*]"
    );
    assert_eq!(output.status.code(), Some(2));
}
