//! The components: each kind, its list, and every named type below it.

use std::collections::BTreeSet;
use std::{mem, ptr};

use crdgen_engine::model::Schema;
use serde_json::{Value, json};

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
            if !is_root && let Some(named) = catalog.get(schema) {
                let definition = refer(named, keywords);
                if ptr::eq(named.schema, schema) {
                    components.insert(named.name.clone(), define(named, definition));
                }
            }
            spell_out_null(schema, keywords);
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

/// Puts `nullable` beside a `type`, because OpenAPI 3.0 ignores `nullable` elsewhere.
fn spell_out_null(schema: &Schema, keywords: &mut Keywords) {
    if !schema.nullable || keywords.contains_key("type") {
        return;
    }
    if let Some(ty) = schema.ty {
        keywords.insert("type".into(), json!(ty));
        return;
    }
    keywords.remove("nullable");
    let branches = keywords.get_mut("anyOf").and_then(Value::as_array_mut);
    let mut branches = branches.into_iter().flatten();
    if let Some(text) = branches.find(|branch| branch["type"] == "string") {
        text["nullable"] = true.into();
    }
}

/// Replaces a node with a reference to its type, and gives the keywords that belong on the type.
fn refer(named: &Named, keywords: &mut Keywords) -> Keywords {
    let mut definition = mem::take(keywords);
    for key in PER_FIELD_KEYWORDS.iter() {
        keywords.extend(definition.remove_entry(*key));
    }
    if keywords.get("description").and_then(Value::as_str) == named.description() {
        keywords.remove("description");
    }
    match reference(&named.name) {
        Value::Object(reference) if keywords.is_empty() => *keywords = reference,
        // OpenAPI 3.0 ignores whatever stands beside a `$ref`.
        reference => drop(keywords.insert("allOf".into(), json!([reference]))),
    }
    definition
}

fn define(named: &Named, mut definition: Keywords) -> Value {
    if let Some(description) = named.description() {
        definition.insert("description".into(), description.into());
    }
    let variants = &named.schema.origin.variants;
    if let Some(Value::Array(values)) = definition.get_mut("enum") {
        values.retain(|value| !value.is_null());
        let doc = |value: &Value| variants.iter().find(|variant| variant.value == *value);
        let docs = values.iter().map(|value| doc(value).map_or("", |v| &v.doc));
        let docs: Value = docs.collect();
        if !variants.is_empty() {
            definition.insert("x-enum-descriptions".into(), docs);
        }
    }
    definition.into()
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
