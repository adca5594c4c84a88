//! Rewrites `self == oldSelf` where a server would refuse that rule, or find it false for a value
//! that has not changed.

use crdgen_engine::Targets;
use crdgen_engine::lint::{self, EXPRESSION_LIMIT, Trap};
use crdgen_engine::model::{ListType, Path, Schema, Type, cel_name};

use crate::generate::stated::{Guarded, HasStated};

pub(crate) const UNCHANGED: &str = "self == oldSelf";

/// How two values are compared.
#[derive(Clone, Copy)]
enum Comparison {
    Operator,
    /// `a in [b]`, whose estimated cost does not depend on their size.
    Membership,
}

/// `marked` are the paths that have the marker `Immutable`. Where no rule can work, the plain rule
/// stays, and `lint` says why.
pub(super) fn rewrite_rules(root: &mut Schema, marked: &[Path], targets: Targets) {
    let mut rewritten = Vec::new();
    root.walk_while(|node| {
        let path = node.path();
        if marked.contains(&path) {
            let write = |comparison| same(node.schema, "self", "oldSelf", comparison, 1);
            let is_affordable = |rule: &String| {
                lint::rule_cost(rule, node, targets).is_none_or(|cost| cost <= EXPRESSION_LIMIT)
            };
            let rule = write(Comparison::Operator).filter(is_affordable);
            rewritten.extend(
                rule.or_else(|| write(Comparison::Membership))
                    .map(|rule| (path.clone(), rule)),
            );
        }
        marked.iter().any(|place| place.starts_with(&path))
    });
    for (path, text) in rewritten {
        let Some(schema) = root.at_mut(&path) else {
            continue;
        };
        for rule in schema
            .rules
            .iter_mut()
            .filter(|rule| rule.rule == UNCHANGED)
        {
            rule.rule.clone_from(&text);
        }
        schema
            .stated_mut()
            .immutability_rules
            .insert(text, Guarded::Node);
    }
}

/// An expression that holds when `new` and `old` are the same. `depth` keeps variables apart.
fn same(
    schema: &Schema,
    new: &str,
    old: &str,
    comparison: Comparison,
    depth: usize,
) -> Option<String> {
    let has_trap = |schema| Trap::within(schema).is_some();
    if !has_trap(schema) {
        return Some(match comparison {
            Comparison::Operator => format!("{new} == {old}"),
            Comparison::Membership => format!("{new} in [{old}]"),
        });
    }
    let below = |schema, new: &str, old: &str| same(schema, new, old, comparison, depth + 1);
    let (x, y) = (format!("x{depth}"), format!("y{depth}"));
    let each = match (schema.list_type, schema.items.as_deref(), schema.values()) {
        (Some(ListType::Set | ListType::Map), Some(items), _) => {
            if has_trap(items) {
                format!("{old}.exists({y}, {})", below(items, &x, &y)?)
            } else {
                format!("{x} in {old}")
            }
        }
        (_, None, Some(values)) => {
            let values = below(values, &format!("{new}[{x}]"), &format!("{old}[{x}]"))?;
            format!("{x} in {old} && {values}")
        }
        _ if schema.is(Type::Object)
            && !schema.preserve_unknown_fields
            && !schema.embedded_resource =>
        {
            let fields = schema.properties.iter().map(|(name, field)| {
                if !is_visible(field) {
                    return None;
                }
                let spelt = cel_name::escape(name)?;
                let (new, old) = (format!("{new}.{spelt}"), format!("{old}.{spelt}"));
                let values = below(field, &new, &old)?;
                Some(if schema.requires(name) && !field.nullable {
                    values
                } else {
                    format!("has({new}) == has({old}) && (!has({new}) || {values})")
                })
            });
            return Some(fields.collect::<Option<Vec<_>>>()?.join(" && "));
        }
        _ => return None,
    };
    Some(format!(
        "size({new}) == size({old}) && {new}.all({x}, {each})"
    ))
}

/// Whether a rule can select a field that has this schema.
fn is_visible(schema: &Schema) -> bool {
    let element = schema.items.as_deref().or(schema.values());
    schema.int_or_string || schema.ty.is_some() && element.is_none_or(is_visible)
}
