//! What makes a schema structural: each value has one type, and what is not declared is pruned.

use super::sink::FindingSink;
use crate::go::pattern;
use crate::model::{Additional, Edge, LintRule, Node, Type};

/// The rules that hold in branches too.
pub(super) fn check_anywhere(node: &Node, sink: &mut FindingSink) {
    let schema = node.schema;
    let is_closed_or_map = (schema.additional_properties.as_ref())
        .is_some_and(|additional| !matches!(additional, Additional::Allowed(true)));
    if is_closed_or_map && !schema.properties.is_empty() {
        let help = match schema.values() {
            Some(_) => "move the map into a field of its own",
            None => "remove `additionalProperties`: the server drops unknown fields anyway",
        };
        let message = "an object cannot have both `properties` and `additionalProperties`";
        let at = (node, "additionalProperties");
        sink.add(LintRule::PropertiesAndMap, at, message, help);
    }
    if let Some(Err(error)) = schema.pattern.as_deref().map(pattern::check) {
        let message = format!("the server cannot read the pattern: {error}");
        let help = error.help();
        sink.add(LintRule::InvalidPattern, (node, "pattern"), message, help);
    } else if let Some(source) = &schema.pattern
        && let Some(feature) = pattern::missing_feature(source, sink.target)
    {
        let message = format!("the pattern needs Kubernetes {}", feature.since());
        let at = (node, "pattern");
        sink.add(LintRule::InvalidPattern, at, message, feature.substitute());
    }
}

pub(super) fn check(node: &Node, sink: &mut FindingSink) {
    let schema = node.schema;
    if schema.ty.is_none() && !schema.int_or_string && !schema.preserve_unknown_fields {
        let help = if !schema.properties.is_empty() || node.parent.is_none() {
            "add `type: object`"
        } else if schema.items.is_some() {
            "add `type: array`"
        } else {
            "add a `type`, or `x-kubernetes-preserve-unknown-fields: true` for any value"
        };
        let message = "the schema has no `type`";
        sink.add(LintRule::MissingType, (node, "type"), message, help);
    }
    if schema.is(Type::Array) && schema.items.is_none() {
        let help = "add `items`; for any value, `{x-kubernetes-preserve-unknown-fields: true}`";
        let message = "the list has no schema for its items";
        sink.add(LintRule::MissingItems, (node, "items"), message, help);
    }
    for (other, is_set) in [
        (
            "x-kubernetes-preserve-unknown-fields",
            schema.preserve_unknown_fields,
        ),
        ("x-kubernetes-embedded-resource", schema.embedded_resource),
    ] {
        if schema.int_or_string && is_set {
            let message = format!("`x-kubernetes-int-or-string` cannot go with `{other}`");
            let help = "keep one of them";
            sink.add(LintRule::IntOrString, (node, other), message, help);
        }
    }
    check_pruned(node, sink);
}

fn check_pruned(node: &Node, sink: &mut FindingSink) {
    let schema = node.schema;
    let describes_nothing = schema.is(Type::Object)
        && schema.properties.is_empty()
        && !schema.embedded_resource
        && schema.max_properties != Some(0);
    if !describes_nothing || keeps_unknown(node) || super::resources::is_in_meta(node) {
        return;
    }
    let message = match schema.additional_properties {
        None if !is_meant_to_hold_something(node) => return,
        None => "the object has no properties, so the server drops all that is put in it",
        Some(Additional::Allowed(true)) => {
            "the map's values have no schema, so the server empties the objects among them"
        }
        Some(_) => return,
    };
    let help = "declare its fields, or keep them all with \
                `x-kubernetes-preserve-unknown-fields: true`";
    sink.add(LintRule::PrunedObject, (node, "type"), message, help);
}

/// Most empty objects are meant so: a switch, or a variant without settings. The exceptions show
/// in their keywords, their names or their descriptions.
fn is_meant_to_hold_something(node: &Node) -> bool {
    const NAMES: [&str; 14] = [
        "annotations",
        "args",
        "config",
        "configuration",
        "data",
        "labels",
        "manifest",
        "options",
        "parameters",
        "patch",
        "settings",
        "spec",
        "template",
        "values",
    ];
    const WORDS: [&str; 9] = [
        "arbitrary",
        "free-form",
        "freeform",
        "json",
        "key-value",
        "key/value",
        "opaque",
        "unstructured",
        "yaml",
    ];
    let schema = node.schema;
    let mut names = node.lineage().filter_map(|node| match node.edge() {
        Some(Edge::Field(name)) => Some(name.to_lowercase()),
        _ => None,
    });
    let (name, owner) = (
        names.next().unwrap_or_default(),
        names.next().unwrap_or_default(),
    );
    let description = schema
        .description
        .as_deref()
        .unwrap_or_default()
        .to_lowercase();
    let is_kubernetes = owner == "volumeclaimtemplate"
        || node
            .lineage()
            .any(|node| node.schema.origin.is_kubernetes());
    let is_registered = node
        .lineage()
        .last()
        .is_some_and(|root| root.schema.origin.type_name.is_some());
    // The probe has excused the Rust types that really hold nothing.
    let holds_content = is_registered
        || !schema.required.is_empty()
        || schema.min_properties.is_some()
        || !matches!(node.edge(), Some(Edge::Field(_)))
        || name == "metadata"
        || NAMES.iter().any(|ending| name.ends_with(ending))
        || WORDS.iter().any(|word| description.contains(word));
    holds_content && !is_kubernetes
}

/// The items of a list inherit this setting from the list.
pub(super) fn keeps_unknown(node: &Node) -> bool {
    node.schema.preserve_unknown_fields
        || matches!(node.parent, Some((list, Edge::Items)) if keeps_unknown(list))
}
