//! Changes to the keywords that refuse values: enums, bounds, patterns, formats and junctors.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::ChangeKind;
use super::change::some_of;
use super::implies::same_set;
use super::schema::Comparison;
use super::{Change, Impact, Probe};
use crate::model::{Schema, Type, number};
use crate::server_version::Feature;
use crate::validate::{bound_outside_format, takes_only_text, whole_numbers};

/// Copies one keyword from the second schema to the first.
type Copy = fn(&mut Schema, &Schema);

const BOUNDS: [(&str, Copy); 9] = [
    ("minimum", |to, from| {
        (to.minimum, to.exclusive_minimum) = (from.minimum, from.exclusive_minimum)
    }),
    ("maximum", |to, from| {
        (to.maximum, to.exclusive_maximum) = (from.maximum, from.exclusive_maximum)
    }),
    ("multipleOf", |to, from| to.multiple_of = from.multiple_of),
    ("minLength", |to, from| to.min_length = from.min_length),
    ("maxLength", |to, from| to.max_length = from.max_length),
    ("minItems", |to, from| to.min_items = from.min_items),
    ("maxItems", |to, from| to.max_items = from.max_items),
    ("minProperties", |to, from| {
        to.min_properties = from.min_properties
    }),
    ("maxProperties", |to, from| {
        to.max_properties = from.max_properties
    }),
];

fn only(copy: Copy, from: &Schema) -> Schema {
    let mut schema = Schema::default();
    copy(&mut schema, from);
    schema
}

impl<'s> Comparison<'s> {
    pub(super) fn keywords(&mut self, old: &Schema, new: &Schema) {
        self.allowed_values(old, new);
        for (name, copy) in BOUNDS {
            let (before, after) = (only(copy, old), only(copy, new));
            if before != after {
                let values = (bound(&before, name), bound(&after, name));
                // Where no value is found, something else about the old schema may rule them out.
                let change = Change::of(
                    ChangeKind::BoundChanged,
                    Impact::Review,
                    self.path.clone(),
                    name,
                    values,
                );
                self.demand(change.about(name), old, after);
            }
        }
        if old.pattern != new.pattern {
            let change = Change::of(
                ChangeKind::PatternChanged,
                Impact::Review,
                self.path.clone(),
                "the pattern",
                (&old.pattern, &new.pattern),
            );
            self.demand(
                change,
                old,
                Schema {
                    pattern: new.pattern.clone(),
                    ..Schema::default()
                },
            );
        }
        if old.format != new.format {
            self.format(old, new);
        } else if takes_only_text(new, self.target) && !takes_only_text(old, self.target) {
            self.format_without_type(old, new);
        }
        if let (None, Some((keyword, format))) =
            (bound_outside_format(old), bound_outside_format(new))
            && self.target.has(Feature::NumberFormats)
        {
            let message = format!("{keyword} is outside `{format}`, so every value is refused");
            let change = self.change(ChangeKind::BoundChanged, Impact::Breaking, message);
            self.add(change.probe(Probe::Present));
        }
    }

    /// `change` is compatible if every old value meets `test`.
    fn demand(&mut self, change: Change, old: &Schema, test: Schema) {
        if self.implies(old, &test) {
            self.add(Change {
                severity: Impact::Compatible,
                ..change
            });
        } else {
            let likely = self.prover.counterexample(old, &test).into_iter().collect();
            self.add(change.probe(Probe::Failing(Box::new(test), likely)));
        }
    }

    fn allowed_values(&mut self, old: &Schema, new: &Schema) {
        let (before, after) = (old.allowed_values(), new.allowed_values());
        let lacking = |these: &[Value], those: &[Value]| {
            let those: HashSet<_> = those.iter().map(whole_numbers).collect();
            let is_lacking = |value: &&Value| !those.contains(&whole_numbers(value));
            these.iter().filter(is_lacking).cloned().collect::<Vec<_>>()
        };
        let message = match (lacking(before, after), lacking(after, before)) {
            (gone, added) if gone.is_empty() && added.is_empty() => return,
            _ if after.is_empty() => "the enum was removed".to_owned(),
            _ if before.is_empty() => format!("now limited to {}", some_of(after)),
            (gone, added) if added.is_empty() => format!("enum values removed: {}", some_of(gone)),
            (gone, added) if gone.is_empty() => format!("enum values added: {}", some_of(added)),
            (gone, added) => format!(
                "enum values removed: {}; added: {}",
                some_of(gone),
                some_of(added)
            ),
        };
        let change = self
            .change(ChangeKind::EnumChanged, Impact::Review, message)
            .between(before, after);
        self.demand(
            change,
            old,
            Schema {
                enum_values: after.to_vec(),
                ..Schema::default()
            },
        );
    }

