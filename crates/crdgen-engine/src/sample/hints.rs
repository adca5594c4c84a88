//! What a node's checks mention: the fields and values worth trying when they refuse something.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::cel;
use crate::cel::ast::{Expr, Kind, Literal, op};
use crate::model::{Rule, Schema, cel_name};

/// The names and literals that a schema mentions, which a search tries first.
#[derive(Clone, Debug, Default)]
pub struct Hints {
    pub(super) fields: BTreeSet<String>,
    pub(super) strings: Vec<String>,
    pub(super) numbers: Vec<f64>,
    /// Bounds on the size of a string, a list or a map.
    pub(super) sizes: Vec<usize>,
    pub(super) patterns: Vec<String>,
    /// Whether any of an object's fields may matter, as when they are counted.
    pub(super) all_fields: bool,
}

impl Hints {
    /// Collects hints from the node's keywords, junctors and rules, but not from its children.
    pub fn of(schema: &Schema) -> Self {
        let mut hints = Self::default();
        hints.keywords(schema);
        hints.junctors(schema);
        for rule in &schema.rules {
            hints.rule(rule);
        }
        // A default that a check reads is as good a hint as a literal in that check.
        let defaults = || {
            (hints.fields.iter()).filter_map(|name| schema.properties.get(name)?.default.as_ref())
        };
        extend(&mut hints.numbers, defaults().filter_map(Value::as_f64));
        extend(
            &mut hints.strings,
            defaults().filter_map(Value::as_str).map(str::to_owned),
        );
        hints
    }

    /// Puts the hints of `first` before these hints.
    pub(crate) fn after(self, first: &Self) -> Self {
        let mut all = first.clone();
        all.fields.extend(self.fields);
        extend(&mut all.strings, self.strings);
        extend(&mut all.numbers, self.numbers);
        extend(&mut all.sizes, self.sizes);
        extend(&mut all.patterns, self.patterns);
        all.all_fields |= self.all_fields;
        all
    }

    fn keywords(&mut self, schema: &Schema) {
        self.fields
            .extend(schema.required.iter().chain(&schema.list_map_keys).cloned());
        let cases = || schema.enum_values.iter();
        extend(
            &mut self.strings,
            cases().filter_map(Value::as_str).map(str::to_owned),
        );
        let bounds = [schema.minimum, schema.maximum, schema.multiple_of]
            .into_iter()
            .flatten();
        extend(
            &mut self.numbers,
            bounds.chain(cases().filter_map(Value::as_f64)),
        );
        let sizes = [
            schema.min_length,
            schema.max_length,
            schema.min_items,
            schema.max_items,
            schema.min_properties,
            schema.max_properties,
        ];
        extend(
            &mut self.sizes,
            sizes.into_iter().filter_map(|size| size?.try_into().ok()),
        );
        extend(&mut self.patterns, schema.pattern.clone());
        self.all_fields |= schema.min_properties.or(schema.max_properties).is_some();
    }

    fn junctors(&mut self, schema: &Schema) {
        schema.walk_while(|node| {
            if node.in_junctor {
                self.keywords(node.schema);
                self.fields.extend(node.schema.properties.keys().cloned());
            }
            node.in_junctor || node.parent.is_none()
        });
    }

    fn rule(&mut self, rule: &Rule) {
        let Ok(program) = cel::parse(&rule.rule) else {
            return;
        };
        let (mut numbers, mut measures) = (Vec::new(), false);
        for expr in program.root.descendants() {
            match &expr.kind {
                Kind::Select { field, .. } => self.field(field),
                Kind::Literal(Literal::String(text)) => extend(&mut self.strings, [text.clone()]),
                Kind::Literal(Literal::Int(number)) => numbers.push(*number as f64),
                Kind::Literal(Literal::Uint(number)) => numbers.push(*number as f64),
                Kind::Literal(Literal::Double(number)) => numbers.push(*number),
                Kind::Call { function, args, .. } => {
                    measures |= function == "size";
                    match (function.as_str(), args.last().and_then(Expr::as_str)) {
                        (op::OPTIONAL_SELECT, Some(field)) => self.field(field),
                        ("matches", Some(text)) => extend(&mut self.patterns, [text.to_owned()]),
                        _ => {}
                    }
                }
                _ => {}
            }
        }
        if measures {
            extend(
                &mut self.sizes,
                numbers.iter().map(|&number| number as usize),
            );
        }
        extend(&mut self.numbers, numbers);
        self.all_fields |= program.uses_old_self && self.fields.is_empty();
    }

    fn field(&mut self, selected: &str) {
        self.fields
            .extend(cel_name::unescape(selected).map(String::from));
    }
}

/// A search can try only a limited number of hints, so further hints are dropped.
fn extend<T: PartialEq>(list: &mut Vec<T>, more: impl IntoIterator<Item = T>) {
    const KEPT: usize = 64;
    for item in more {
        if list.len() < KEPT && !list.contains(&item) {
            list.push(item);
        }
    }
}
