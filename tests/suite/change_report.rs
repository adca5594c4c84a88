//! The report of `diff` is short to read.

use serde_json::{Map, Value, json};

use crate::assert_has;
use crate::common::{Sandbox, in_group, stream};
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
