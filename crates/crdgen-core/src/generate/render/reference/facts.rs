//! What the reference says of a value, beside its description.

use crdgen_engine::model::{ListType, MapType, Schema, Type, number};
use serde::Serialize;
use serde_json::Value;

use crate::generate::render::markdown;
use crate::generate::stated::{Gated, HasStated};

#[derive(Default, Serialize)]
pub(super) struct Facts<'c> {
    /// As JSON.
    default: Option<String>,
    constraints: Vec<Constraint>,
    /// An enum's values, or its variants' tags.
    values: Vec<Choice<'c>>,
    rules: Vec<RulePart<'c>>,
    external_docs: Option<&'c str>,
}

#[derive(Serialize)]
struct Constraint {
    name: String,
    values: Vec<String>,
}

#[derive(Serialize)]
struct Choice<'c> {
    value: String,
    description: &'c str,
}

#[derive(Serialize)]
struct RulePart<'c> {
    rule: &'c str,
    message: &'c str,
}

impl<'c> Facts<'c> {
    /// What belongs to one field, whatever its type.
    pub(super) fn add_use(&mut self, schema: &'c Schema) {
        self.default = schema.default.as_ref().map(Value::to_string);
        self.external_docs = schema
            .external_docs
            .as_ref()
            .and_then(|docs| docs.url.as_deref());
        self.add_gates(schema);
        self.add_rules(schema);
        if schema.nullable && (schema.ty.is_some() || schema.int_or_string) {
            self.constraints.push(flag("may be null"));
        }
        if schema.map_type == Some(MapType::Atomic) && !schema.origin.is_kubernetes() {
            self.constraints.push(flag("replaced as a whole"));
        }
    }

    pub(super) fn add_gates(&mut self, schema: &Schema) {
        let stated = schema.stated();
        self.constraints
            .extend(stated.gates.iter().map(|(gate, gated)| Constraint {
                name: match gated {
                    Gated::Node => "needs the gate".to_owned(),
                    Gated::Variant(Some(value)) => format!(
                        "{} needs the gate",
                        markdown::code(value.as_str().unwrap_or(&value.to_string()))
                    ),
                    Gated::Variant(None) => "a variant needs the gate".to_owned(),
                    Gated::Marker => "its checks depend on the gate".to_owned(),
                },
                values: vec![gate.clone()],
            }));
        // The link leads to Kubernetes' own reference, which has these fields.
        if schema.origin.is_kubernetes() && !stated.left_out.is_empty() {
            let (name, fields) = if stated.left_out.len() < schema.properties.len() {
                ("without", Vec::from_iter(stated.left_out.iter().cloned()))
            } else {
                (
                    "with only",
                    Vec::from_iter(schema.properties.keys().cloned()),
                )
            };
            self.constraints.push(Constraint {
                name: name.to_owned(),
                values: fields,
            });
        }
    }

    pub(super) fn add_rules(&mut self, schema: &'c Schema) {
        self.rules.extend(schema.rules.iter().map(|rule| RulePart {
            rule: &rule.rule,
            message: rule.message.as_deref().unwrap_or_default(),
        }));
    }

    /// What holds wherever the type is used.
    pub(super) fn add_type(&mut self, schema: &'c Schema) {
        self.constraints.extend(constraints(schema));
        self.add_values(schema);
    }

    /// What holds for a `part` of the value, such as `each item`.
    pub(super) fn add_inner(&mut self, part: &str, schema: &'c Schema) {
        let of_part = |constraint: Constraint| Constraint {
            name: format!("{part}: {}", constraint.name),
            ..constraint
        };
        self.constraints
            .extend(constraints(schema).into_iter().map(of_part));
        self.add_values(schema);
    }

    fn add_values(&mut self, schema: &'c Schema) {
        let variants = &schema.origin.variants;
        let mut values: Vec<_> = schema
            .allowed_values()
            .iter()
            .filter(|value| !value.is_null())
            .collect();
        if values.is_empty() {
            values.extend(variants.iter().map(|variant| &variant.value));
        }
        self.values.extend(values.into_iter().map(|value| {
            Choice {
                value: value
                    .as_str()
                    .filter(|text| {
                        !text.is_empty() && text.trim() == *text && !text.contains(char::is_control)
                    })
                    .map_or_else(|| value.to_string(), str::to_owned),
                description: variants
                    .iter()
                    .find(|variant| variant.value == *value)
                    .map_or("", |variant| &variant.doc),
            }
        }));
    }
}

fn flag(name: &str) -> Constraint {
    Constraint {
        name: name.to_owned(),
        values: Vec::new(),
    }
}

fn constraints(schema: &Schema) -> Vec<Constraint> {
    // `int32` says these already.
    let is_telling = |bound: &f64| *bound != f64::from(i32::MIN) && *bound != f64::from(i32::MAX);
    let bound = |bound: Option<f64>| {
        bound
            .filter(is_telling)
            .map(|bound| number(bound).to_string())
    };
    let count = |count: Option<i64>| count.map(|count| count.to_string());
    let valued = [
        ("format", schema.format.clone()),
        (
            if schema.exclusive_minimum {
                "above"
            } else {
                "minimum"
            },
            bound(schema.minimum),
        ),
        (
            if schema.exclusive_maximum {
                "below"
            } else {
                "maximum"
            },
            bound(schema.maximum),
        ),
        ("multiple of", bound(schema.multiple_of)),
        ("min length", count(schema.min_length)),
        ("max length", count(schema.max_length)),
        ("pattern", schema.pattern.clone()),
        ("min items", count(schema.min_items)),
        ("max items", count(schema.max_items)),
        ("min entries", count(schema.min_properties)),
        ("max entries", count(schema.max_properties)),
    ];
    let listed = [
        ("keyed by", schema.list_map_keys.clone()),
        ("exactly one of", alternatives(&schema.one_of)),
        ("at least one of", alternatives(&schema.any_of)),
    ];
    let flags = [
        ("no duplicates", schema.list_type == Some(ListType::Set)),
        (
            "unknown fields are kept",
            schema.preserve_unknown_fields && schema.is(Type::Object),
        ),
        ("a whole Kubernetes object", schema.embedded_resource),
    ];
    let valued = valued
        .into_iter()
        .map(|(name, value)| (name, Vec::from_iter(value)))
        .chain(listed);
    let valued = valued
        .filter(|(_, values)| !values.is_empty())
        .map(|(name, values)| Constraint {
            values,
            ..flag(name)
        });
    valued
        .chain(
            flags
                .into_iter()
                .filter(|(_, is_set)| *is_set)
                .map(|(name, _)| flag(name)),
        )
        .collect()
}

/// `type: Disk, path` for each branch, if all of them only name a tag and required fields.
fn alternatives(branches: &[Schema]) -> Vec<String> {
    let describe = |branch: &Schema| {
        let tags = branch.properties.iter().filter_map(|(name, field)| {
            match field.enum_values.as_slice() {
                [Value::String(tag)] => Some(format!("{name}: {tag}")),
                _ => None,
            }
        });
        let parts: Vec<_> = tags.chain(branch.required.iter().cloned()).collect();
        (!parts.is_empty()).then(|| parts.join(" + "))
    };
    branches
        .iter()
        .map(describe)
        .collect::<Option<_>>()
        .unwrap_or_default()
}
