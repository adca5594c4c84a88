//! `diff` as a gate: accepted changes, stored objects, and a short report.

use serde_json::{Map, Value, json};

use crate::assert_has;
use crate::common::{Sandbox, in_group, stream, widget};
use crate::diff::{between, fields};

const GATE: [&str; 5] = ["diff", "old.json", "new.json", "--fail-on", "review"];
const CONFIG: &str = ".crdgen.yaml";

fn at_most(most: u8) -> Value {
    fields(json!({"size": {"type": "integer", "maximum": most}}))
}

fn gate<'a>(flags: &[&'a str]) -> Vec<&'a str> {
    [&GATE, flags].concat()
}

fn tightened() -> Sandbox {
    between(&at_most(10), &at_most(5))
}

fn column(list: &Value, keys: &[&str]) -> Vec<String> {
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
        &["1 breaking", "not among the changes", ".crdgen.yaml:2"],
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
fn changed_rules_are_paired_by_likeness() {
    let diff = [
        "diff",
        "diff/rules-old.yaml",
        "diff/rules-new.yaml",
        "-o=json",
    ];
    let changes = &Sandbox::new().with_inputs().run(&diff).json()["changes"];
    assert_eq!(
        column(changes, &["rule", "severity"]),
        ["rule-added breaking", "rule-changed compatible"]
    );
    assert_has(&changes[0]["new"].to_string(), &["merge"]);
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
fn each_stored_object_gets_a_verdict_and_each_change_its_objects() {
    let diff = [
        "diff",
        "widget-crd.yaml",
        "diff/widget-crd-new.yaml",
        "--objects=diff/stored.yaml",
    ];
    let sandbox = Sandbox::new().with_inputs();
    let report = sandbox.run(&[&diff[..], &["-o=json"]].concat()).json();
    let objects = &report["objects"];
    assert_eq!(
        column(objects, &["namespace", "name", "verdict", "updatable"]),
        [
            "default down invalid true",
            "default old loses-data true",
            "team-a w unaffected true",
            "team-b w invalid true"
        ]
    );
    assert_eq!(
        column(&objects[1]["findings"], &["rule", "path", "line"]),
        ["value-dropped .spec.legacy 26"]
    );
    let hits = report["changes"].as_array().unwrap().iter();
    let hits =
        Vec::from_iter(hits.map(|change| column(&change["objects"], &["namespace", "name"])));
    assert_eq!(hits, [["default old"], ["team-b w"], ["default down"]]);
    for output in ["text", "markdown", "github"] {
        let text = sandbox.run(&[&diff[..], &["-o", output]].concat()).stdout;
        assert_has(
            &text,
            &["Hits 1 object: Widget team-b/w", "it can be updated"],
        );
    }
}

#[test]
fn an_object_that_gains_a_default_is_changed() {
    let new = fields(
        json!({"size": {"type": "integer", "maximum": 10}, "tier": {"type": "string", "default": "a"}}),
    );
    let flags = gate(&["--objects=-", "-o=json"]);
    let report = between(&at_most(10), &new)
        .pipe(&flags, widget(json!({})).to_string())
        .exits(0)
        .json();
    assert_eq!(report["objects"][0]["verdict"], "changed");
    assert_eq!(
        column(&report["objects"][0]["findings"], &["rule", "path"]),
        ["value-changed .spec.tier"]
    );
}

#[test]
fn the_gate_can_fail_only_on_changes_that_hit_an_object() {
    let run = |objects: Value| {
        let list = json!({"apiVersion": "v1", "kind": "List", "items": objects});
        tightened().pipe(
            &[
                "diff",
                "old.json",
                "new.json",
                "--objects=-",
                "--fail-on=hit",
            ],
            list.to_string(),
        )
    };
    assert_has(
        &run(json!([])).exits(0).stdout,
        &["Hits no object", "Objects: none"],
    );
    run(json!([widget(json!({"size": 5}))])).exits(0);
    run(json!([widget(json!({"size": 6}))])).exits(1);
    let stranger = json!([{"apiVersion": "example.com/v9", "kind": "Widget"}]);
    assert_has(&run(stranger).exits(2).stderr, &["has no version `v9`"]);
    assert_has(
        &tightened()
            .run(&["diff", "old.json", "new.json", "--fail-on=hit"])
            .exits(2)
            .stderr,
        &["--objects"],
    );
}

#[test]
fn a_failed_export_does_not_pass_for_a_cluster_without_objects() {
    let sandbox = tightened().file("notes/README.md", "");
    let run = |objects, input| {
        let args = ["diff", "old.json", "new.json", "--fail-on=hit", objects];
        sandbox.pipe(&args, input).exits(2).stderr
    };
    for nothing in ["", "\u{feff}\r\n"] {
        assert_has(
            &run("--objects=-", nothing),
            &["<stdin>", "a `kubectl get` that failed"],
        );
    }
    assert_has(
        &run("--objects=notes", ""),
        &["found no YAML or JSON file in notes"],
    );
}

#[test]
fn a_change_to_a_shared_type_is_told_once_with_its_places() {
    let release = |most: u8, extra: Value| {
        let shared =
            json!({"type": "object", "properties": {"port": {"type": "integer", "maximum": most}}});
        let crd = fields(json!({"a": shared, "b": shared, "c": extra}));
        stream(&[in_group(crd.clone(), "other.com"), crd])
    };
    let sandbox = Sandbox::new()
        .file(
            "old.json",
            release(9, json!({"type": "string", "maxLength": 1})),
        )
        .file("new.json", release(8, json!({"type": "string"})));
    let text = sandbox.run(&gate(&["--hide-compatible"])).stdout;
    assert_has(
        &text,
        &[
            "Also at v1 .spec.b.port",
            "Also at widgets.other.com v1 .spec.a.port",
            "1 breaking, 1 compatible",
        ],
    );
    assert_eq!(
        (
            text.matches("The old CRD accepts").count(),
            text.contains("maxLength")
        ),
        (1, false)
    );
}

#[test]
fn markdown_fits_a_comment_and_says_what_it_left_out() {
    let many = |number: usize, prefix: &str| {
        fields(
            Map::from_iter(
                (0..number).map(|nth| (format!("{prefix}{nth}"), json!({"type": "string"}))),
            )
            .into(),
        )
    };
    let text = between(&many(400, "old"), &many(400, "new"))
        .run(&gate(&["-o=markdown"]))
        .stdout;
    assert!((60_000..=65_000).contains(&text.len()), "{}", text.len());
    assert_eq!(text.matches("`field-removed`").count(), 400);
    let witnesses = 400 - text.matches("<summary>Witness").count();
    assert_has(
        &text,
        &[&format!(
            "Left out, to fit a comment: {witnesses} of the witnesses"
        )],
    );
}
