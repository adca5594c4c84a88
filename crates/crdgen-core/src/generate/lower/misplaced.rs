//! Markers that do not fit the type that they stand on.

use crdgen_engine::model::{LintRule, Type, nearest};

use super::draft::{Draft, Edit, Note, types_of};

const NUMBER: (&str, &[Type]) = ("a number", &[Type::Integer, Type::Number]);
const STRING: (&str, &[Type]) = ("a string", &[Type::String]);
const LIST: (&str, &[Type]) = ("a list", &[Type::Array]);
const OBJECT: (&str, &[Type]) = ("a map or a struct", &[Type::Object]);

/// Reports each marker that does not fit the node's type, and removes it so that no later check
/// reports it again.
pub(super) fn check(schema: &mut Draft) {
    fn take<T: Default + PartialEq>(keyword: &mut T) -> bool {
        std::mem::take(keyword) != T::default()
    }
    type Take = fn(&mut Draft) -> bool;
    let markers: [(&str, _, Take); 16] = [
        ("exclusive_minimum", NUMBER, |s| {
            take(&mut s.exclusive_minimum) && take(&mut s.minimum)
        }),
        ("exclusive_maximum", NUMBER, |s| {
            take(&mut s.exclusive_maximum) && take(&mut s.maximum)
        }),
        ("minimum", NUMBER, |s| take(&mut s.minimum)),
        ("maximum", NUMBER, |s| take(&mut s.maximum)),
        ("multiple_of", NUMBER, |s| take(&mut s.multiple_of)),
        ("min_length", STRING, |s| take(&mut s.min_length)),
        ("max_length", STRING, |s| take(&mut s.max_length)),
        ("pattern", STRING, |s| take(&mut s.pattern)),
        ("min_items", LIST, |s| take(&mut s.min_items)),
        ("max_items", LIST, |s| take(&mut s.max_items)),
        ("list_map_keys", LIST, |s| {
            take(&mut s.list_map_keys) && take(&mut s.list_type)
        }),
        ("list_type", LIST, |s| take(&mut s.list_type)),
        ("min_properties", OBJECT, |s| take(&mut s.min_properties)),
        ("max_properties", OBJECT, |s| take(&mut s.max_properties)),
        ("map_type", OBJECT, |s| take(&mut s.map_type)),
        ("embedded_resource", OBJECT, |s| {
            take(&mut s.embedded_resource)
        }),
    ];
    let types = types_of(schema);
    if types.is_empty() {
        return;
    }
    for (marker, (wanted, fitting), take) in markers {
        if !types.iter().any(|ty| fitting.contains(ty)) && take(schema) {
            report(schema, marker, wanted);
        }
    }
    if !schema.has(&Note::Mixed) || schema.ty.is_some() || schema.int_or_string {
        check_others(schema, &types);
        check_keys(schema);
    }
}

fn check_others(schema: &mut Draft, types: &[Type]) {
    let is_container = schema.is(Type::Object) || schema.is(Type::Array);
    if (is_container || schema.is(Type::Boolean)) && schema.format.take().is_some() {
        report(schema, "format", "a string or a number");
    }
    if !is_container && !schema.int_or_string && std::mem::take(&mut schema.preserve_unknown_fields)
    {
        report(schema, "preserve_unknown_fields", OBJECT.0);
    }
    if schema.int_or_string && (schema.items.is_some() || !schema.properties.is_empty()) {
        schema.int_or_string = false;
        schema.ty = Some(if schema.items.is_some() {
            Type::Array
        } else {
            Type::Object
        });
        report(
            schema,
            "int_or_string",
            "a string, an integer or a `serde_json::Value`",
        );
    }
    let fits = |value| types.iter().any(|ty| ty.matches(value));
    if let Some(value) = schema.enum_values.iter().find(|value| !fits(value)) {
        let message = format!("`enum` lists {value}, which is not {}", described(schema));
        schema.enum_values.clear();
        schema.fail(
            LintRule::MisplacedMarker,
            message,
            "list values of the field's own type",
        );
    }
}

fn check_keys(list: &mut Draft) {
    let fields = list
        .items
        .as_ref()
        .map(|items| &items.properties)
        .filter(|fields| !fields.is_empty());
    let unknown = (list.list_map_keys.iter())
        .find(|key| fields.is_some_and(|fields| !fields.contains_key(*key)));
    if let Some(key) = unknown.cloned() {
        unknown_field(list, &key, |list| list.items.as_deref().unwrap_or(list));
        (list.list_type, list.list_map_keys) = (None, Vec::new());
    }
}

pub(super) fn report(schema: &mut Draft, marker: &str, wanted: &str) {
    let message = format!(
        "`{marker}` goes on {wanted}, and this is {}",
        described(schema)
    );
    let help = match schema.ty {
        Some(Type::Array) => {
            format!("for the items, put `{marker}` inside `#[crd(items(..))]`; or remove it")
        }
        Some(Type::Object) if schema.values().is_some() => {
            format!("for the values, put `{marker}` inside `#[crd(values(..))]`; or remove it")
        }
        _ => "remove it, or change the type".to_owned(),
    };
    schema.fail(LintRule::MisplacedMarker, message, help);
}

/// A marker on `schema` names a field that `owner` lacks.
pub(super) fn unknown_field(schema: &mut Draft, name: &str, owner: fn(&Draft) -> &Draft) {
    let fields = || owner(schema).properties.keys().map(String::as_str);
    let help = match nearest(name, fields()) {
        Some(near) => format!("did you mean `{near}`? A string names a field as it is on the wire"),
        None => format!(
            "the fields are: {}",
            fields().collect::<Vec<_>>().join(", ")
        ),
    };
    schema.fail(
        LintRule::UnknownMarkerField,
        format!("the marker names `{name}`, and there is no such field"),
        help,
    );
}

fn described(schema: &Draft) -> &'static str {
    match schema.ty {
        Some(Type::Object) if schema.values().is_some() => "a map",
        Some(Type::Object) => "a struct",
        Some(ty) => ty.with_article(),
        None if schema.int_or_string => "an integer or a string",
        None => "a value of no single type",
    }
}
