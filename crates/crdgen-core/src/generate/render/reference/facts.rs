//! What the reference says of a value, beside its description.

use crdgen_engine::model::{ListType, MapType, Schema, Type, number};
use serde::Serialize;
use serde_json::Value;

use super::variants;
use crate::generate::lower::UNCHANGED;
use crate::generate::patterns;
use crate::generate::render::markdown;
use crate::generate::stated::{Gated, Guarded, HasStated};

#[derive(Clone, Default, Serialize)]
pub(super) struct Facts<'c> {
    /// The default is written as JSON.
    default: Option<String>,
    constraints: Vec<Constraint>,
    /// An enum's values, or its variants' tags.
    values: Vec<Choice<'c>>,
    rules: Vec<RulePart<'c>>,
    external_docs: Option<&'c str>,
}

#[derive(Clone, Serialize)]
struct Constraint {
    name: String,
    values: Vec<String>,
}

#[derive(Clone, Serialize)]
struct Choice<'c> {
    value: String,
    description: &'c str,
}

#[derive(Clone, Serialize)]
struct RulePart<'c> {
    rule: &'c str,
    message: &'c str,
    /// Whether the tables of the type's variants already say what the rule checks.
    in_variants: bool,
}

impl<'c> Facts<'c> {
    /// Adds the facts that belong to a field, and not to the field's type.
    pub(super) fn add_use(&mut self, schema: &'c Schema) {
        self.default = schema.default.as_ref().map(Value::to_string);
        let docs = schema.external_docs.as_ref();
        self.external_docs = docs.and_then(|docs| docs.url.as_deref());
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
        // The link leads to Kubernetes' own reference, which also lists the fields that were left
        // out.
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
        for rule in &schema.rules {
            match schema.stated().immutability_rules.get(&rule.rule) {
                // The field itself is called immutable.
                Some(Guarded::Field(_)) => {}
                Some(Guarded::Node) => self.add_immutable(schema),
                None if rule.rule.trim() == UNCHANGED => self.add_immutable(schema),
                None => self.rules.push(RulePart {
                    rule: &rule.rule,
                    message: rule.message.as_deref().unwrap_or_default(),
                    in_variants: variants::is_about_fields(rule, schema),
                }),
            }
        }
    }

    pub(super) fn add_immutable(&mut self, schema: &Schema) {
        let name = if schema.stated().may_be_set_later {
            "immutable once set"
        } else {
            "immutable"
        };
        if !self.constraints.iter().any(|known| known.name == name) {
            self.constraints.push(flag(name));
        }
    }

    /// Adds the facts that hold wherever the type is used.
    pub(super) fn add_type(&mut self, schema: &'c Schema) {
        self.constraints.extend(constraints(schema));
        self.add_values(schema);
    }

    /// Adds the facts about a `part` of the value, such as `each item`.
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
        let mut values = Vec::from_iter(schema.allowed_values());
        values.retain(|value| !value.is_null());
        if values.is_empty() {
            values.extend(variants.iter().map(|variant| &variant.value));
        }
        let is_plain = |text: &str| {
            !text.is_empty() && text.trim() == text && !text.contains(char::is_control)
        };
        for value in values {
            let variant = variants.iter().find(|variant| variant.value == *value);
            self.values.push(Choice {
                value: match value {
                    Value::String(text) if is_plain(text) => text.clone(),
                    _ => value.to_string(),
                },
                description: variant.map_or("", |variant| &variant.doc),
            });
        }
    }
}

fn flag(name: &str) -> Constraint {
    Constraint {
        name: name.to_owned(),
        values: Vec::new(),
    }
}

fn constraints(schema: &Schema) -> Vec<Constraint> {
    // The format `int32` already implies these bounds.
    let is_telling = |bound: &f64| *bound != f64::from(i32::MIN) && *bound != f64::from(i32::MAX);
    let bound = |bound: Option<f64>| Some(number(bound.filter(is_telling)?).to_string());
    let count = |count: Option<i64>| count.map(|count| count.to_string());
    let minimum = if schema.exclusive_minimum {
        "above"
    } else {
        "minimum"
    };
    let maximum = if schema.exclusive_maximum {
        "below"
    } else {
        "maximum"
    };
    let meaning = schema.pattern.as_deref().and_then(patterns::meaning);
    let (format, pattern) = match meaning {
        Some((what, example)) => (None, (format!("{what}, such as"), Some(example.to_owned()))),
        None => (
            schema.format.clone(),
            ("pattern".to_owned(), schema.pattern.clone()),
        ),
    };
    let valued = [
        ("format", format),
        (minimum, bound(schema.minimum)),
        (maximum, bound(schema.maximum)),
        ("multiple of", bound(schema.multiple_of)),
        ("min length", count(schema.min_length)),
        ("max length", count(schema.max_length)),
        (pattern.0.as_str(), pattern.1),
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
    let mut found = Vec::new();
    let valued = valued.map(|(name, value)| (name, Vec::from_iter(value)));
    for (name, values) in valued.into_iter().chain(listed) {
        if !values.is_empty() {
            let name = name.to_owned();
            found.push(Constraint { name, values });
        }
    }
    let flags = flags.into_iter().filter(|(_, is_set)| *is_set);
    found.extend(flags.map(|(name, _)| flag(name)));
    found
}

/// Describes each branch, as in `type: Disk + path`. Gives nothing if some branch has neither a tag
/// nor a required field.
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
    let described: Option<_> = branches.iter().map(describe).collect();
    described.unwrap_or_default()
}
