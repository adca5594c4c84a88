//! `diff git:REV`: the same paths, at that revision.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::json;

use crate::assert_has;
use crate::common::{Sandbox, widgets};

/// A CRD whose spec is a number up to `maximum`.
fn crd(maximum: u8) -> String {
    serde_yaml::to_string(&widgets(json!({"type": "integer", "maximum": maximum}))).unwrap()
}

fn gadgets(maximum: u8) -> String {
    crd(maximum)
        .replace("Widget", "Gadget")
        .replace("widget", "gadget")
}

fn git(folder: &Path, line: &str) {
    let mut git = Command::new("git");
    git.args(line.split(' ')).current_dir(folder);
    assert!(git.status().unwrap().success(), "{line}");
}

pub(crate) fn commit(folder: &Path) {
    git(folder, "init -q");
    // A user's settings must not show in what crdgen reads from git.
    git(folder, "config color.ui always");
    git(folder, "add --no-warn-embedded-repo .");
    git(
        folder,
        "-c user.name=a -c user.email=a@example.com -c commit.gpgsign=false commit -qm a",
    );
}

fn committed(sandbox: Sandbox) -> Sandbox {
    commit(sandbox.path());
    sandbox
}

/// Each change as `resource rule`.
fn changes(sandbox: &Sandbox, old: &str, new: &str) -> Vec<String> {
    let report = sandbox.run(&["diff", old, new, "-o=json"]).json();
    let line = |change: &serde_json::Value| {
        ["resource", "rule"]
            .map(|key| change[key].as_str().unwrap())
            .join(" ")
    };
    report["changes"]
        .as_array()
        .unwrap()
        .iter()
        .map(line)
        .collect()
}

const TIGHTER: &str = "widgets.example.com bound-changed";

/// The message of a comparison that gives no verdict.
#[track_caller]
fn refusal(sandbox: &Sandbox, args: &[&str]) -> String {
    sandbox.run(&[&["diff"], args].concat()).exits(2).stderr
}

#[test]
fn crds_that_were_elsewhere_are_named_and_not_guessed_at() {
    let template = format!("{{{{- if .Values.crds }}}}\n{}{{{{- end }}}}\n", crd(9));
    let sandbox = Sandbox::new()
        .file("crds/widgets.yaml", crd(9))
        .file("crds/gadgets.yaml", gadgets(9))
        .file("chart/templates/crd.yaml", template)
        .file(
            "kustomization.yaml",
            "patches: [{target: {kind: CustomResourceDefinition}}]",
        );
    let sandbox = committed(sandbox).file("config/widgets.yaml", crd(9));
    for sides in [
        ["git:HEAD", "config"],
        ["config", "git:HEAD"],
        ["git:HEAD:config", "crds"],
    ] {
        assert_has(
            &refusal(&sandbox, &sides),
            &[
                "no CRDs in config, but has some in chart/templates/crd.yaml, crds\n",
                "`git:HEAD:PATH`",
            ],
        );
    }
    assert_eq!(
        changes(&sandbox, "git:HEAD:crds", "config"),
        ["gadgets.example.com crd-removed"]
    );
}

#[test]
fn a_git_lfs_pointer_is_not_a_file_without_crds() {
    let pointer = format!(
        "version https://git-lfs.github.com/spec/v1\noid sha256:{:064}\nsize 400\n",
        0
    );
    let sandbox = committed(Sandbox::new().file("crds/widgets.yaml", &pointer));
    let sandbox = sandbox.file("crds/gadgets.yaml", gadgets(9));
    assert_has(
        &sandbox.run(&["lint", "crds"]).exits(2).stderr,
        &["Git LFS pointer", "git lfs pull"],
    );
    let sandbox = sandbox
        .file("crds/widgets.yaml", crd(9))
        .file("new.yaml", crd(9));
    assert_has(
        &refusal(&sandbox, &["git:HEAD", "crds"]),
        &["Git LFS pointer", "git:HEAD:crds/widgets.yaml"],
    );
    assert_has(
        &refusal(&sandbox, &["git:HEAD", "new.yaml"]),
        &["has some in crds/widgets.yaml"],
    );
}

