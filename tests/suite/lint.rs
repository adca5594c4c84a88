//! `lint`: its output and its exit codes. `rules.rs` has a case for each rule.

use serde_json::json;

use crate::assert_has;
use crate::common::{Sandbox, widgets};

#[test]
fn warnings_fail_only_when_denied_and_not_allowed() {
    let sandbox = Sandbox::new().file("a.json", widgets(json!({"type": "object"})).to_string());
    sandbox.run(&["lint", "a.json"]).exits(0);
    sandbox.run(&["lint", "a.json", "--deny-warnings"]).exits(1);
    sandbox
        .run(&["lint", "a.json", "--deny-warnings", "--allow=pruned-object"])
        .exits(0);
    assert_has(
        &sandbox
            .run(&["lint", "a.json", "--allow=cel-cost"])
            .exits(2)
            .stderr,
        &["cannot be allowed"],
    );
    sandbox
        .run(&["lint", "--bundled", "--deny-warnings"])
        .exits(0);
}

#[test]
fn a_finding_shows_its_place_and_its_fix() {
    let rules = json!([{"rule": "self.szie > 0"}, {"rule": "self.ids.all(a, self.ids.exists_one(b, a == b))"}]);
    let properties = json!({"size": {"type": "integer"}, "ids": {"type": "array", "items": {"type": "integer"}}});
    let crd = widgets(
        json!({"type": "object", "properties": properties, "required": ["ids"], "x-kubernetes-validations": rules}),
    );
    let sandbox = Sandbox::new().file("crd.json", format!("{crd:#}"));
    for output in ["text", "github", "json"] {
        insta::assert_snapshot!(
            output,
            sandbox
                .run(&["lint", "crd.json", "-o", output])
                .exits(1)
                .stdout
        );
    }
}

/// The ids and the text of the warnings on one of the inputs.
fn warnings(args: &[&str]) -> (Vec<String>, String) {
    let run = Sandbox::new()
        .with_inputs()
        .run(&[&["lint", "-o=json"], args].concat())
        .exits(0);
    let report = run.json();
    let ids = report["findings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|finding| finding["rule"].as_str().unwrap().to_owned());
    (ids.collect(), run.stdout)
}

#[test]
fn a_string_column_on_a_number_and_an_empty_switch_are_no_mistakes() {
    assert_eq!(warnings(&["lint/false-warnings.yaml"]).0, [""; 0]);
}

#[test]
fn what_installs_and_then_goes_wrong_is_warned_of() {
    for (name, id, why) in [
        (
            "placeholder-cabundle",
            "placeholder-ca-bundle",
            "does not serve the kind",
        ),
        (
            "misspelt-keyword",
            "ignored-keyword",
            "`kubectl apply` fails on it",
        ),
        (
            "dropped-keys",
            "dropped-key",
            "GitOps tools see that as drift",
        ),
    ] {
        let (ids, text) = warnings(&[&format!("lint/{name}.yaml")]);
        assert_eq!(ids, [id]);
        assert_has(&text, &[why]);
    }
}

#[test]
fn conventions_are_checked_only_on_request() {
    let files = ["lint/conventions.yaml", "lint/no-age-column.yaml"];
    assert_eq!(warnings(&files).0, [""; 0]);
    let (mut ids, _) = warnings(&[files[0], files[1], "--conventions"]);
    ids.sort();
    ids.dedup();
    let broken = "field-name float-field missing-age-column missing-description missing-list-type required-with-default unbounded-list unbounded-string";
    assert_eq!(ids.join(" "), broken);
    let (_, of_registry) = warnings(&["--bundled", "--conventions"]);
    assert!(
        of_registry.contains("\"rust\": \"RainbondPackageSpec.pkgPath\"")
            && !of_registry.contains("tolerations[]")
    );
}

#[test]
fn a_template_in_a_charts_crds_is_not_sent_back_to_helm() {
    let crd = "kind: CustomResourceDefinition\nmetadata:\n  name: {{ .Values.name }}\n";
    let sandbox = Sandbox::new()
        .file("chart/Chart.yaml", "name: a")
        .file("chart/crds/a.yaml", crd);
    let rendered = sandbox.pipe(
        &["lint", "-"],
        format!("---\n# Source: chart/crds/a.yaml\n{crd}"),
    );
    for run in [sandbox.run(&["lint", "chart"]), rendered] {
        assert_has(&run.exits(2).stderr, &["move the file to `templates/`"]);
    }
}
