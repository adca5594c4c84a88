//! The report of `diff` is short to read.

use serde_json::{Map, Value, json};

use crate::assert_has;
use crate::common::{Sandbox, in_group, stream, widget};
use crate::diff::{between, fields};
use crate::release_gate::{column, gate};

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
            "widgets.other.com: 1 breaking (bound-changed), 1 compatible",
            "Changes: 1 breaking, 2 compatible",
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

/// Compares two CRDs whose storage moves to a version in which a list is an object.
pub(crate) const STORAGE_MOVE: [&str; 3] = [
    "diff",
    "diff/storage-moves-old.yaml",
    "diff/storage-moves-new.yaml",
];

/// A CRD that serves v1 with the fields `lost`, and stores objects in a v2 that lacks them.
pub(crate) fn stored_without(lost: &[&str]) -> [Value; 2] {
    let field = |name: &&str| ((*name).to_owned(), json!({"type": "string"}));
    let old = fields(Map::from_iter(["kept"].iter().chain(lost).map(field)).into());
    let mut storage = fields(json!({"kept": {"type": "string"}}))["spec"]["versions"][0].take();
    storage["name"] = json!("v2");
    let mut new = old.clone();
    new["spec"]["versions"] = json!([old["spec"]["versions"][0], storage]);
    new["spec"]["versions"][0]["storage"] = json!(false);
    [old, new]
}

#[test]
fn a_storage_move_is_told_once_with_its_fields() {
    let sandbox = Sandbox::new().with_inputs();
    let report = |output| {
        let args = [&STORAGE_MOVE[..], &["-o", output]].concat();
        sandbox.run(&args).exits(1)
    };
    insta::assert_snapshot!(report("text").stdout);
    for output in ["markdown", "github"] {
        let text = report(output).stdout;
        assert_eq!(text.matches("stored by the schema of v2").count(), 1);
        assert_has(&text, &[".spec.net[].c", "is an object, not a list"]);
    }
    assert_eq!(
        column(&report("json").json()["changes"], &["path"]),
        [".spec.net[].a", ".spec.net[].b", ".spec.net[].c", "."]
    );
}

#[test]
fn a_long_list_of_fields_is_cut_short_and_counted() {
    let names = Vec::from_iter((0..25).map(|nth| format!("field{nth}")));
    let [old, new] = stored_without(&Vec::from_iter(names.iter().map(String::as_str)));
    let text = between(&old, &new).run(&gate(&[])).exits(1).stdout;
    assert_has(
        &text,
        &[
            "this affects 25 fields [storage-loses-data]",
            "this affects 25 fields [stricter-version]",
            "And 15 more",
            "Changes: 1 breaking, 1 to review, 2 compatible",
        ],
    );
}

#[test]
fn each_kinds_change_is_told_under_that_kind() {
    let diff = ["diff", "diff/grouping-old.yaml", "diff/grouping-new.yaml"];
    let text = Sandbox::new().with_inputs().run(&diff).exits(1).stdout;
    assert!(text.starts_with(
        "logins.example.com: 1 breaking (bound-changed)\nwidgets.example.com: 1 breaking (bound-changed)\n"
    ));
    assert_has(
        &text,
        &[
            "breaking logins.example.com\n  v1 .spec.secrets: minItems",
            "breaking widgets.example.com\n  v1 .spec.triggers: minItems",
        ],
    );
    assert!(!text.contains("Also at"), "{text}");
}

#[test]
fn equal_changes_are_joined_only_if_they_are_to_one_type() {
    let joined = |a: &dyn Fn(u8) -> Value, b: &dyn Fn(u8) -> Value| {
        let [old, new] = [9, 8].map(|most| fields(json!({"a": a(most), "b": b(most)})));
        let text = between(&old, &new).run(&gate(&[])).exits(1).stdout;
        text.contains("Also at")
    };
    let port = |most: u8, description: &str| {
        let port = json!({"type": "integer", "maximum": most, "description": description});
        json!({"type": "object", "properties": {"port": port}})
    };
    let (server, proxy) = (|most| port(most, "Server."), |most| port(most, "Proxy."));
    assert!(joined(&server, &server));
    assert!(joined(
        &server,
        &|most| json!({"type": "array", "items": server(most)})
    ));
    assert!(!joined(&server, &proxy));
    // These bounds belong to the two fields, and not to a type that the fields share.
    let count = |most| json!({"type": "integer", "maximum": most});
    assert!(!joined(&count, &count));
    let list = |most| json!({"type": "array", "maxItems": most, "items": server(1)});
    assert!(!joined(&list, &list));
}

