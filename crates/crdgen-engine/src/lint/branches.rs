//! A branch of `allOf`, `anyOf`, `oneOf` or `not` can check a field, but cannot declare it.

use super::resources::COUNTED_WHEN_EMPTY;
use super::sink::FindingSink;
use crate::Target;
use crate::model::{Additional, Edge, Finding, Junctor, LintRule, Node, Path, Schema, Step, Type};
use crate::server_version::Feature;

pub(super) fn check(node: &Node, sink: &mut FindingSink) {
    if is_int_or_string_branch(node, sink.target) {
        return;
    }
    let schema = node.schema;
    let opens_map = (schema.additional_properties.as_ref())
        .is_some_and(|additional| !matches!(additional, Additional::Allowed(false)));
    let keywords = [
        ("type", schema.ty.is_some()),
        ("additionalProperties", opens_map),
        ("default", schema.default.is_some()),
        ("title", schema.title.is_some()),
        ("description", schema.description.is_some()),
        ("nullable", schema.nullable),
        (
            "x-kubernetes-preserve-unknown-fields",
            schema.preserve_unknown_fields,
        ),
        ("x-kubernetes-embedded-resource", schema.embedded_resource),
        ("x-kubernetes-int-or-string", schema.int_or_string),
        (
            "x-kubernetes-list-map-keys",
            !schema.list_map_keys.is_empty(),
        ),
        ("x-kubernetes-list-type", schema.list_type.is_some()),
        ("x-kubernetes-map-type", schema.map_type.is_some()),
        ("x-kubernetes-validations", !schema.rules.is_empty()),
    ];
    for (keyword, _) in keywords.into_iter().filter(|&(_, is_set)| is_set) {
        let message = format!("`{keyword}` cannot stand inside `allOf`, `anyOf`, `oneOf` or `not`");
        let help = "move it to the field's own schema, outside the branch";
        sink.add(LintRule::StructureInBranch, (node, keyword), message, help);
    }
    if schema.properties.contains_key("metadata") {
        let message = "a branch cannot constrain a field named `metadata`";
        let path = node.path().field("metadata");
        let finding = Finding::new(LintRule::StructureInBranch, path, message);
        sink.at_schema(finding.with_help("use a CEL rule"));
    }
}

/// A branch may have a `type` only as exactly `anyOf: [{type: integer}, {type: string}]`, either on the
/// field itself or in the first branch of the field's `allOf`.
fn is_int_or_string_branch(node: &Node, target: Target) -> bool {
    let Some((parent, Edge::Branch(Junctor::AnyOf, _))) = node.parent else {
        return false;
    };
    let is_in_place = !parent.in_junctor
        || matches!(parent.parent, Some((field, Edge::Branch(Junctor::AllOf, 0))) if !field.in_junctor);
    let is_only = |schema: &Schema, ty| {
        let closed = Additional::Allowed(false);
        let mut bare = Schema {
            additional_properties: schema.additional_properties.is_some().then_some(closed),
            ..Schema::of(ty)
        };
        let has_examples = schema.example.is_some() || schema.external_docs.is_some();
        if has_examples && !target.has(Feature::StructuralExamples) {
            bare.example = schema.example.clone();
            bare.external_docs = schema.external_docs.clone();
        }
        let mut counted = COUNTED_WHEN_EMPTY.into_iter().chain(["properties"]);
        *schema == bare && !counted.any(|keyword| schema.origin.has_empty(keyword))
    };
    is_in_place
        && matches!(parent.schema.any_of.as_slice(), [first, second]
            if is_only(first, Type::Integer) && is_only(second, Type::String))
}

/// What a branch names must be declared outside it. The server checks the root's branches only.
pub(super) fn check_declared(root: &Schema, sink: &mut FindingSink) {
    root.walk_while(|node| {
        if !node.in_junctor {
            return node.parent.is_none();
        }
        let path = node.path();
        let is_declared = declared(root, &path).is_some();
        if !is_declared {
            let message =
                "a branch at the root names this field, but the schema does not declare it";
            let finding = Finding::new(LintRule::UndeclaredInBranch, path, message);
            sink.at_schema(finding.with_help("declare it outside the branch too, with its type"));
        }
        is_declared
    });
}

fn declared<'s>(root: &'s Schema, path: &Path) -> Option<&'s Schema> {
    path.steps()
        .iter()
        .try_fold(root, |schema, step| match step {
            Step::Field(name) => schema.properties.get(name),
            Step::Branch(..) | Step::Not => Some(schema),
            step => schema.child(step),
        })
}
