//! Builds a variant's branch of `oneOf` or `anyOf`, with the checks that the enum's shared schema
//! lacks.

use crdgen_engine::model::Type;

use super::draft::{Draft, Edit, Note, type_test};
use super::nulls;
use super::tighten::Tighten;
use crate::generate::checks::{only_null, requiring};

/// A check of one variant that no branch can express, so that the schema is looser than the type.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Loss {
    MapValues,
    Rule,
    Unchecked,
    UnknownFields,
}

impl Loss {
    pub(super) fn what(self) -> &'static str {
        match self {
            Self::MapValues => "each variant's map takes the values of the others too",
            Self::Rule => "a CEL rule that only one variant has is not checked",
            Self::Unchecked => {
                "one variant takes anything where another has a type, which is not checked"
            }
            Self::UnknownFields => "a variant with `deny_unknown_fields` keeps unknown fields",
        }
    }

    pub(super) fn help(self) -> &'static str {
        match self {
            Self::Rule => "put the rule on the enum, or give the variants' fields different names",
            _ => "give the variants' fields different names, as an externally tagged enum does",
        }
    }
}

pub(super) struct VariantBranches {
    /// Each variant is a single field, so `oneOf` already refuses an object with two such fields.
    are_exclusive: bool,
    pub loss: Option<Loss>,
    pub has_dropped_rule: bool,
}

impl VariantBranches {
    pub(super) fn new(are_exclusive: bool) -> Self {
        Self {
            are_exclusive,
            loss: None,
            has_dropped_rule: false,
        }
    }

    pub(super) fn of(&mut self, variant: &Draft, wide: &Draft) -> Draft {
        self.below(variant, wide, self.are_exclusive)
    }

    fn below(&mut self, own: &Draft, wide: &Draft, is_exclusive: bool) -> Draft {
        if own == wide || own.is_any() {
            return Draft::default();
        }
        if own.has(&Note::Unit) {
            return only_null();
        }
        let mut rest = scalar_keywords(own, wide);
        if rest.enum_values.is_empty() && wide.enum_values.is_empty() {
            rest.tighten(narrower_type(own, wide));
        } else if own.nullable {
            nulls::let_null_pass_enum(&mut rest);
        }
        if (&own.all_of, &own.any_of, &own.one_of, &own.not)
            != (&wide.all_of, &wide.any_of, &wide.one_of, &wide.not)
        {
            let Draft {
                all_of,
                any_of,
                one_of,
                not,
                ..
            } = own.clone();
            rest.tighten(Draft {
                all_of,
                any_of,
                one_of,
                not,
                ..Draft::default()
            });
        }
        let has_implied_rule = own
            .notes
            .iter()
            .any(|note| matches!(note, Note::Implied(_)) && !wide.has(note));
        if has_implied_rule || own.rules.iter().any(|rule| !wide.rules.contains(rule)) {
            self.loss = self.loss.or(Some(Loss::Rule));
            self.has_dropped_rule = true;
        }
        match (&own.items, &wide.items) {
            (Some(own), Some(wide)) => {
                rest.items = something(self.below(own, wide, false)).map(Box::new)
            }
            (Some(own), None) if !own.is_any() => self.loss = Some(Loss::Unchecked),
            _ => {}
        }
        self.members(own, wide, &mut rest);
        if own.has(&Note::Closed) {
            self.close(own, wide, is_exclusive, &mut rest);
        }
        rest
    }

    fn members(&mut self, own: &Draft, wide: &Draft, rest: &mut Draft) {
        rest.required = own
            .required
            .iter()
            .filter(|name| !wide.requires(name))
            .cloned()
            .collect();
        if own
            .properties
            .keys()
            .any(|name| !wide.properties.contains_key(name))
        {
            self.loss = Some(Loss::Unchecked);
        }
        for (name, wide_field) in &wide.properties {
            let Some(field) = own.member(name) else {
                continue;
            };
            if let Some(field) = something(self.below(field, wide_field, false)) {
                rest.properties.insert(name.clone(), field);
            }
            if (wide_field.nullable || wide_field.is_any()) && !field.nullable && !field.is_any() {
                rest.forbid(nulls::has_null(name, own));
            }
        }
        if let Some(values) = own.values()
            && something(self.below(values, wide.values().unwrap_or(&Draft::default()), false))
                .is_some()
        {
            self.loss = Some(Loss::MapValues);
        }
    }

