//! `diff` as a gate: what a team can let through, in `.crdgen.yaml` or by a flag.

use serde_json::{Value, json};

use crate::assert_has;
use crate::common::{Sandbox, in_group, stream};
use crate::diff::{between, fields};

const GATE: [&str; 5] = ["diff", "old.json", "new.json", "--fail-on", "review"];
const CONFIG: &str = ".crdgen.yaml";

pub(crate) fn at_most(most: u8) -> Value {
    fields(json!({"size": {"type": "integer", "maximum": most}}))
}

pub(crate) fn gate<'a>(flags: &[&'a str]) -> Vec<&'a str> {
    [&GATE, flags].concat()
}

pub(crate) fn tightened() -> Sandbox {
    between(&at_most(10), &at_most(5))
}

pub(crate) fn column(list: &Value, keys: &[&str]) -> Vec<String> {
    let row = |item: &Value| Vec::from_iter(keys.iter().map(|key| item[key].to_string())).join(" ");
    list.as_array()
        .unwrap()
        .iter()
        .map(|item| row(item).replace('"', ""))
        .collect()
}

#[test]
fn an_accepted_break_passes_until_the_field_changes_again() {
    let sandbox = tightened();
    sandbox.run(&GATE).exits(1);
    sandbox
        .run(&gate(&["--accept", "no: \"one\" # sets it\nso high"]))
        .exits(0);
    // Users keep this file, so its ids must never change.
    insta::assert_snapshot!(sandbox.read(CONFIG));
    assert_has(
        &sandbox.run(&GATE).exits(0).stdout,
        &[
            "accepted widgets",
            "Reason: no: \"one\" # sets it",
            "1 accepted",
        ],
    );
    let change = &sandbox.run(&gate(&["-o=json"])).json()["changes"][0];
    assert_eq!(
        (&change["severity"], change["accepted"].is_string()),
        (&json!("breaking"), true)
    );

    let sandbox = sandbox.file("new.json", at_most(4).to_string());
    assert_has(
        &sandbox.run(&GATE).exits(1).stdout,
        &["1 breaking", "matches no change", ".crdgen.yaml:2"],
    );
}

#[test]
fn accepting_keeps_the_comments_and_layout_of_the_file() {
    let entry = "- {crd: a.example.com, rule: crd-removed, reason: gone} # why\n";
    for before in [
        "# Only a comment".to_owned(),
        "kubernetes: 1.30 # ours\n".to_owned(),
        "accepted: # none yet\n\n# The range\nkubernetes: 1.30\n".to_owned(),
        format!("---\naccepted:\n# First\n{entry}\n# The range\nkubernetes: 1.30\n"),
        format!("accepted:\n    {entry}...\n").replace('\n', "\r\n"),
    ] {
        let sandbox = tightened().file(CONFIG, &before);
        sandbox.run(&gate(&["--accept", "why"])).exits(0);
        let after = sandbox.read(CONFIG);
        let mut lines = after.split_inclusive('\n');
        for kept in before.split_inclusive('\n') {
            assert!(
                lines.any(|line| line.starts_with(kept)),
                "{kept:?} in {after:?}"
            );
        }
        assert_has(
            &sandbox.run(&gate(&["--accept", "again"])).exits(0).stderr,
            &["Nothing to accept"],
        );
        assert_eq!(sandbox.read(CONFIG), after);
    }
    let sandbox = tightened().file(CONFIG, "accepted: [] # none\n");
    sandbox.run(&gate(&["--accept", "why"])).exits(0);
    assert!(
        sandbox
            .read(CONFIG)
            .starts_with("accepted: # none\n  - crd: widgets")
    );
}

#[test]
fn a_file_that_cannot_be_added_to_is_left_alone() {
    let sandbox = tightened().file(CONFIG, "{kubernetes: 1.30}\n");
    assert_has(
        &sandbox.run(&gate(&["--accept", "why"])).exits(2).stderr,
        &["it is unchanged"],
    );
    assert_eq!(sandbox.read(CONFIG), "{kubernetes: 1.30}\n");
    assert_has(
        &sandbox.run(&gate(&["--accept", " "])).exits(2).stderr,
        &["say why"],
    );
    sandbox
        .run(&gate(&["--accept", "why", "--config", "ci/gate.yaml"]))
        .exits(0);
    sandbox.run(&gate(&["--config", "ci/gate.yaml"])).exits(0);
}