#[test]
fn markdown_shows_every_rule_before_it_leaves_a_change_out() {
    let text = json!({"type": "string"});
    let mut old = Map::from_iter((0..1200).map(|nth| (format!("field{nth}"), text.clone())));
    old.insert("size".into(), json!({"type": "integer"}));
    let new = json!({"size": {"type": "integer", "default": 1}, "tier": text});
    let [old, new] = [fields(old.into()), fields(new)];
    let last = |most: u8| in_group(crate::release_gate::at_most(most), "zzz.com");
    let text = Sandbox::new()
        .file("old.json", stream(&[old, last(9)]))
        .file("new.json", stream(&[new, last(8)]))
        .run(&gate(&["-o=markdown"]))
        .stdout;
    assert!(text.len() <= 65_000);
    assert_has(
        &text,
        &[
            "| `widgets.zzz.com` | 1 breaking (bound-changed) |",
            "(`bound-changed`)",
            "(`default-changed`)",
            "(`field-added`)",
            "of the breaking changes",
        ],
    );
}

#[test]
fn deprecations_and_storage_moves_are_never_hidden() {
    let [old, mut new] = stored_without(&[]);
    new["spec"]["versions"][0]["deprecated"] = json!(true);
    for output in ["text", "markdown", "github", "json"] {
        let run = between(&old, &new).run(&gate(&["--hide-compatible", "-o", output]));
        let text = run.exits(0).stdout;
        assert_has(&text, &["deprecation-changed", "storage-changed"]);
        assert!(!text.contains("version-added"), "{text}");
    }
}

#[test]
fn a_generators_version_annotation_is_only_counted() {
    let [old, new] = [("v0.17.2", "v1"), ("v0.18.0", "v2")].map(|(tool, api)| {
        let mut crd = fields(json!({}));
        crd["metadata"]["annotations"] =
            json!({"controller-gen.kubebuilder.io/version": tool, "example.com/api-version": api});
        crd
    });
    let sandbox = between(&old, &new);
    let text = sandbox.run(&gate(&[])).stdout;
    assert_has(
        &text,
        &["api-version", "1 compatible, 1 version annotation changed"],
    );
    assert!(!text.contains("controller-gen"), "{text}");
    assert_has(&sandbox.run(&gate(&["-o=json"])).stdout, &["v0.18.0"]);
}

#[test]
fn the_configuration_can_say_that_a_patch_adds_a_conversion_webhook() {
    let [old, new] = stored_without(&["lost"]);
    let object = widget(json!({"lost": "x"})).to_string();
    let outcomes = |config: &str| {
        let sandbox = between(&old, &new).file(".crdgen.yaml", config);
        let validate = ["validate", "-", "--crds=new.json", "-o=json"];
        let stored = &sandbox.pipe(&validate, &object).json()["objects"][0]["stored"];
        let emitted = sandbox.run(&["emit", "--crds=new.json"]).exits(0).stdout;
        assert!(!emitted.contains("conversion"), "{emitted}");
        (
            sandbox.run(&gate(&[])).code,
            sandbox.run(&["lint", "new.json", "--deny-warnings"]).code,
            stored["spec"]["lost"] == "x",
        )
    };
    assert_eq!(outcomes("conversionWebhooks: [other.com]"), (1, 1, false));
    for name in ["widgets.example.com", "example.com"] {
        let config = format!("conversionWebhooks: [{name}]");
        assert_eq!(outcomes(&config), (0, 0, true));
    }

    // A CRD from a cluster has the webhook that the manifest lacks.
    let mut installed = new.clone();
    installed["spec"]["conversion"] = json!({"strategy": "Webhook", "webhook": {
        "conversionReviewVersions": ["v1"], "clientConfig": {"url": "https://example.com/convert"},
    }});
    let sandbox =
        between(&installed, &new).file(".crdgen.yaml", "conversionWebhooks: [example.com]");
    assert_eq!(sandbox.run(&gate(&[])).exits(0).stdout, "No changes\n");
}

#[test]
fn a_repeated_warning_is_told_once_and_every_error_is_told() {
    let six = |field: Value| {
        let six = (0..6).map(|nth| (format!("field{nth}"), field.clone()));
        Sandbox::new().file("crd.json", fields(Map::from_iter(six).into()).to_string())
    };
    let sandbox = six(json!({"type": "string", "format": "colour"}));
    let text = sandbox.run(&["lint", "crd.json"]).exits(0).stdout;
    assert_eq!(text.matches("warning[ignored-format]").count(), 1);
    assert_eq!(text.matches("also at: crd.json:1:").count(), 3);
    assert_has(&text, &["6 places have this warning", "1 CRD: 6 warnings"]);
    let json = sandbox.run(&["lint", "crd.json", "-o=json"]).json();
    assert_eq!(json["findings"].as_array().unwrap().len(), 6);

    let run = six(json!({"type": "array"})).run(&["lint", "crd.json"]);
    assert_eq!(run.exits(1).stdout.matches("error[").count(), 6);
}

#[test]
fn a_repeated_warning_names_what_differs_at_each_listed_place() {
    let formatted = |format| json!({"type": "string", "format": format});
    let crd = fields(json!({"a": formatted("colour"), "b": formatted("flavour")}));
    let run = Sandbox::new().pipe(&["lint", "-"], crd.to_string());
    let text = run.exits(0).stdout;
    assert_eq!(text.matches("warning[ignored-format]").count(), 1);
    assert_has(&text, &["`colour`", "`flavour`", "2 places"]);
}