/// Git LFS is such a filter.
#[cfg(unix)]
#[test]
fn a_revision_is_read_as_a_checkout_gives_it_and_not_as_an_archive() {
    let sandbox = Sandbox::new()
        .file(".gitattributes", "*.yaml export-ignore filter=reverse\n")
        .file("crds/widgets.yaml", crd(9));
    git(sandbox.path(), "init -q");
    git(sandbox.path(), "config filter.reverse.clean rev");
    git(sandbox.path(), "config filter.reverse.smudge rev");
    let sandbox = committed(sandbox).file("new.yaml", crd(5));
    git(sandbox.path(), "sparse-checkout set other");
    let index = || fs::read(sandbox.path().join(".git/index")).unwrap();
    let before = index();
    assert_eq!(changes(&sandbox, "git:HEAD:crds", "new.yaml"), [TIGHTER]);
    assert_eq!(index(), before);
}

#[test]
fn a_repository_without_a_commit_passes_and_a_folder_without_a_repository_does_not() {
    let sandbox = Sandbox::new().file("crds/widgets.yaml", crd(9));
    let gate = ["diff", "git:HEAD", "crds", "--fail-on=review"];
    assert_has(
        &sandbox.run(&gate).exits(2).stderr,
        &["git cannot read `HEAD`"],
    );
    git(sandbox.path(), "init -q");
    assert_has(&sandbox.run(&gate).exits(0).stderr, &["no CRDs yet"]);
}

#[test]
fn against_the_registry_the_paths_are_those_that_generate_writes() {
    let sandbox = Sandbox::of_example().file("vendor/widgets.yaml", crd(9));
    let sandbox = committed(sandbox);
    assert_has(
        &refusal(&sandbox, &["git:HEAD"]),
        &["no CRDs where `generate` writes them, but has some in vendor/widgets.yaml"],
    );
    sandbox.run(&["generate"]).exits(0);
    let sandbox = committed(sandbox);
    for args in [
        &["diff", "git:HEAD"][..],
        &["diff", "git:HEAD", "git:HEAD"],
        &["diff", "git:HEAD", "--channel=experimental"],
    ] {
        assert_eq!(sandbox.run(args).exits(0).stdout, "No changes\n");
    }
    let sandbox = committed(sandbox.file("generated/crds/old.yaml", gadgets(9)));
    assert_has(
        &sandbox.run(&["diff", "git:HEAD"]).exits(1).stdout,
        &["gadgets.example.com", "crd-removed"],
    );
}

#[test]
fn a_group_that_has_left_the_other_sides_folder_is_removed() {
    for folder in ["config/crd", "chart/templates/crds"] {
        let theirs = format!("{folder}/gadgets.yaml");
        let sandbox = Sandbox::new()
            .file(&format!("{folder}/widgets.yaml"), crd(9))
            .file(&theirs, gadgets(9).replace("example.com", "other.io"));
        let sandbox = committed(sandbox);
        fs::remove_file(sandbox.path().join(theirs)).unwrap();
        assert_eq!(
            changes(&sandbox, "git:HEAD", folder),
            ["gadgets.other.io crd-removed"]
        );
        assert_eq!(
            changes(&sandbox, folder, "git:HEAD"),
            ["gadgets.other.io crd-added"]
        );
    }
}

