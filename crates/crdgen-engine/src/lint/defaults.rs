//! Defaults: where they may stand, and whether they pass their own schema.

use serde_json::{Value, json};

use super::resources::{is_in_meta, meta_type};
use super::sink::FindingSink;
use crate::Target;
use crate::model::{Edge, Finding, LintRule, Node, Path, Schema, Type};
use crate::validate::{self, Verdict};

pub(super) fn check(root: &Schema, sink: &mut FindingSink) {
    root.walk_while(|node| {
        if let (false, Some(default)) = (node.in_junctor, &node.schema.default) {
            match forbidden_place(node) {
                Some(place) => {
                    let message = format!("there can be no default {place}");
                    let help = "remove it";
                    sink.add(LintRule::ForbiddenDefault, (node, "default"), message, help);
                }
                None => check_value(node, default, sink),
            }
        }
        !node.in_junctor
    });
}

fn forbidden_place(node: &Node) -> Option<&'static str> {
    node.lineage().find_map(|node| match node.parent? {
        (root, _) if root.parent.is_none() && meta_type(node).is_some() => {
            Some("in the root's `apiVersion`, `kind` or `metadata`")
        }
        (map, Edge::Values) if is_in_meta(map) => Some("for the values of a map in `metadata`"),
        _ => None,
    })
}

fn check_value(node: &Node, default: &Value, sink: &mut FindingSink) {
    let faults = if node.parent.is_none() {
        let resource = Schema {
            embedded_resource: true,
            ..node.schema.clone()
        };
        faults(validate::check_default(&resource, default, sink.target))
    } else if let Some(resource) = as_metadata(node, default) {
        faults_in_metadata(node.schema, default, &resource, sink.target)
    } else {
        faults(validate::check_default(node.schema, default, sink.target))
    };
    let is_unchecked = node.lineage().any(|node| node.edge() == Some(Edge::Values));
    for fault in faults {
        let message = match fault.path.steps() {
            [] => format!("the default does not fit its schema: {}", fault.message),
            _ => format!(
                "the default does not fit its schema at `{}`: {}",
                fault.path, fault.message
            ),
        };
        let help = fault
            .help
            .unwrap_or_else(|| "change the default, or the schema".to_owned());
        if is_unchecked {
            let help =
                format!("the server overlooks it below a map, until an object gets it; {help}");
            sink.add(LintRule::UncheckedDefault, (node, "default"), message, help);
        } else {
            sink.add(LintRule::InvalidDefault, (node, "default"), message, help);
        }
    }
}

fn faults(verdict: Verdict) -> Vec<Finding> {
    let unknown =
        |path: &Path| Finding::new(LintRule::InvalidDefault, path.clone(), "unknown field");
    let pruned = verdict.pruned.iter().map(unknown);
    pruned.chain(verdict.errors().cloned()).collect()
}

/// The resource that has `value` at this node and nothing else, if the node is in its
/// `apiVersion`, `kind` or `metadata`.
fn as_metadata(node: &Node, value: &Value) -> Option<Value> {
    if node.schema.embedded_resource || !is_in_meta(node) {
        return None;
    }
    let mut value = value.clone();
    for node in node.lineage() {
        value = match node.edge()? {
            Edge::Field(name) => json!({name: value}),
            _ => json!([value]),
        };
        if meta_type(node).is_some() {
            break;
        }
    }
    let members = value.as_object_mut()?;
    members
        .entry("apiVersion")
        .or_insert("example.com/v1".into());
    members.entry("kind").or_insert("Example".into());
    Some(value)
}

/// Nothing is pruned in metadata, but the result must be valid metadata.
fn faults_in_metadata(
    schema: &Schema,
    default: &Value,
    resource: &Value,
    target: Target,
) -> Vec<Finding> {
    let any_resource = Schema {
        embedded_resource: true,
        preserve_unknown_fields: true,
        ..Schema::of(Type::Object)
    };
    let mut verdict = validate::check_default(&any_resource, resource, target);
    if verdict.is_accepted() {
        verdict = validate::check_default(schema, default, target);
    }
    verdict.errors().cloned().collect()
}
