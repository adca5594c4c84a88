//! JSON Schema (draft 7) for one kind and version, as editors and kubeconform read it.

use crdgen_engine::model::{Additional, ListType, Schema, Type};
use serde_json::{Value, json};

use super::Error;
use super::api::Kind;
use super::header::MARK;
use super::translate::{Keywords, add_resource_fields, rename, translate};

/// The formats that mean the same to Kubernetes and to JSON Schema. `duration`, for example,
/// differs.
const SHARED_FORMATS: [&str; 4] = ["date", "date-time", "ipv4", "ipv6"];

pub(super) fn document(kind: Kind) -> Result<Value, Error> {
    let own_metadata = kind.schema.properties.get("metadata");
    let mut document = translate(kind.schema, |schema, keywords, in_junctor| {
        if std::ptr::eq(schema, kind.schema) {
            describe_root(kind, keywords);
        }
        let is_metadata = own_metadata.is_some_and(|own| std::ptr::eq(own, schema));
        if !in_junctor && !is_metadata {
            close(schema, keywords);
        }
        standardise(schema, keywords);
    })?;
    document["$schema"] = json!("http://json-schema.org/draft-07/schema#");
    document["$comment"] = json!(MARK);
    document["title"] = json!(format!("{} ({})", kind.name(), kind.api_version()));
    Ok(document)
}

fn describe_root(kind: Kind, keywords: &mut Keywords) {
    let properties = add_resource_fields(keywords, json!({}));
    properties["apiVersion"]["enum"] = json!([kind.api_version()]);
    properties["kind"]["enum"] = json!([kind.name()]);
    properties["metadata"] = metadata(&properties["metadata"]);
    let mut required = vec!["apiVersion", "kind", "metadata"];
    required.extend(kind.schema.required.iter().map(String::as_str));
    required.sort_unstable();
    required.dedup();
    keywords.insert("required".into(), json!(required));
    if !kind.schema.preserve_unknown_fields {
        keywords.insert("additionalProperties".into(), false.into());
    }
}

/// The schema of Kubernetes' `ObjectMeta`, with the CRD's own limits on `name` and `generateName`.
fn metadata(own: &Value) -> Value {
    let text = json!({"type": "string"});
    let time = json!({"type": ["string", "null"], "format": "date-time"});
    let texts = json!({"type": ["object", "null"], "additionalProperties": text});
    let objects = json!({"type": "array", "items": {"type": "object"}});
    let name = |field| own["properties"].get(field).unwrap_or(&text);
    json!({
        "description": "The object's name, namespace, labels and annotations.",
        "type": "object",
        "additionalProperties": false,
        "properties": {
            "annotations": texts,
            "creationTimestamp": time,
            "deletionGracePeriodSeconds": {"type": "integer"},
            "deletionTimestamp": time,
            "finalizers": {"type": "array", "items": text},
            "generateName": name("generateName"),
            "generation": {"type": "integer"},
            "labels": texts,
            "managedFields": objects,
            "name": name("name"),
            "namespace": text,
            "ownerReferences": objects,
            "resourceVersion": text,
            "selfLink": text,
            "uid": text,
        },
    })
}

/// The server prunes unknown fields and fills in defaults before it validates. JSON Schema does
/// neither, so this forbids unknown fields and makes the fields with defaults optional.
fn close(schema: &Schema, keywords: &mut Keywords) {
    if schema.embedded_resource {
        let properties = add_resource_fields(keywords, json!({}));
        properties["metadata"] = metadata(&properties["metadata"]);
    }
    let is_open = schema.preserve_unknown_fields
        || matches!(
            schema.additional_properties,
            Some(Additional::Schema(_) | Additional::Allowed(true))
        );
    if schema.is(Type::Object) && !is_open {
        keywords.insert("additionalProperties".into(), false.into());
    }
    excuse_defaulted(schema, keywords);
}

/// Takes the fields that have a default out of `required`, in the object and in its branches.
fn excuse_defaulted(owner: &Schema, keywords: &mut Keywords) {
    for (keyword, value) in keywords {
        match (keyword.as_str(), value) {
            ("required", Value::Array(required)) => {
                let field = |name: &Value| owner.properties.get(name.as_str()?);
                required.retain(|name| field(name).is_none_or(|field| field.default.is_none()));
            }
            ("allOf" | "anyOf" | "oneOf", Value::Array(branches)) => {
                for branch in branches.iter_mut().filter_map(Value::as_object_mut) {
                    excuse_defaulted(owner, branch);
                }
            }
            ("not", Value::Object(branch)) => excuse_defaulted(owner, branch),
            _ => {}
        }
    }
}

/// Turns OpenAPI's and Kubernetes' keywords into JSON Schema's, or drops them.
fn standardise(schema: &Schema, keywords: &mut Keywords) {
    let mut types = Vec::from_iter(schema.ty.map(|ty| json!(ty)));
    if schema.int_or_string {
        types = vec![json!(Type::Integer), json!(Type::String)];
    }
    if schema.nullable && !types.is_empty() {
        types.push(json!("null"));
    }
    if types.len() > 1 {
        keywords.insert("type".into(), types.into());
    }
    if schema.nullable {
        // The server does not check a null against `allOf`, `anyOf`, `oneOf` or `not`.
        let branches = ["allOf", "anyOf", "oneOf", "not"].map(|key| keywords.remove_entry(key));
        let branches: Keywords = branches.into_iter().flatten().collect();
        if !branches.is_empty() {
            keywords.insert("if".into(), json!({"type": "null"}));
            keywords.insert("else".into(), branches.into());
        }
    }
    for (bound, exclusive) in [
        ("minimum", "exclusiveMinimum"),
        ("maximum", "exclusiveMaximum"),
    ] {
        if keywords.remove(exclusive).is_some() {
            rename(keywords, bound, exclusive);
        }
    }
    if schema.list_type == Some(ListType::Set) {
        keywords.insert("uniqueItems".into(), true.into());
    }
    if let Some(example) = keywords.remove("example") {
        keywords.insert("examples".into(), json!([example]));
    }
    if let Some(Value::Array(required)) = keywords.get_mut("required") {
        required.sort_by(|a, b| a.as_str().cmp(&b.as_str()));
    }
    keywords.retain(|key, value| match key.as_str() {
        "format" => SHARED_FORMATS.iter().any(|format| value == format),
        "required" => *value != json!([]),
        "nullable" | "externalDocs" => false,
        _ => !key.starts_with("x-") || key.starts_with("x-go-"),
    });
}