#[test]
fn copies_and_neighbours_outside_the_other_sides_path_do_not_count() {
    let sandbox = Sandbox::new()
        .file("crds/widgets.yaml", crd(9))
        .file("experimental/gadgets.yaml", gadgets(9))
        .file("generated/crds/widgets.yaml", crd(5))
        .file("tests/widgets.yaml", crd(1));
    let sandbox = committed(sandbox).file("crds/widgets.yaml", crd(5));
    for new in ["crds", "./crds/", "crds/widgets.yaml"] {
        assert_eq!(changes(&sandbox, "git:HEAD", new), [TIGHTER], "{new}");
        assert_eq!(sandbox.run(&["diff", "git:HEAD", new]).stderr, "");
    }
    let run = sandbox.run(&["diff", "git:HEAD", "git:HEAD:crds"]).exits(0);
    assert_eq!(run.stdout, "No changes\n");
}

#[cfg(unix)]
#[test]
fn an_absolute_path_is_in_a_revision_only_if_it_leads_into_the_repository() {
    let sandbox = committed(Sandbox::new().file("crds/widgets.yaml", crd(9)));
    let sandbox = sandbox.file("new.yaml", crd(5));
    let outside = Sandbox::new();
    let link = outside.path().join("link");
    std::os::unix::fs::symlink(sandbox.path(), &link).unwrap();
    for top in [sandbox.path(), &link] {
        let old = format!("git:HEAD:{}/crds", top.display());
        assert_eq!(changes(&sandbox, &old, "new.yaml"), [TIGHTER], "{old}");
    }
    assert_has(
        &sandbox
            .run(&["diff", "git:HEAD:/crds", "crds"])
            .exits(2)
            .stderr,
        &["no CRDs in /crds, but has some in crds/widgets.yaml"],
    );
}

#[test]
fn a_revision_without_crds_can_be_only_the_old_side() {
    let sandbox = committed(Sandbox::new().file("README.md", "")).file("new.yaml", crd(5));
    assert_eq!(
        changes(&sandbox, "git:HEAD", "new.yaml"),
        ["widgets.example.com crd-added"]
    );
    assert_has(
        &sandbox
            .run(&["diff", "new.yaml", "git:HEAD"])
            .exits(2)
            .stderr,
        &["nothing to check"],
    );
}

#[test]
fn a_revision_with_only_crdgens_chart_has_the_same_crds() {
    let sandbox = Sandbox::new();
    sandbox.run(&["generate"]).exits(0);
    fs::remove_dir_all(sandbox.path().join("generated/crds")).unwrap();
    let run = committed(sandbox).run(&["diff", "git:HEAD"]).exits(0);
    assert_eq!(
        (run.stdout.as_str(), run.stderr.as_str()),
        ("No changes\n", "")
    );
}

#[test]
fn paths_are_from_the_working_directory() {
    let sandbox =
        committed(Sandbox::new().file("deploy/crds.yaml", crd(9))).file("tools/new.yaml", crd(5));
    for (old, expected) in [
        ("git:HEAD", "has some in ../deploy/crds.yaml"),
        ("git:HEAD:../deploy", "[bound-changed]"),
    ] {
        let output = Command::new(env!("CARGO_BIN_EXE_crdgen"))
            .args(["diff", old, "new.yaml"])
            .current_dir(sandbox.path().join("tools"))
            .output()
            .unwrap();
        assert_has(
            &String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
            &[expected],
        );
    }
}

#[cfg(unix)]
#[test]
fn symbolic_links_are_followed_inside_the_repository_only() {
    let sandbox = Sandbox::new().file("real/widgets.yaml", crd(9));
    let today = sandbox.path().join("real");
    for (target, name) in [
        ("../real", "generated/crds"),
        ("../real/widgets.yaml", "file/widgets.yaml"),
        ("../../../real/widgets.yaml", "outside/widgets.yaml"),
        (".", "loop/again"),
        (today.to_str().unwrap(), "absolute/crds"),
    ] {
        let path = sandbox.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(target, path).unwrap();
    }
    let sandbox = committed(sandbox).file("new.yaml", crd(5));
    for old in [
        "git:HEAD:generated/crds",
        "git:HEAD:generated",
        "git:HEAD:file",
    ] {
        assert_eq!(changes(&sandbox, old, "new.yaml"), [TIGHTER], "{old}");
    }
    for old in ["git:HEAD:outside", "git:HEAD:loop", "git:HEAD:absolute"] {
        assert_has(
            &sandbox.run(&["diff", old, "new.yaml"]).exits(2).stderr,
            &["leads through a symbolic link"],
        );
    }
}

