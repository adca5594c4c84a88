//! What k8s-openapi's schemas leave out: how lists merge, and which content is free-form.

use crdgen_engine::model::{Keyword, ListType, MapType, Type};
use serde_json::Value;

use super::draft::{Draft, hints_of};
use super::formats;
use super::settings::Lowering;
use super::tighten::Tighten;
use crate::generate::kubernetes::{Fact, facts};
use crate::generate::patterns::{BASE64, QUANTITY, TIMESTAMP};
use crate::marker::Addition;

const CONDITION: &str = "io.k8s.apimachinery.pkg.apis.meta.v1.Condition";

/// Completes the schema of the type `name`, if it is one of Kubernetes' own.
pub(super) fn adapt(name: &str, schema: &mut Draft, settings: &Lowering) {
    let Some((_, short)) = name
        .strip_prefix("io.k8s.")
        .and_then(|name| name.rsplit_once('.'))
    else {
        return;
    };
    let bare = |schema: &mut Draft| Draft {
        description: schema.description.take(),
        ..Draft::default()
    };
    match short {
        "Quantity" | "IntOrString" => {
            *schema = Draft {
                int_or_string: true,
                ..bare(schema)
            };
            match short {
                "Quantity" => {
                    schema.pattern = settings
                        .adds(Addition::Patterns)
                        .then(|| QUANTITY.to_owned())
                }
                _ => formats::apply(Some("int32"), settings, schema),
            }
        }
        "Time" | "MicroTime" => {
            if settings.adds(Addition::Patterns) && settings.adds(Addition::Timestamps) {
                schema.tighten(Draft {
                    pattern: Some(TIMESTAMP.to_owned()),
                    ..Draft::default()
                });
            }
        }
        "JSON"
        | "RawExtension"
        | "JSONSchemaPropsOrArray"
        | "JSONSchemaPropsOrBool"
        | "JSONSchemaPropsOrStringArray" => *schema = bare(schema),
        _ if schema.is(Type::Object) && schema.properties.is_empty() => {
            schema.preserve_unknown_fields = true
        }
        _ => {
            facts(name)
                .iter()
                .for_each(|fact| apply(fact, schema, settings));
            if settings.adds(Addition::Patterns) {
                schema.properties.values_mut().for_each(allow_empty_bytes);
            }
            // kube makes an optional int-or-string nullable, but no other field of a Kubernetes
            // type.
            for (name, field) in schema.properties.iter_mut() {
                field.nullable |= settings.nullable_options
                    && field.int_or_string
                    && !schema.required.contains(name);
            }
        }
    }
}

fn allow_empty_bytes(field: &mut Draft) {
    if field.format.take_if(|format| format == "byte").is_some() {
        field.pattern = Some(BASE64.to_owned());
    }
    field.values_mut().map(allow_empty_bytes);
}

/// Applies a fact to its field. The field may be missing, since the operator may use another
/// version of k8s-openapi.
fn apply(fact: &Fact, owner: &mut Draft, settings: &Lowering) {
    let schema = match fact.field {
        "" => Some(owner),
        field => owner.properties.get_mut(field),
    };
    let Some(schema) = schema else { return };
    match fact.keyword {
        "value" if settings.adds(Addition::Patterns) => {
            schema.enum_values = vec![fact.value.into()]
        }
        // A list type or a map type that the author's transform has set is kept.
        _ if !settings.adds(Addition::KubernetesListTypes)
            || schema.list_type.is_some()
            || schema.map_type.is_some() => {}
        "map-type" if schema.is(Type::Object) => schema.map_type = MapType::parse(fact.value),
        "list-type" if schema.is(Type::Array) => schema.list_type = ListType::parse(fact.value),
        "list-map-keys" => {
            let Some(items) = schema.items.as_deref() else {
                return;
            };
            let is_always_set = |key| {
                items.requires(key)
                    || settings.list_key_defaults
                        && settings.adds(Addition::Defaults)
                        && default_of(items, key).is_some()
            };
            schema.list_type = Some(ListType::Atomic);
            if fact.value.split(',').all(is_always_set) {
                schema.list_type = Some(ListType::Map);
                schema.list_map_keys = fact.value.split(',').map(str::to_owned).collect();
            }
        }
        _ => {}
    }
}

fn default_of(items: &Draft, key: &str) -> Option<Value> {
    items.properties.get(key)?;
    let facts = facts(items.origin.type_name.as_deref()?);
    let fact = facts
        .iter()
        .find(|fact| fact.field == key && fact.keyword == "default")?;
    serde_json::from_str(fact.value).ok()
}

/// Keys lists of conditions by type, and gives the keys of any list their defaults.
pub(super) fn key_lists(schema: &mut Draft, settings: &Lowering) {
    let own = settings.under(hints_of(schema));
    let settings = own.as_ref().unwrap_or(settings);
    key_list(schema, settings);
    for (_, child) in schema.children_mut().filter(|(edge, _)| !edge.is_junctor()) {
        key_lists(child, settings);
    }
}

fn key_list(list: &mut Draft, settings: &Lowering) {
    let Some(items) = list.items.as_deref_mut() else {
        return;
    };
    let holds_conditions = items.origin.type_name.as_deref() == Some(CONDITION) && !items.nullable;
    if holds_conditions
        && settings.adds(Addition::KubernetesListTypes)
        && list.list_type.is_none()
        && list.ty.is_some()
    {
        list.list_type = Some(ListType::Map);
        list.list_map_keys = vec!["type".to_owned()];
    }
    for key in &list.list_map_keys {
        let default = default_of(items, key);
        if !items.requires(key)
            && let Some(field) = items.properties.get_mut(key)
        {
            field.default = field.default.take().or(default);
        }
    }
}
