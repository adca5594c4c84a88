//! `validate`: its options, its output and its exit codes. `recorded.rs` has the verdicts.

use serde_json::json;

use crate::assert_has;
use crate::common::{Sandbox, validated, widget, widgets};

const CACHE: &str = "apiVersion: kubedb.com/v1alpha2\nkind: Memcached\nmetadata:\n  name: a\nspec:\n  version: '1.6'\n";

#[test]
fn every_problem_is_shown_at_its_line() {
    let sandbox = Sandbox::new().file(
        "a.yaml",
        format!("{CACHE}  replicas: many\n  verison: x\n---\n{CACHE}"),
    );
    for output in ["text", "github", "json"] {
        insta::assert_snapshot!(
            output,
            sandbox
                .run(&["validate", "--bundled", "a.yaml", "-o", output])
                .exits(1)
                .stdout
        );
    }
}

#[test]
fn an_unknown_field_can_be_a_warning() {
    let sandbox = Sandbox::new().file("a.yaml", format!("{CACHE}  extra: 1\n"));
    sandbox.run(&["validate", "--bundled", "a.yaml"]).exits(1);
    let report = sandbox
        .run(&[
            "validate",
            "--bundled",
            "a.yaml",
            "--unknown-fields=warn",
            "-o=json",
        ])
        .exits(0)
        .json();
    assert_eq!(
        report["objects"][0]["stored"]["spec"],
        json!({"version": "1.6"})
    );
}

#[test]
fn a_rule_that_cannot_be_evaluated_is_a_warning() {
    let rules = json!([{"rule": "self.unheardOf()"}]);
    let crd = widgets(json!({"type": "string", "x-kubernetes-validations": rules}));
    let sandbox = Sandbox::new().file("crd.json", crd.to_string());
    let object = widget(json!("a")).to_string();
    let run = sandbox.pipe(&["validate", "-", "--crds=crd.json"], object);
    assert_has(&run.stdout, &["warning[not-evaluated]", "unheardOf"]);
}

#[test]
fn the_kubernetes_libraries_are_evaluated() {
    let rules = [
        "quantity(self).isGreaterThan(quantity('1Mi'))",
        "url('https://example.com/' + self).getEscapedPath() == '/1Gi'",
        "cidr('10.0.0.0/8').containsIP('10.0.0.' + self.find('[0-9]'))",
        "semver(self.substring(0, 1) + '.2.3').major() == 1",
        "sets.contains(['1Gi', 'b'], [self])",
        "'%s!'.format([self.lowerAscii()]) == '1gi!'",
        "format.dns1123Label().validate(self).hasValue()",
        "[self.size(), 4].isSorted() && [self.size(), 4].sum() == 7",
    ];
    for rule in rules {
        let crd = widgets(
            json!({"type": "string", "maxLength": 20, "x-kubernetes-validations": [{"rule": rule}]}),
        );
        let verdicts = validated(&crd, &[widget(json!("1Gi")), widget(json!("wrong"))]);
        assert_eq!(
            verdicts.iter().map(Option::is_some).collect::<Vec<_>>(),
            [true, false],
            "{rule}"
        );
    }
}

#[test]
fn a_value_that_matches_no_branch_is_told_of_the_six_nearest() {
    let names = ["a", "b", "c", "d", "e", "f", "g", "h"];
    let fields: serde_json::Value = (names.iter())
        .map(|&name| (name, json!({"type": "string"})))
        .collect();
    let mut branches = names.map(|name| json!({"required": [name]}));
    branches[0] = json!({"required": ["a", "b"]});
    let crd = widgets(json!({"type": "object", "properties": fields, "oneOf": branches}));
    let sandbox = Sandbox::new().file("crd.json", crd.to_string());
    let object = widget(json!({})).to_string();
    let run = sandbox.pipe(&["validate", "-", "--crds=crd.json"], object);
    let output = run.exits(1).stdout;
    assert_has(&output, &["matches none of the 8 alternatives of `oneOf`"]);
    let (_, help) = output.split_once("fix one of these: ").unwrap();
    let places: Vec<_> = (help.split("; "))
        .filter_map(|reason| reason.split(':').next())
        .collect();
    let expected = ["b", "c", "d", "e", "f", "g"].map(|name| format!(".spec.{name}"));
    assert_eq!(places, expected, "{output}");
}
