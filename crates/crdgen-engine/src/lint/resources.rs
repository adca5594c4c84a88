//! The root and embedded resources, whose `apiVersion`, `kind` and `metadata` the server owns.

use super::sink::{FindingSink, quoted};
use crate::model::{Edge, Finding, LintRule, Node, Path, Schema, Type};
use crate::server_version::Feature;

const META: [(&str, Type); 3] = [
    ("apiVersion", Type::String),
    ("kind", Type::String),
    ("metadata", Type::Object),
];

/// Where a schema must be bare, the server sees these keywords even when they are empty.
pub(super) const COUNTED_WHEN_EMPTY: [&str; 3] = [
    "required",
    "x-kubernetes-list-map-keys",
    "x-kubernetes-validations",
];

pub(super) fn check_root(root: &Schema, sink: &mut FindingSink) {
    let faults = [
        (
            "type",
            root.ty.is_some_and(|ty| ty != Type::Object),
            "must be an object",
        ),
        ("nullable", root.nullable, "cannot be nullable"),
        (
            "additionalProperties",
            root.additional_properties.is_some(),
            "cannot have `additionalProperties`",
        ),
    ];
    for (keyword, _, fault) in faults.into_iter().filter(|&(_, applies, _)| applies) {
        let message = format!("the root {fault}");
        let finding = Finding::new(LintRule::RootSchema, Path::root(), message);
        let help = "make the root a plain object, and move the rest under `spec`";
        sink.at_keyword(keyword, finding.with_help(help));
    }
    let Some(metadata) = root.properties.get("metadata") else {
        return;
    };
    let mut extra = keywords_of(metadata);
    extra.retain(|keyword| match keyword.as_str() {
        "type" | "default" | "properties" => false,
        "example" | "externalDocs" => sink.target.has(Feature::StructuralExamples),
        _ => true,
    });
    let counted = COUNTED_WHEN_EMPTY
        .into_iter()
        .filter(|keyword| metadata.origin.has_empty(keyword));
    extra.extend(counted.map(str::to_owned));
    let fields = metadata.properties.keys();
    extra.extend(
        fields
            .filter(|name| !matches!(name.as_str(), "name" | "generateName"))
            .cloned(),
    );
    if !extra.is_empty() {
        let message = format!(
            "the root's `metadata` may only constrain `name` and `generateName`, but has {}",
            quoted(&extra)
        );
        let finding = Finding::new(LintRule::RootMetadata, Path::of(["metadata"]), message);
        sink.at_schema(finding.with_help("leave just `type: object`; the server knows the rest"));
    }
}

/// The keywords that a schema sets, as written.
fn keywords_of(schema: &Schema) -> Vec<String> {
    match serde_json::to_value(schema) {
        Ok(serde_json::Value::Object(members)) => members.into_iter().map(|(key, _)| key).collect(),
        _ => Vec::new(),
    }
}

pub(super) fn check(node: &Node, sink: &mut FindingSink) {
    let schema = node.schema;
    if let Some(wanted) = meta_type(node).filter(|&wanted| !schema.is(wanted)) {
        let message = format!("in a resource, this field's type must be `{wanted}`");
        let help = format!("write `type: {wanted}`");
        sink.add(LintRule::ResourceFieldType, (node, "type"), message, help);
    }
    if !schema.embedded_resource {
        return;
    }
    let mut refuse = |keyword, fault: &str, help: &str| {
        let message = format!("an embedded resource {fault}");
        sink.add(LintRule::EmbeddedResource, (node, keyword), message, help);
    };
    const MARK: &str = "x-kubernetes-embedded-resource";
    let describe = "declare its `properties`, or set `x-kubernetes-preserve-unknown-fields: true`";
    if !schema.is(Type::Object) {
        refuse("type", "must be an object", "write `type: object`");
    } else if schema.additional_properties.is_some() {
        refuse("additionalProperties", "cannot be a map", describe);
    } else if schema.properties.is_empty() && !schema.preserve_unknown_fields {
        refuse(MARK, "needs content", describe);
    }
    if is_in_meta(node) {
        refuse(
            MARK,
            "cannot be inside another's `metadata`",
            "remove the mark",
        );
    }
}

/// The type that the node must have, if it is a resource's `apiVersion`, `kind` or `metadata`.
pub(super) fn meta_type(node: &Node) -> Option<Type> {
    let (parent, Edge::Field(name)) = node.parent? else {
        return None;
    };
    let is_resource = parent.parent.is_none() || parent.schema.embedded_resource;
    (META.iter()).find_map(|&(meta, ty)| (is_resource && meta == name).then_some(ty))
}

/// Whether the node is at or below a resource's `apiVersion`, `kind` or `metadata`.
pub(super) fn is_in_meta(node: &Node) -> bool {
    node.lineage().any(|node| meta_type(node).is_some())
}
