//! How server-side apply merges lists and maps.

use std::collections::HashSet;

use super::sink::{FindingSink, suggest};
use crate::model::{Edge, Finding, LintRule, ListType, MapType, Node, Schema, Step, Type};

const LIST_TYPE: &str = "x-kubernetes-list-type";
const MAP_TYPE: &str = "x-kubernetes-map-type";
const KEYS: &str = "x-kubernetes-list-map-keys";

pub(super) fn check(node: &Node, sink: &mut FindingSink) {
    let schema = node.schema;
    if schema.map_type.is_some() && !schema.is(Type::Object) {
        let message = format!("`{MAP_TYPE}` needs `type: object`");
        sink.add(LintRule::MapType, (node, MAP_TYPE), message, "remove it");
    }
    if schema.list_type.is_some() && !schema.is(Type::Array) {
        let message = format!("`{LIST_TYPE}` needs `type: array`");
        sink.add(LintRule::ListType, (node, LIST_TYPE), message, "remove it");
        return;
    }
    let is_keyed = schema.list_type == Some(ListType::Map);
    if !is_keyed && !schema.list_map_keys.is_empty() {
        let message = "only a list of type `map` has keys";
        let help = format!("set `{LIST_TYPE}: map`, or remove the keys");
        sink.add(LintRule::ListMapKeys, (node, LIST_TYPE), message, help);
    }
    let Some(items) = schema.items.as_deref() else {
        return;
    };
    if let Some((message, help)) = schema.list_type.and_then(|ty| item_fault(ty, items)) {
        sink.add(LintRule::ListType, (node, LIST_TYPE), message, help);
    }
    if is_keyed && items.is(Type::Object) {
        check_keys(node, items, sink);
    }
    if !is_keyed && is_conditions(node, items) {
        let message = "the conditions are not a list-map, so server-side apply lets one \
                       controller overwrite another's";
        let help = format!("set `{LIST_TYPE}: map` and `{KEYS}: [type]`");
        let at = (node, LIST_TYPE);
        sink.add(LintRule::ConditionsListType, at, message, help);
    }
}

fn item_fault(list_type: ListType, items: &Schema) -> Option<(&'static str, &'static str)> {
    Some(match (list_type, items.ty) {
        (ListType::Atomic, _) => return None,
        (ListType::Map, ty) if ty != Some(Type::Object) => (
            "the items of a list-map must be objects",
            "use the list type `set` or `atomic`",
        ),
        _ if items.nullable => (
            "the items of a set or a list-map cannot be nullable",
            "remove `nullable` from the items",
        ),
        (ListType::Set, Some(Type::Object)) if items.map_type != Some(MapType::Atomic) => (
            "objects in a set must be atomic",
            "set `x-kubernetes-map-type: atomic` on the items, or use a list-map",
        ),
        (ListType::Set, Some(Type::Array))
            if items.list_type.is_some_and(|ty| ty != ListType::Atomic) =>
        {
            (
                "lists in a set must be atomic",
                "remove the list type from the items",
            )
        }
        _ => return None,
    })
}

fn check_keys(node: &Node, items: &Schema, sink: &mut FindingSink) {
    let keys = &node.schema.list_map_keys;
    if keys.is_empty() {
        let help = format!("name the fields that identify an item: `{KEYS}: [name]`");
        let message = "the list-map has no keys";
        sink.add(LintRule::ListMapKeys, (node, KEYS), message, help);
    }
    let required: HashSet<_> = items.required.iter().collect();
    let mut seen = HashSet::new();
    for key in keys {
        if !seen.insert(key) {
            let message = format!("the key `{key}` is listed twice");
            sink.add(LintRule::ListMapKeys, (node, KEYS), message, "remove one");
            continue;
        }
        let Some(field) = items.properties.get(key) else {
            let names = items.properties.keys().map(String::as_str);
            let help = suggest(key, names, "name a field of the items, as it is serialized");
            let message = format!("the key `{key}` is not a field of the items");
            sink.add(LintRule::ListMapKeys, (node, KEYS), message, help);
            continue;
        };
        let (fault, help) = if field.is(Type::Object) || field.is(Type::Array) {
            (
                "must be a string, a number or a boolean",
                "choose another key",
            )
        } else if field.nullable {
            (
                "cannot be nullable",
                "make it a required field that is never null",
            )
        } else if field.default.is_none() && !required.contains(key) {
            ("may be missing", "make it required, or give it a default")
        } else {
            continue;
        };
        let path = node.path().with(Step::Items).field(key);
        let message = format!("the list-map key `{key}` {fault}");
        sink.at_schema(Finding::new(LintRule::ListMapKeys, path, message).with_help(help));
    }
}

/// A list of conditions anywhere in the status.
fn is_conditions(node: &Node, items: &Schema) -> bool {
    node.edge() == Some(Edge::Field("conditions"))
        && items.properties.contains_key("type")
        && node.lineage().filter_map(Node::edge).last() == Some(Edge::Field("status"))
}