#[test]
fn each_of_many_files_keeps_its_own_content() {
    let mut sandbox = Sandbox::new().file("crds/empty.yaml", "");
    // More than a pipe holds, in both directions.
    for number in 0..2000 {
        let other = format!("apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: n{number}}}");
        sandbox = sandbox.file(&format!("crds/other-{number}.yaml"), other);
    }
    let sandbox = committed(sandbox.file("crds/widgets.yaml", crd(9)));
    let sandbox = sandbox.file("crds/widgets.yaml", crd(5));
    for old in ["git:HEAD", "git:HEAD:crds"] {
        assert_eq!(changes(&sandbox, old, "crds"), [TIGHTER], "{old}");
    }
}

#[test]
fn a_file_whose_content_git_lacks_is_no_verdict() {
    let sandbox = committed(Sandbox::new().file("crds/widgets.yaml", crd(9)));
    let mut git = Command::new("git");
    git.args(["rev-parse", "HEAD:crds/widgets.yaml"]);
    let object =
        String::from_utf8(git.current_dir(sandbox.path()).output().unwrap().stdout).unwrap();
    let (folder, name) = object.trim().split_at(2);
    fs::remove_file(sandbox.path().join(format!(".git/objects/{folder}/{name}"))).unwrap();
    assert_has(
        &sandbox.run(&["diff", "git:HEAD", "crds"]).exits(2).stderr,
        &["git cannot read `HEAD`", "crds/widgets.yaml"],
    );
}

#[test]
fn generated_crds_do_not_hide_those_of_the_other_sides_folder() {
    let sandbox = Sandbox::new().file("crds/gadgets.yaml", gadgets(9));
    let generate = ["generate", "--crds=crds", "--format=crd,helm"];
    sandbox.run(&generate).exits(0);
    let sandbox = committed(sandbox.file("crds/widgets.yaml", crd(9)));
    let sandbox = sandbox.file("crds/widgets.yaml", crd(5));
    assert_eq!(changes(&sandbox, "git:HEAD", "crds"), [TIGHTER]);
    sandbox.run(&["diff", "git:HEAD", "generated"]).exits(0);
}

#[test]
fn a_submodule_is_read_at_the_commit_that_the_revision_pins() {
    let sandbox = Sandbox::new()
        .file("crds/gadgets.yaml", gadgets(9))
        .file("crds/theirs/widgets.yaml", crd(9));
    let submodule = sandbox.path().join("crds/theirs");
    commit(&submodule);
    let sandbox = committed(sandbox).file("crds/theirs/widgets.yaml", crd(5));
    commit(&submodule);
    for [old, new] in [
        ["git:HEAD", "crds"],
        ["git:HEAD:crds/theirs", "crds/theirs"],
    ] {
        assert_eq!(changes(&sandbox, old, new), [TIGHTER], "{old}");
    }
    fs::remove_dir_all(submodule.join(".git")).unwrap();
    assert_has(
        &refusal(&sandbox, &["git:HEAD", "./crds"]),
        &["the submodule crds/theirs cannot be read"],
    );
    assert_eq!(
        sandbox
            .run(&["diff", "git:HEAD", "crds/gadgets.yaml"])
            .stderr,
        ""
    );
}

#[test]
fn valid_yaml_in_the_other_sides_folder_is_not_taken_for_a_template() {
    let quoted = widgets(json!({"type": "string", "default": "{{ .Name }}-x"}));
    let sandbox = Sandbox::new().file("crds/templates/widgets.json", quoted.to_string());
    let run = committed(sandbox)
        .run(&["diff", "git:HEAD", "crds"])
        .exits(0);
    assert_eq!(run.stdout, "No changes\n");
}