    fn format(&mut self, old: &Schema, new: &Schema) {
        let change = |severity| {
            Change::of(
                ChangeKind::FormatChanged,
                severity,
                self.path.clone(),
                "the format",
                (&old.format, &new.format),
            )
        };
        let int32 = Schema {
            minimum: Some(i32::MIN.into()),
            maximum: Some(i32::MAX.into()),
            ..Schema::default()
        };
        let test = format_and_type(new);
        // These formats give a string another type in CEL.
        let is_typed = |schema: &Schema| {
            matches!(
                schema.format.as_deref(),
                Some("byte" | "date" | "date-time" | "duration")
            )
        };
        match (old.format.as_deref(), new.format.as_deref()) {
            (before, Some("int32")) if old.is(Type::Integer) && !self.implies(old, &int32) => {
                let severity = if before == Some("int64") {
                    Impact::Breaking
                } else {
                    Impact::Review
                };
                self.add(change(severity).with_consequence(&format!(
                    "larger values no longer fit, though a server before {} still stores them",
                    Feature::NumberFormats.since()
                )));
            }
            (before, Some("float"))
                if before == Some("double") || self.target.has(Feature::NumberFormats) =>
            {
                self.add(change(Impact::Review).with_consequence("clients may lose precision"))
            }
            _ if self.implies(old, &test) && (is_typed(old) || is_typed(new)) => {
                self.add(self.unless_read(change(Impact::Compatible)))
            }
            _ => self.demand(change(Impact::Review), old, test),
        }
    }

    /// A string's format does nothing beside `type: integer`, but refuses numbers once that is gone.
    fn format_without_type(&mut self, old: &Schema, new: &Schema) {
        let test = format_and_type(new);
        if !self.implies(old, &test) {
            let message = "without a type, the format refuses every value that is not a string";
            let change = self.change(ChangeKind::FormatChanged, Impact::Review, message);
            self.demand(change.between(&old.format, &new.format), old, test);
        }
    }

    pub(super) fn junctors(&mut self, old: &Schema, new: &Schema) {
        let (before, after) = (branches(old), branches(new));
        let same = [
            ("allOf", same_set(&before.all_of, &after.all_of)),
            ("anyOf", same_set(&before.any_of, &after.any_of)),
            ("oneOf", same_set(&before.one_of, &after.one_of)),
            ("not", before.not == after.not),
        ];
        let changed: Vec<_> = same
            .into_iter()
            .filter(|(_, is_same)| !is_same)
            .map(|(name, _)| name)
            .collect();
        if !changed.is_empty() {
            let change = self.change(
                ChangeKind::JunctorChanged,
                Impact::Review,
                format!("{} changed", some_of(changed)),
            );
            self.demand(change.between(&before, &after), old, after);
        }
    }
}

/// Keeps only the format and the type, because what a format refuses depends on the type.
fn format_and_type(schema: &Schema) -> Schema {
    Schema {
        format: schema.format.clone(),
        ty: schema.ty,
        int_or_string: schema.int_or_string,
        ..Schema::default()
    }
}

/// A bound as it is reported: `5`, or `5 (exclusive)`.
fn bound(only: &Schema, name: &str) -> Value {
    match (
        only.minimum.or(only.maximum),
        only.exclusive_minimum || only.exclusive_maximum,
    ) {
        (Some(bound), true) => format!("{} (exclusive)", number(bound)).into(),
        _ => json!(only)[name].take(),
    }
}

/// The node's junctors, except for junctors that only spell int-or-string or a nullable enum.
fn branches(schema: &Schema) -> Schema {
    let spells_type =
        |any_of: &[Schema]| any_of == [Schema::of(Type::Integer), Schema::of(Type::String)];
    let spells_enum = match schema.any_of.as_slice() {
        [only] => {
            schema.enum_values.is_empty()
                && *only
                    == Schema {
                        enum_values: only.enum_values.clone(),
                        ..Schema::default()
                    }
        }
        _ => false,
    };
    Schema {
        all_of: schema
            .all_of
            .iter()
            .filter(|branch| !spells_type(&branch.any_of))
            .cloned()
            .collect(),
        any_of: if spells_enum || spells_type(&schema.any_of) {
            Vec::new()
        } else {
            schema.any_of.clone()
        },
        one_of: schema.one_of.clone(),
        not: schema.not.clone(),
        ..Schema::default()
    }
}
