//! The keywords that say something of one value, from JSON Schema 2020-12 to a CRD's.

use crdgen_engine::model::{Path, Schema, Type, sorted};
use serde_json::{Map, Value};

use super::draft::{Draft, Edit, Note, Null};
use super::settings::Lowering;
use super::source::{VARIES, Varies, View, in_any_order, list};
use super::tighten::Tighten;
use super::{formats, go_markers};
use crate::marker::{Addition, Hint};

/// The keywords that this pass skips: either another pass reads them, or they do not affect which
/// values are valid.
const ELSEWHERE: &[&str] = &[
    "$comment",
    "$defs",
    "$id",
    "$ref",
    "$schema",
    "additionalProperties",
    "allOf",
    "anyOf",
    "const",
    "contentEncoding",
    "contentMediaType",
    "default",
    "deprecated",
    "description",
    "enum",
    "examples",
    "format",
    "items",
    "not",
    "oneOf",
    "patternProperties",
    "prefixItems",
    "properties",
    "readOnly",
    "required",
    "type",
    "unevaluatedProperties",
    "uniqueItems",
    "writeOnly",
    VARIES,
];

pub(super) fn apply(view: View, null: Null, settings: &Lowering, schema: &mut Draft) {
    let json = view.read;
    // Under `like_kube`, kube has already decided which plain keywords the schema has.
    let mut own = if settings.is_like_kube {
        Draft {
            int_or_string: json["x-kubernetes-int-or-string"] == true,
            ..Draft::default()
        }
    } else {
        plain(json, schema)
    };
    go_markers::report(json["description"].as_str().unwrap_or_default(), schema);
    own.description = description(json, schema);
    if json.get(VARIES).is_some() {
        own.note(Note::VaryingDefault);
    }
    own.example = own
        .example
        .or(list(json, "examples").first().cloned())
        .map(sorted);
    if settings.is_like_kube || settings.adds(Addition::Defaults) {
        own.default = default(view);
    }
    own.not = json.get("not").map(|not| Box::new(verbatim(not, schema)));
    if !schema.is(Type::Object) || !list(json, "enum").iter().any(Value::is_string) {
        allowed_values(view, null, schema, &mut own);
    }
    if own.int_or_string {
        schema.ty = None;
        schema.format = None;
    }
    schema.tighten(own);
    if settings.is_like_kube {
        return;
    }
    formats::apply(json["format"].as_str(), settings, schema);
}

/// Copies the keywords that mean the same in JSON Schema and in a CRD.
fn plain(json: &Value, schema: &mut Draft) -> Draft {
    let mut plain = Map::new();
    for (keyword, value) in json.as_object().into_iter().flatten() {
        match keyword.as_str() {
            "exclusiveMinimum" | "exclusiveMaximum" if value.is_number() => {
                let bound = keyword.trim_start_matches("exclusive").to_lowercase();
                let exclusive =
                    Map::from_iter([(bound, value.clone()), (keyword.clone(), true.into())]);
                let bound = decode(exclusive.into(), schema);
                schema.tighten(bound);
            }
            // kube's `StructMerge` writes this, and the server knows it by the other name.
            "x-kubernetes-struct-type" => {
                drop(plain.insert("x-kubernetes-map-type".to_owned(), value.clone()))
            }
            _ if ELSEWHERE.contains(&keyword.as_str()) || Hint::from_key(keyword).is_some() => {}
            _ => drop(plain.insert(keyword.clone(), value.clone())),
        }
    }
    if plain.is_empty() {
        Draft::default()
    } else {
        decode(plain.into(), schema)
    }
}

/// Decodes keywords, and reports on `owner` each keyword that a CRD cannot have.
fn decode(json: Value, owner: &mut Draft) -> Draft {
    let decoded = Schema::decode(&sorted(json));
    for problem in decoded.problems {
        owner.report(problem.left_out().finding(Path::root()));
    }
    decoded.value.without_notes()
}

/// Reads a hand-written branch that only validates, and keeps the branch as written.
pub(super) fn verbatim(json: &Value, owner: &mut Draft) -> Draft {
    fn spell_const(json: &mut Value) {
        if let Some(value) = json.as_object_mut().and_then(|json| json.remove("const")) {
            json["enum"] = Value::Array(vec![value]);
        }
        for (keyword, child) in json.as_object_mut().into_iter().flatten() {
            match (keyword.as_str(), child) {
                ("allOf" | "anyOf" | "oneOf", Value::Array(branches)) => {
                    branches.iter_mut().for_each(spell_const)
                }
                ("properties", Value::Object(fields)) => fields.values_mut().for_each(spell_const),
                ("items" | "not", child) => spell_const(child),
                _ => {}
            }
        }
    }
    if json == true {
        return Draft::default();
    }
    let mut json = json.clone();
    spell_const(&mut json);
    decode(json, owner)
}

fn description(json: &Value, schema: &Draft) -> Option<String> {
    let own = json["description"].as_str();
    let text = own.or(schema.description.as_deref()).unwrap_or_default();
    if json["deprecated"] == true && !text.to_lowercase().contains("deprecated") {
        return Some(format!("Deprecated. {text}").trim_end().to_owned());
    }
    own.map(str::to_owned)
}

fn allowed_values(view: View, null: Null, schema: &mut Draft, own: &mut Draft) {
    // A variant may be written under a name that it is not read by, or only written.
    for json in [Some(view.read), view.write].into_iter().flatten() {
        for value in list(json, "enum").iter().chain(json.get("const")) {
            if value.is_null() {
                own.nullable |= null == Null::Keep;
            } else if !own.enum_values.contains(value) {
                own.enum_values.push(sorted(value.clone()));
            }
        }
    }
    let type_of = |value: &Value| match value {
        Value::String(_) => Some(Type::String),
        Value::Bool(_) => Some(Type::Boolean),
        Value::Number(number) if number.is_f64() => Some(Type::Number),
        Value::Number(_) => Some(Type::Integer),
        _ => None,
    };
    if schema.is_any()
        && !own.int_or_string
        && let Some(first) = own.enum_values.first()
    {
        if own
            .enum_values
            .iter()
            .all(|value| type_of(value) == type_of(first))
        {
            schema.ty = type_of(first)
        } else {
            schema.note(Note::Mixed)
        }
    }
}

/// A default that a clock or a random source made would change the CRD on every run. Without it
/// the field is still optional, and serde fills it in.
fn default(view: View) -> Option<Value> {
    let read = |json: &Value| {
        let mut value = sorted(
            json.get("default")
                .filter(|value| !value.is_null())?
                .clone(),
        );
        if let (Value::Array(set), Value::Bool(true)) = (&mut value, &json["uniqueItems"]) {
            set.sort_by_cached_key(|item| (item.as_i64(), item.to_string()));
        }
        Some(value)
    };
    let value = read(view.read)?;
    let again = view.write.and_then(read);
    let is_stable = again.is_none_or(|again| in_any_order(&again) == in_any_order(&value));
    (is_stable && view.read[VARIES] != Varies::Value.as_str()).then_some(value)
}
