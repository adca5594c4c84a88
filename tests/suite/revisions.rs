//! `diff git:REV`: where a revision's CRDs are found.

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

#[test]
fn a_revision_from_before_adoption_is_searched_for_the_other_sides_groups() {
    let patch = "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {name: widgets.example.com}\n";
    let sandbox = Sandbox::new()
        .file("deploy/all.yaml", format!("{}---\n{}", crd(9), gadgets(9)))
        .file("copy/widgets.yaml", crd(9))
        .file("config/patch.yaml", patch)
        .file(
            "vendor/theirs.yaml",
            crd(9).replace("example.com", "other.io"),
        );
    let sandbox = committed(sandbox).file("new.yaml", crd(5));
    assert_eq!(
        changes(&sandbox, "git:HEAD", "new.yaml"),
        ["gadgets.example.com crd-removed", TIGHTER]
    );
    assert_has(
        &sandbox.run(&["diff", "git:HEAD", "new.yaml"]).stderr,
        &["a removal may be missed; taking copy/widgets.yaml, deploy/all.yaml\n"],
    );
    assert_eq!(
        changes(&sandbox, "new.yaml", "git:HEAD"),
        ["gadgets.example.com crd-added", TIGHTER]
    );
}

#[test]
fn a_crd_that_the_first_place_lacks_is_sought_in_the_next() {
    for place in ["generated/crds/gadgets.yaml", "tests/gadgets.yaml"] {
        let template = format!("{{{{- if .Values.crds }}}}\n{}{{{{- end }}}}\n", crd(9));
        let sandbox = Sandbox::new()
            .file(place, gadgets(9))
            .file("charts/op/templates/widgets.yaml", template);
        let sandbox = committed(sandbox).file("new.yaml", format!("{}---\n{}", crd(5), gadgets(9)));
        assert_eq!(
            changes(&sandbox, "git:HEAD", "new.yaml"),
            [TIGHTER],
            "{place}"
        );
    }
}

#[test]
fn copies_that_differ_are_no_verdict() {
    let sandbox = committed(Sandbox::new().file("a.yaml", crd(9)).file("b.yaml", crd(5)));
    let sandbox = sandbox.file("c.yaml", crd(5));
    assert_has(
        &sandbox.run(&["diff", "git:HEAD", "c.yaml"]).exits(2).stderr,
        &["a.yaml, b.yaml", "`git:HEAD:PATH`"],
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
        .file("tests/widgets.yaml", crd(1));
    let sandbox = committed(sandbox).file("crds/widgets.yaml", crd(5));
    for new in ["crds", "./crds/", "crds/widgets.yaml"] {
        assert_eq!(changes(&sandbox, "git:HEAD", new), [TIGHTER], "{new}");
        assert_eq!(sandbox.run(&["diff", "git:HEAD", new]).stderr, "");
    }
    let run = sandbox.run(&["diff", "git:HEAD", "git:HEAD:crds"]).exits(0);
    assert_eq!(run.stdout, "No changes\n");
}

#[test]
fn a_crd_that_has_moved_into_the_other_sides_folder_is_not_new() {
    let sandbox = Sandbox::new()
        .file("crds/gadgets.yaml", gadgets(9))
        .file("experimental/widgets.yaml", crd(9));
    let sandbox = committed(sandbox).file("crds/widgets.yaml", crd(5));
    assert_eq!(changes(&sandbox, "git:HEAD", "crds"), [TIGHTER]);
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
        &["found no CustomResourceDefinition in git:HEAD:/crds"],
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
            .run(&["diff", "git:HEAD", "git:HEAD"])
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
fn a_revision_is_searched_from_a_subfolder_too() {
    let sandbox =
        committed(Sandbox::new().file("deploy/crds.yaml", crd(9))).file("tools/new.yaml", crd(5));
    for old in ["git:HEAD", "git:HEAD:../deploy"] {
        let output = Command::new(env!("CARGO_BIN_EXE_crdgen"))
            .args(["diff", old, "new.yaml"])
            .current_dir(sandbox.path().join("tools"))
            .output()
            .unwrap();
        assert_has(
            &String::from_utf8(output.stdout).unwrap(),
            &["[bound-changed]"],
        );
    }
}

#[cfg(unix)]
#[test]
fn symbolic_links_are_followed_inside_the_repository_only() {
    let sandbox = Sandbox::new().file("real/widgets.yaml", crd(9));
    for (target, name) in [
        ("../real", "generated/crds"),
        ("../real/widgets.yaml", "file/widgets.yaml"),
        ("../../../real/widgets.yaml", "outside/widgets.yaml"),
        (".", "loop/again"),
    ] {
        let path = sandbox.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(target, path).unwrap();
    }
    let sandbox = committed(sandbox).file("new.yaml", crd(5));
    for old in ["git:HEAD", "git:HEAD:generated", "git:HEAD:file"] {
        assert_eq!(changes(&sandbox, old, "new.yaml"), [TIGHTER], "{old}");
    }
    for old in ["git:HEAD:outside", "git:HEAD:loop"] {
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
        &["the content of crds/widgets.yaml is missing"],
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
fn a_crd_that_was_only_a_template_can_be_removed_too() {
    let template = |crd: String| format!("{{{{- if .Values.crds }}}}\n{crd}{{{{- end }}}}\n");
    let sandbox = Sandbox::new()
        .file("chart/crds/widgets.yaml", crd(9))
        .file("chart/templates/gadgets.yaml", template(gadgets(9)))
        .file(
            "chart/templates/copy.yaml",
            template(crd(9) + "a: [{{ .Values.a }}\n"),
        );
    let sandbox = committed(sandbox).file("rendered.yaml", crd(9));
    fs::remove_dir_all(sandbox.path().join("chart/templates")).unwrap();
    for new in ["chart", "rendered.yaml"] {
        assert_eq!(
            changes(&sandbox, "git:HEAD", new),
            ["gadgets.example.com crd-removed"],
            "{new}"
        );
    }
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
        &sandbox.run(&["diff", "git:HEAD", "./crds"]).stderr,
        &["warning: the submodule crds/theirs cannot be read"],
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
