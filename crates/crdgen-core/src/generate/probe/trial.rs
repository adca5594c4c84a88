//! One trip of the probe's object through the type.

use std::cell::{OnceCell, RefCell};

use crdgen_engine::model::{Schema, Step};
use serde_json::Value;

use super::answer::{Answer, Output, Refusal, Stage};
use super::log::{Asked, Log};
use super::place::{Place, replace, value_at};
use super::prober::{NodeKey, Prober};
use super::reader::Reader;
use super::rust_type::RustType;
use crate::generate::panics;

/// The rough size of one value in JSON text, by which written text is charged to the budget.
const BYTES_PER_VALUE: usize = 16;

impl Prober<'_> {
    /// Puts the object through serde as it is now, and gives the answer for `place`.
    pub(super) fn ask(&mut self, place: &Place) -> Answer {
        self.ask_noting(place, Log::default())
    }

    /// As [`Prober::ask`], and learns the Rust types at `place` and of its parts.
    pub(super) fn trace(&mut self, place: &Place) -> Answer {
        self.ask_noting(
            place,
            Log {
                asked: Some(Vec::new()),
                ..Log::default()
            },
        )
    }

    /// Tries `value` at `place`, or nothing there, and leaves the object as it was.
    pub(super) fn try_value(&mut self, place: &Place, value: Option<&Value>) -> Answer {
        self.with_value(place, value, |prober| prober.ask(place))
    }

    pub(super) fn with_value<T>(
        &mut self,
        place: &Place,
        value: Option<&Value>,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let old = self.put(place, value.cloned());
        let result = work(self);
        self.put(place, old);
        result
    }

    pub(super) fn put(&mut self, place: &Place, value: Option<Value>) -> Option<Value> {
        replace(&mut self.object, &place.in_object, value)
    }

    pub(super) fn current(&self, place: &Place) -> Value {
        value_at(&self.object, &place.in_object)
            .cloned()
            .unwrap_or_default()
    }

    pub(super) fn asked(&self, place: &Place) -> Asked {
        let key = key(place.schema, place.in_object.steps().last());
        self.asked.get(&key).copied().unwrap_or_default()
    }

    /// The field from which serde reads the variant, if `place` holds a tagged enum and its schema
    /// has no branches to say so. serde's derive reads a tag as a type that it calls `__Field`.
    pub(super) fn flat_tag<'s>(&self, place: &Place<'s>) -> Option<Place<'s>> {
        let is_tag = |field: &Place| {
            (self.asked(field).type_name).is_some_and(|name| name.ends_with("::__Field"))
        };
        if place.has_branches()
            || self
                .asked(place)
                .fields
                .is_some_and(|fields| fields.len() > 2)
        {
            return None;
        }
        let names = place.schema.properties.keys();
        names.filter_map(|name| place.field(name)).find(is_tag)
    }

    pub(super) fn rust_type(&self, place: &Place) -> RustType {
        RustType::new(self.asked(place).type_name)
    }

    pub(super) fn ask_noting(&mut self, place: &Place, log: Log) -> Answer {
        if self.budget == 0 {
            return Answer::Blocked;
        }
        let log = RefCell::new(Log {
            focus: place.in_object.clone(),
            ..log
        });
        let reader = Reader {
            value: &self.object,
            log: &log,
        };
        let result = panics::catch(|| (self.round_trip)(reader));
        let Log { at, asked, .. } = log.into_inner();
        for (step, asked) in asked.into_iter().flatten() {
            let key = match &step {
                Some(step) => place.schema.child(step).map(|child| key(child, Some(step))),
                None => Some(key(place.schema, place.in_object.steps().last())),
            };
            if let Some(key) = key {
                self.asked.entry(key).or_default().update(asked);
            }
        }
        let values = match &result {
            Ok(Ok(Ok(text))) => text.len() / BYTES_PER_VALUE,
            _ => size(&self.object),
        };
        self.budget = self.budget.saturating_sub(values);
        let (stage, message) = match result {
            Ok(Ok(Ok(text))) => {
                let parsed = OnceCell::new();
                return Answer::Written(Output { text, parsed });
            }
            Ok(Ok(Err(error))) => (Stage::Writing, error.to_string()),
            Ok(Err(error)) => (Stage::Reading, error.to_string()),
            Err(message) => (Stage::Panic, message),
        };
        let refusal = Refusal { at, message, stage };
        let is_inside = refusal.at.starts_with(&place.in_object);
        let is_around =
            place.in_object.starts_with(&refusal.at) && !self.standing.contains(&refusal);
        if is_inside || is_around {
            Answer::Refused(refusal)
        } else {
            Answer::Blocked
        }
    }
}

fn key(schema: &Schema, step: Option<&Step>) -> NodeKey {
    match step {
        Some(Step::Index(index)) => (schema, *index),
        _ => (schema, 0),
    }
}

fn size(value: &Value) -> usize {
    1 + match value {
        Value::Array(items) => items.iter().map(size).sum(),
        Value::Object(members) => members.values().map(size).sum(),
        _ => 0,
    }
}