    /// Refuses the fields that `own` lacks. The server would prune an unknown field, but not a
    /// field that another variant declares.
    fn close(&mut self, own: &Draft, wide: &Draft, is_exclusive: bool, rest: &mut Draft) {
        if wide.preserve_unknown_fields || wide.is_any() || wide.values().is_some() {
            if own.required.len() == own.properties.len() {
                rest.max_properties = i64::try_from(own.properties.len()).ok();
                return;
            }
            self.loss = self.loss.or(Some(Loss::UnknownFields));
        } else if is_exclusive {
            return;
        }
        let others = wide
            .properties
            .keys()
            .filter(|name| !own.properties.contains_key(*name));
        let mut others: Vec<_> = others.map(|name| requiring(&[name])).collect();
        match others.len() {
            0 => {}
            1 => rest.forbid(others.remove(0)),
            _ => rest.forbid(Draft {
                any_of: others,
                ..Draft::default()
            }),
        }
    }
}

fn something(schema: Draft) -> Option<Draft> {
    (schema != Draft::default()).then_some(schema)
}

fn scalar_keywords(own: &Draft, wide: &Draft) -> Draft {
    fn beyond<T: Clone + Default + PartialEq>(own: &T, wide: &T) -> T {
        if own == wide {
            T::default()
        } else {
            own.clone()
        }
    }
    let (minimum, exclusive_minimum) = beyond(
        &(own.minimum, own.exclusive_minimum),
        &(wide.minimum, wide.exclusive_minimum),
    );
    let (maximum, exclusive_maximum) = beyond(
        &(own.maximum, own.exclusive_maximum),
        &(wide.maximum, wide.exclusive_maximum),
    );
    Draft {
        minimum,
        exclusive_minimum,
        maximum,
        exclusive_maximum,
        enum_values: beyond(&own.enum_values, &wide.enum_values),
        // A branch has no `type`, so the server would take any format there for a string format.
        format: if own.is(Type::String) {
            beyond(&own.format, &wide.format)
        } else {
            None
        },
        max_items: beyond(&own.max_items, &wide.max_items),
        max_length: beyond(&own.max_length, &wide.max_length),
        max_properties: beyond(&own.max_properties, &wide.max_properties),
        min_items: beyond(&own.min_items, &wide.min_items),
        min_length: beyond(&own.min_length, &wide.min_length),
        min_properties: beyond(&own.min_properties, &wide.min_properties),
        multiple_of: beyond(&own.multiple_of, &wide.multiple_of),
        pattern: beyond(&own.pattern, &wide.pattern),
        ..Draft::default()
    }
}

fn narrower_type(own: &Draft, wide: &Draft) -> Draft {
    let whole = |number| Draft {
        multiple_of: Some(1.0),
        ..number
    };
    let mut test = match own.ty {
        _ if (own.ty, own.int_or_string) == (wide.ty, wide.int_or_string) => {
            return Draft::default();
        }
        Some(Type::Integer) if wide.int_or_string => type_test(Type::Number),
        Some(Type::Integer) if wide.is(Type::Number) => whole(Draft::default()),
        Some(Type::Integer) => whole(type_test(Type::Number)),
        Some(ty) => type_test(ty),
        None if own.int_or_string => Draft {
            any_of: vec![whole(type_test(Type::Number)), type_test(Type::String)],
            ..Draft::default()
        },
        None => Draft::default(),
    };
    if own.nullable {
        nulls::let_null_pass_enum(&mut test);
    }
    test
}
