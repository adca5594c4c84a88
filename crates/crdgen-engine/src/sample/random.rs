//! Random values that lean towards a schema's edges. They follow its keywords, but not its
//! junctors or rules, so a caller checks them.

use fastrand::Rng;
use regex_syntax::hir::{Hir, HirKind};
use serde_json::{Map, Value, json};

use super::language::{contains, ranges};
use super::shape::{anything, count, member, takes_any_key};
use super::{Allowance, Hints, scalars};
use crate::Targets;
use crate::go::pattern;
use crate::model::{Schema, Type};
use crate::validate::meets;

/// How many nodes, and how many characters of a string, are made before only the least is added.
const ROOM: usize = 200;

pub(super) fn value(
    schema: &Schema,
    rng: &mut Rng,
    targets: Targets,
    allowance: &Allowance,
) -> Value {
    Random {
        rng,
        targets,
        allowance,
        made: 0,
    }
    .value(schema)
}

/// An index below `length`, the same whatever the size of `usize`.
pub(super) fn below(rng: &mut Rng, length: usize) -> usize {
    rng.u64(..length.max(1) as u64) as usize
}

struct Random<'r> {
    rng: &'r mut Rng,
    targets: Targets,
    allowance: &'r Allowance,
    made: usize,
}

impl Random<'_> {
    fn value(&mut self, schema: &Schema) -> Value {
        self.made += 1;
        if schema.nullable && self.below(6) == 0 {
            return Value::Null;
        }
        if let Some(case) = self.pick(schema.allowed_values()) {
            return case.clone();
        }
        let types: &[Type] = match &schema.ty {
            None if schema.int_or_string => &[Type::Integer, Type::String],
            None => &[
                Type::String,
                Type::Number,
                Type::Boolean,
                Type::Object,
                Type::Array,
            ],
            ty => ty.as_slice(),
        };
        let value = match self.pick(types) {
            Some(Type::Object) => return self.object(schema),
            Some(Type::Array) => {
                let items = schema.items.as_deref().unwrap_or(anything());
                let size = self.size(schema.min_items, schema.max_items);
                return (0..size).map(|_| self.value(items)).collect();
            }
            Some(Type::String) => self.string(schema).into(),
            Some(Type::Boolean) => self.rng.bool().into(),
            _ => {
                let from = schema.minimum.or(schema.maximum.map(|most| most - 99.0));
                json!((from.unwrap_or(0.0) as i64).saturating_add(self.rng.i64(0..100)))
            }
        };
        if self.below(4) > 0 && meets(schema, &value, self.targets) {
            return value;
        }
        let (hints, nth) = (Hints::of(schema), self.below(24));
        scalars(schema, "", &hints, self.targets, self.allowance)
            .take(nth + 1)
            .last()
            .unwrap_or(value)
    }

    fn object(&mut self, schema: &Schema) -> Value {
        let mut members = Map::new();
        for name in schema.required.iter().chain(schema.properties.keys()) {
            let is_wanted = schema.index().requires(name) || self.made < ROOM && self.rng.bool();
            if is_wanted && !members.contains_key(name) {
                members.insert(name.clone(), self.value(member(schema, name)));
            }
        }
        if takes_any_key(schema) {
            for n in members.len()..self.size(schema.min_properties, schema.max_properties) {
                let key = ["a", "b", "c"]
                    .get(n)
                    .map_or(format!("key{n}"), |&key| key.into());
                let value = self.value(member(schema, &key));
                members.insert(key, value);
            }
        }
        if schema.embedded_resource {
            members.remove("metadata");
            members.insert("apiVersion".into(), "example.com/v1".into());
            members.insert("kind".into(), "Example".into());
        }
        Value::Object(members)
    }

    fn size(&mut self, least: Option<i64>, most: Option<i64>) -> usize {
        if self.made > ROOM * 10 {
            return 0;
        }
        let extra = if self.made < ROOM { self.below(3) } else { 0 };
        (count(least) + extra)
            .min(count(most.or(Some(i64::MAX))))
            .min(ROOM)
    }

    fn string(&mut self, schema: &Schema) -> String {
        let mut text = String::new();
        match schema.pattern.as_deref().map(pattern::hir) {
            Some(Ok(hir)) => self.spell(&hir, &mut text),
            _ => {
                let length = count(schema.min_length) + self.below(8);
                let length = length.min(count(schema.max_length.or(Some(i64::MAX))));
                text.extend((0..length).map(|_| char::from(self.rng.u8(b'a'..=b'z'))));
            }
        }
        text
    }

    fn spell(&mut self, hir: &Hir, text: &mut String) {
        match hir.kind() {
            _ if text.len() > ROOM * 10 => {}
            HirKind::Literal(literal) => *text += &String::from_utf8_lossy(&literal.0),
            HirKind::Class(class) => {
                let ranges = ranges(class);
                let plain: Vec<_> = ('!'..='~').filter(|&c| contains(&ranges, c)).collect();
                text.extend(self.pick(&plain).or(ranges.first().map(|(start, _)| start)));
            }
            HirKind::Repetition(repeat) => {
                let extra = if text.len() < ROOM {
                    self.rng.u32(..4)
                } else {
                    0
                };
                for _ in 0..(repeat.min + extra).min(repeat.max.unwrap_or(u32::MAX)) {
                    self.spell(&repeat.sub, text);
                }
            }
            HirKind::Alternation(choices) => {
                if let Some(choice) = self.pick(choices) {
                    self.spell(choice, text);
                }
            }
            kind => kind.subs().iter().for_each(|sub| self.spell(sub, text)),
        }
    }

    fn below(&mut self, length: usize) -> usize {
        below(self.rng, length)
    }

    fn pick<'c, T>(&mut self, choices: &'c [T]) -> Option<&'c T> {
        choices.get(self.below(choices.len()))
    }
}