#[test]
fn a_mistake_in_the_file_is_an_error_with_its_line() {
    for (entry, expected) in [
        (
            "accepted:\n- crd: a\n  rule: bound-chnged\n  reason: x",
            [":3:", "did you mean `bound-changed`"],
        ),
        (
            "accepted:\n- crd: a\n  rule: bound-changed",
            [":2:", "missing field `reason`"],
        ),
        (
            "allow:\n- rule: pruned-object\n  path: spec",
            [":3:", "write `.spec`"],
        ),
        (
            "allow:\n- rule: pruned-object\n  kind: A",
            [":3:", "unknown field `kind`"],
        ),
        (
            "allow:\n- crd: a\n  rule: pruned-objects",
            [":3:", "`pruned-object`"],
        ),
    ] {
        assert_has(
            &tightened().file(CONFIG, entry).run(&GATE).exits(2).stderr,
            &expected,
        );
    }
}

#[test]
fn following_the_advice_of_lint_on_conditions_can_be_accepted() {
    let sandbox = Sandbox::new().with_inputs();
    let diff = [
        "diff",
        "diff/conditions-old.yaml",
        "diff/conditions-new.yaml",
        "--fail-on=breaking",
    ];
    sandbox.run(&diff).exits(1);
    sandbox
        .run(&[&diff[..], &["--accept=lint asked"]].concat())
        .exits(0);
    sandbox.run(&diff).exits(0);
}

#[test]
fn the_policy_lets_only_alpha_versions_break() {
    let code = |version: &str, new: Value| {
        let [old, new] = [at_most(10), new].map(|mut crd| {
            crd["spec"]["versions"][0]["name"] = json!(version);
            crd
        });
        between(&old, &new)
            .file(CONFIG, "alphaMayBreak: true")
            .run(&GATE)
            .code
    };
    assert_eq!(code("v1alpha1", at_most(5)), 0);
    assert_eq!(code("v1beta1", at_most(5)), 1);
    let uninstallable = fields(json!({"size": {"type": "integer", "default": "x"}}));
    assert_eq!(code("v1alpha1", uninstallable), 1);
}

#[test]
fn a_warning_can_be_allowed_for_one_crd_or_path() {
    let empty = json!({"type": "object", "description": "Arbitrary settings."});
    let crd = fields(json!({"a": {"type": "object", "properties": {"b": empty}}, "ab": empty}));
    let crds = stream(&[in_group(crd.clone(), "other.com"), crd]);
    let left = |scope: &str| {
        let sandbox = Sandbox::new()
            .file("crds", &crds)
            .file(CONFIG, format!("allow: [{{rule: pruned-object, {scope}}}]"));
        column(
            &sandbox.run(&["lint", "crds", "-o=json"]).json()["findings"],
            &["resource", "path"],
        )
    };
    assert_eq!(
        left("path: .spec.a"),
        ["widgets.other.com .spec.ab", "widgets.example.com .spec.ab"]
    );
    assert_eq!(
        left("crd: widgets.other.com"),
        [
            "widgets.example.com .spec.a.b",
            "widgets.example.com .spec.ab"
        ]
    );
}

#[test]
fn own_groups_ignores_the_rest_of_a_cluster_but_not_a_removed_kind() {
    let mut gadgets = at_most(10);
    gadgets["spec"]["names"] = json!({"kind": "Gadget", "plural": "gadgets"});
    let cluster = stream(&[
        in_group(at_most(10), "other.com"),
        in_group(gadgets, "example.com"),
        at_most(5),
    ]);
    let report = tightened()
        .pipe(
            &["diff", "-", "new.json", "--own-groups", "-o=json"],
            cluster,
        )
        .json();
    assert_eq!(
        column(&report["changes"], &["resource", "rule"]),
        ["gadgets.example.com crd-removed"]
    );
}

#[test]
fn forgetting_the_new_side_of_unrelated_crds_gets_a_warning() {
    let (sandbox, old) = (tightened(), at_most(10).to_string());
    let forgotten = sandbox.pipe(
        &[
            "diff",
            "-",
            "--own-groups",
            "--fail-on=breaking",
            "--bundled",
        ],
        old.clone(),
    );
    assert_has(
        &forgotten.exits(0).stderr,
        &["compiled into this program", "kubedb.com", "name NEW too"],
    );
    assert_eq!(
        sandbox
            .pipe(&["diff", "-", "new.json"], old)
            .exits(1)
            .stderr,
        ""
    );
    let bundled = sandbox.run(&["emit", "Memcached"]).stdout;
    assert_eq!(
        sandbox
            .pipe(&["diff", "-", "--bundled"], bundled)
            .exits(1)
            .stderr,
        ""
    );
}
