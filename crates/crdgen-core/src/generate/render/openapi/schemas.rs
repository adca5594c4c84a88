//! The components: each kind, its list, and every named type below it.

use std::collections::BTreeSet;
use std::{mem, ptr};

use crdgen_engine::model::Schema;
use serde_json::{Value, json};

use super::nulls;
use crate::generate::kubernetes;
use crate::generate::naming::PER_FIELD_KEYWORDS;
use crate::generate::render::Error;
use crate::generate::render::api::{Api, Kind};
use crate::generate::render::catalog::{Catalog, Named};
use crate::generate::render::translate::{Keywords, add_resource_fields, translate};

pub(super) const DELETE_OPTIONS: &str = "io.k8s.apimachinery.pkg.apis.meta.v1.DeleteOptions";
pub(super) const SCALE: &str = "io.k8s.api.autoscaling.v1.Scale";
pub(super) const STATUS: &str = "io.k8s.apimachinery.pkg.apis.meta.v1.Status";
const LIST_META: &str = "io.k8s.apimachinery.pkg.apis.meta.v1.ListMeta";
const OBJECT_META: &str = "io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta";

pub(super) fn components(api: &Api) -> Result<Keywords, Error> {
    let catalog = Catalog::new(api);
    let nullable_types = nulls::nullable_types(api, &catalog);
    let mut components = Keywords::new();
    for &kind in &api.kinds {
        let mut root = translate(kind.schema, |schema, keywords, in_junctor| {
            let is_root = ptr::eq(schema, kind.schema);
            if is_root || schema.embedded_resource {
                add_resource_fields(keywords, reference(OBJECT_META));
            }
            if !in_junctor {
                spell_out(schema, keywords);
            }
            let Some(named) = catalog.get(schema).filter(|_| !is_root) else {
                if schema.nullable {
                    nulls::allow(schema, keywords);
                }
                return;
            };
            let is_nullable_type = nullable_types.contains(named.name.as_str());
            let mut definition = refer(named, schema, is_nullable_type, keywords);
            if ptr::eq(named.schema, schema) {
                define(named, is_nullable_type, &mut definition);
                components.insert(named.name.clone(), definition.into());
            }
        })?;
        root["properties"]["metadata"] = reference(OBJECT_META);
        identify(&mut root, kind);
        root["x-kubernetes-group-version-kind"] = json!([gvk(kind, kind.name())]);
        if !kind.version.selectable_fields.is_empty() {
            let fields = kind.version.selectable_fields.iter();
            root["x-kubernetes-selectable-fields"] = fields
                .map(|field| json!({"fieldPath": field.json_path.trim_start_matches('.')}))
                .collect();
        }
        if kind.version.deprecated {
            root["deprecated"] = true.into();
        }
        components.insert(kind.name().to_owned(), root);
        components.insert(kind.crd.names.list_kind.clone(), list(kind));
    }
    components.extend(standard(api));
    Ok(components)
}

/// Says in plain OpenAPI what Kubernetes' extensions mean, since client generators ignore those.
fn spell_out(schema: &Schema, keywords: &mut Keywords) {
    if schema.int_or_string && schema.any_of.is_empty() && schema.all_of.is_empty() {
        let either = json!([{"type": "integer"}, {"type": "string"}]);
        keywords.insert("anyOf".into(), either);
    }
    if schema.preserve_unknown_fields && schema.is(crdgen_engine::model::Type::Object) {
        keywords
            .entry("additionalProperties")
            .or_insert(true.into());
    }
}

/// Requires `apiVersion`, `kind` and `metadata`, as the server does. `apiVersion` and `kind` get a
/// single allowed value, so that a generated client fills them in.
fn identify(root: &mut Value, kind: Kind) {
    for (name, value) in [
        ("apiVersion", kind.api_version()),
        ("kind", kind.name().to_owned()),
    ] {
        root["properties"][name]["enum"] = json!([value]);
        root["properties"][name]["default"] = value.into();
    }
    let own = kind.schema.required.iter().map(String::as_str);
    let required = own.chain(["apiVersion", "kind", "metadata"]);
    root["required"] = json!(BTreeSet::from_iter(required));
}

/// Replaces the `keywords` of `schema` with a reference to its type, and gives the keywords that
/// belong on the type.
fn refer(
    named: &Named,
    schema: &Schema,
    is_nullable_type: bool,
    keywords: &mut Keywords,
) -> Keywords {
    let mut definition = mem::take(keywords);
    for key in PER_FIELD_KEYWORDS.iter() {
        keywords.extend(definition.remove_entry(*key));
    }
    if keywords.get("description").and_then(Value::as_str) == named.description() {
        keywords.remove("description");
    }
    // The type lets null pass if any of its uses does. So each use has a `type` of its own, which
    // refuses null unless `nullable` stands beside it.
    if !nulls::is_accepted(schema) || schema.ty.is_none() {
        keywords.remove("nullable");
    }
    if is_nullable_type && let Some(ty) = schema.ty {
        keywords.insert("type".into(), json!(ty));
    }
    match reference(&named.name) {
        Value::Object(reference) if keywords.is_empty() => *keywords = reference,
        // OpenAPI 3.0 ignores whatever stands beside a `$ref`.
        reference => drop(keywords.insert("allOf".into(), json!([reference]))),
    }
    definition
}

fn define(named: &Named, is_nullable: bool, definition: &mut Keywords) {
    if let Some(description) = named.description() {
        definition.insert("description".into(), description.into());
    }
    let variants = &named.schema.origin.variants;
    if let Some(Value::Array(values)) = definition.get_mut("enum") {
        values.retain(|value| !value.is_null());
        values.extend(is_nullable.then_some(Value::Null));
        let doc = |value: &Value| variants.iter().find(|variant| variant.value == *value);
        let docs = values.iter().map(|value| doc(value).map_or("", |v| &v.doc));
        let docs: Value = docs.collect();
        if !variants.is_empty() {
            definition.insert("x-enum-descriptions".into(), docs);
        }
    }
    if is_nullable {
        nulls::allow(named.schema, definition);
    }
}

fn list(kind: Kind) -> Value {
    let mut list = Keywords::new();
    add_resource_fields(&mut list, reference(LIST_META))["items"] =
        json!({"type": "array", "items": reference(kind.name())});
    json!({
        "description": format!("A list of {} objects.", kind.name()),
        "type": "object",
        "required": ["items"],
        "properties": list["properties"],
        "x-kubernetes-group-version-kind": [gvk(kind, &kind.crd.names.list_kind)],
    })
}

pub(super) fn reference(name: &str) -> Value {
    json!({"$ref": format!("#/components/schemas/{name}")})
}

pub(super) fn gvk(kind: Kind, name: &str) -> Value {
    json!({"group": kind.crd.group, "version": kind.version.name, "kind": name})
}

/// Kubernetes' own types that the operations take and give.
fn standard(api: &Api) -> Keywords {
    let mut names = vec![DELETE_OPTIONS, LIST_META, OBJECT_META, STATUS];
    if (api.kinds.iter()).any(|kind| kind.version.subresources.scale.is_some()) {
        names.push(SCALE);
    }
    kubernetes::components(&names)
}
