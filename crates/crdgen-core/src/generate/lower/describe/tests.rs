#![allow(
    dead_code,
    deprecated,
    reason = "the types exist only for their schemas"
)]

use crdgen_engine::Targets;
use k8s_openapi::api::core::v1::Toleration;
use schemars::JsonSchema;
use serde_json::{Value, json};

use crate::generate::lower::{Lowering, SchemarsOutput, lower};
use crate::marker::Descriptions;

/// How loud.
#[derive(JsonSchema)]
enum Level {
    /// Barely
    /// audible.
    Low,
    High,
}

#[derive(JsonSchema)]
struct Spec {
    /// The level at night. It is lower.
    own: Level,
    inherited: Level,
    /// See [`Level`], [the spec](crate::Spec), [`Spec::own`] and [the manual](https://example.com/m).
    /// Matches [a-z], as in ports[Name].
    links: bool,
    /// Kept.
    /// TODO: dropped
    /// ```
    /// # let hidden = 1;
    /// TODO stays in code
    /// ```
    /// ```yaml
    /// # a comment
    /// ```
    /// ---
    /// For maintainers.
    notes: bool,
    #[deprecated]
    old: bool,
    brief: Toleration,
    #[schemars(transform = Descriptions::All)]
    full: Toleration,
}

fn lowered(descriptions: Descriptions) -> Value {
    let settings = Lowering {
        descriptions: Some(descriptions),
        ..Lowering::default()
    };
    let source = SchemarsOutput::new("Spec", Spec::json_schema);
    json!(lower(&source, false, &settings, Targets::default()).schema)
}

fn description(spec: &Value, field: &str) -> String {
    spec["properties"][field]["description"]
        .as_str()
        .unwrap_or_default()
        .to_owned()
}

#[test]
fn a_fields_doc_wins_over_its_types_and_variants_are_listed() {
    let spec = lowered(Descriptions::Brief);
    assert_eq!(
        description(&spec, "own"),
        "The level at night. It is lower.\n\n- `Low`: Barely audible."
    );
    assert_eq!(
        description(&spec, "inherited"),
        "How loud.\n\n- `Low`: Barely audible."
    );
    assert_eq!(description(&spec, "old"), "Deprecated.");
}

#[test]
fn rustdoc_links_become_plain_text() {
    let plain = "See `Level`, the spec, `Spec::own` and the manual (https://example.com/m).\nMatches [a-z], as in ports[Name].";
    assert_eq!(description(&lowered(Descriptions::Brief), "links"), plain);
}

#[test]
fn notes_for_programmers_are_dropped() {
    assert_eq!(
        description(&lowered(Descriptions::Brief), "notes"),
        "Kept.\n```\nTODO stays in code\n```\n```yaml\n# a comment\n```"
    );
}

#[test]
fn kubernetes_own_descriptions_are_cut_to_what_matters_unless_a_marker_keeps_them() {
    let spec = lowered(Descriptions::Brief);
    let [brief, full] =
        ["brief", "full"].map(|field| description(&spec["properties"][field], "effect"));
    assert_eq!(
        brief,
        "Effect indicates the taint effect to match. When specified, allowed values are NoSchedule, PreferNoSchedule and NoExecute."
    );
    assert!(full.contains("Empty means match all taint effects."));
}

#[test]
fn a_setting_caps_or_drops_descriptions() {
    let own = |setting| description(&lowered(setting), "own");
    assert_eq!(own(Descriptions::MaxLength(25)), "The level at night.");
    assert_eq!(own(Descriptions::MaxLength(14)), "The level...");
    assert_eq!(own(Descriptions::None), "");
}
