//! How much work a search may do. It is counted in steps, not in time, so that every machine
//! gives the same answer. A step is about one check of one scalar.

use std::cell::Cell;

use serde_json::Value;

use super::shape::{anything, member};
use crate::model::Schema;

const STEPS_PER_OBJECT: usize = 6;
const STEPS_PER_RULE: usize = 10;
const STEPS_PER_PATTERN: usize = 10;
const STEPS_PER_FINDING: usize = 10;
const STEPS_PER_FILLED_VALUE: usize = 6;
const BYTES_PER_STEP: usize = 64;

/// The steps that a search may still take.
pub struct Allowance {
    limit: usize,
    spent: Cell<usize>,
    has_run_out: Cell<bool>,
}

impl Allowance {
    /// Makes an allowance that never runs out.
    pub fn unlimited() -> Self {
        Self::of(usize::MAX)
    }

    pub(crate) fn of(limit: usize) -> Self {
        Self {
            limit,
            spent: Cell::new(0),
            has_run_out: Cell::new(false),
        }
    }

    /// Pays for work ahead, unless it is more than is left. Then all later work is refused too.
    pub(crate) fn affords(&self, steps: usize) -> bool {
        if self.spent().saturating_add(steps) > self.limit {
            self.has_run_out.set(true);
        }
        if !self.has_run_out() {
            self.spent.set(self.spent().saturating_add(steps));
        }
        !self.has_run_out()
    }

    /// Pays for validating `value`.
    pub(crate) fn affords_check(&self, schema: &Schema, value: &Value) -> bool {
        self.affords_checks(&[schema], value)
    }

    /// Pays for validating `value` against each of these, at the price of the most costly.
    pub(crate) fn affords_checks(&self, schemas: &[&Schema], value: &Value) -> bool {
        let steps = schemas.iter().map(|schema| steps_to_check(schema, value));
        !self.has_run_out() && self.affords(steps.max().unwrap_or(0))
    }

    pub(crate) fn affords_copy(&self, schema: &Schema) -> bool {
        self.affords(STEPS_PER_OBJECT + schema.rules.len() + schema.enum_values.len())
            && schema.children().all(|(_, child)| self.affords_copy(child))
    }

    pub(crate) fn left(&self) -> usize {
        if self.has_run_out() {
            0
        } else {
            self.limit - self.spent()
        }
    }

    pub(crate) fn spent(&self) -> usize {
        self.spent.get()
    }

    pub(crate) fn has_run_out(&self) -> bool {
        self.has_run_out.get()
    }
}

/// The steps that it takes to build or copy `value`, which also measure its memory.
pub(crate) fn weight(value: &Value) -> usize {
    steps_to_check(anything(), value)
}

fn steps_to_check(schema: &Schema, value: &Value) -> usize {
    let inside = match value {
        Value::String(text) => text.len() / BYTES_PER_STEP,
        Value::Array(items) => {
            let schema = schema.items.as_deref().unwrap_or(anything());
            items.iter().map(|item| steps_to_check(schema, item)).sum()
        }
        Value::Object(members) => {
            let each = |(name, value): (&String, _)| steps_to_check(member(schema, name), value);
            // What an object leaves out costs too: an error if it is required, or a default.
            let missing = schema.required.len().saturating_sub(members.len());
            STEPS_PER_OBJECT
                + members.iter().map(each).sum::<usize>()
                + missing * STEPS_PER_FINDING
                + schema.index().filled_values() * STEPS_PER_FILLED_VALUE
        }
        _ => 0,
    };
    let branches = schema
        .all_branches()
        .map(|branch| steps_to_check(branch, value));
    1 + inside
        + branches.sum::<usize>()
        + schema.required.len()
        + schema.rules.len() * STEPS_PER_RULE
        + usize::from(schema.pattern.is_some()) * STEPS_PER_PATTERN
}
