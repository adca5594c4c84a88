//! kube's schemas give an `i32` or a `u32` a format but no range, and the server ignores formats.

use crdgen_engine::Target;
use crdgen_engine::model::{Crd, Finding, Keyword, LintRule, Path, Schema, Type};
use crdgen_engine::validate::check_value;
use serde_json::json;

/// A field, and a number that the server would store there although the field's type cannot read it.
pub(super) type Overflow = (Path, i64);

/// The author's own fields that can overflow, unless a marker allows that.
pub(super) fn find(root: &Schema, target: Target) -> Vec<Overflow> {
    let mut overflows = Vec::new();
    root.walk_while(|node| {
        let (schema, origin) = (node.schema, &node.schema.origin);
        let is_allowed = (origin.allowed.iter()).any(|id| id == LintRule::IntegerOverflow.as_str());
        if node.in_junctor || origin.is_kubernetes() || is_allowed {
            return false;
        }
        let beyond: &[i64] = match schema.format.as_deref() {
            _ if !schema.is(Type::Integer) => &[],
            Some("int32") => &[1 << 31, -(1 << 31) - 1],
            Some("uint32") => &[1 << 32],
            _ => &[],
        };
        let is_stored = |number: &&i64| check_value(schema, &json!(number), target).is_accepted();
        overflows.extend(
            beyond
                .iter()
                .find(is_stored)
                .map(|&number| (node.path(), number)),
        );
        true
    });
    overflows
}

/// One warning for all the versions of a kind. Each overflow comes with the name of its version.
pub(super) fn warning(crd: &Crd, overflows: &[(String, Overflow)]) -> Option<Finding> {
    let (version, (first, number)) = overflows.first()?;
    let mut fields = Vec::new();
    for (_, (path, _)) in overflows {
        let field = format!("`{path}`");
        if !fields.contains(&field) {
            fields.push(field);
        }
    }
    let message = format!(
        "the server would store a number that does not fit 32 bits, such as {number}, and one such object stops the operator's watcher: {}",
        fields.join(", ")
    );
    let help = "give each field a minimum and a maximum, or a 64-bit type";
    Some(Finding {
        resource: Some(crd.name().to_owned()),
        version: Some(version.clone()),
        ..Finding::new(LintRule::IntegerOverflow, first.clone(), message).with_help(help)
    })
}
