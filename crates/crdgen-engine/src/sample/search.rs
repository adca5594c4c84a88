//! Edits a value until its cost is zero: by the best single edit while that helps, and by short
//! random walks where it does not.

use fastrand::Rng;
use serde_json::Value;

use super::build::{Builder, bytes};
use super::edits::Editor;
use super::{Hints, random, scalars, weight};
use crate::model::{Schema, Type};

/// How many small values one search may try. A large value counts as several.
const TRIES: usize = 900;
const BYTES_PER_TRY: usize = 2_000;
const LONGEST_WALK: usize = 6;

type Cost<'c> = &'c dyn Fn(&Value) -> usize;

impl<'s> Builder<'s> {
    /// A value whose cost is zero, or else the cheapest that was met.
    pub(super) fn search(
        &self,
        schema: &'s Schema,
        name: &str,
        start: Value,
        hints: &dyn Fn() -> Hints,
        cost: Cost,
    ) -> Result<Value, Value> {
        if !self.allowance.affords_check(schema, &start) {
            return Err(start);
        }
        let least = cost(&start);
        if least == 0 {
            return Ok(start);
        }
        let hints = hints();
        let mut search = EditSearch {
            builder: self,
            editor: Editor::new(self, &hints),
            schema,
            name,
            cost,
            tries: TRIES,
            best: start.clone(),
            least,
        };
        let mut rng = Rng::with_seed(0);
        let is_scalar = schema
            .ty
            .is_some_and(|ty| ty != Type::Object && ty != Type::Array);
        if is_scalar || schema.int_or_string {
            let random =
                (0..32).map(|_| random::value(schema, &mut rng, self.targets, &self.allowance));
            let null = schema.nullable.then_some(Value::Null);
            search.sweep(
                scalars(schema, name, &hints, self.targets, &self.allowance)
                    .chain(null)
                    .chain(random),
            );
        } else {
            search.descend();
            while !search.is_over() {
                let from = if rng.bool() {
                    start.clone()
                } else {
                    search.best.clone()
                };
                search.wander(from, &mut rng);
            }
        }
        if search.least == 0 {
            Ok(search.best)
        } else {
            Err(search.best)
        }
    }

    /// Lists `start` and every value that is one edit away from `start`.
    pub(super) fn neighbours(
        &self,
        schema: &'s Schema,
        name: &str,
        start: Value,
        hints: &Hints,
    ) -> Vec<Value> {
        let edits = Editor::new(self, hints).edits(schema, name, &start);
        let others: Vec<_> = edits
            .iter()
            .take(TRIES)
            .map(|edit| edit.apply(&start))
            .take_while(|value| self.allowance.affords(weight(value)))
            .collect();
        [start].into_iter().chain(others).collect()
    }
}

struct EditSearch<'b, 's> {
    builder: &'b Builder<'s>,
    editor: Editor<'b, 's>,
    schema: &'s Schema,
    name: &'b str,
    cost: Cost<'b>,
    tries: usize,
    best: Value,
    least: usize,
}

impl EditSearch<'_, '_> {
    fn is_over(&self) -> bool {
        self.least == 0
            || self.tries == 0
            || self.builder.fuel.get() == 0
            || self.builder.allowance.has_run_out()
    }

    /// Keeps `value` and returns true if it is the best value so far.
    fn consider(&mut self, value: &Value) -> bool {
        let price = 1 + bytes(value) / BYTES_PER_TRY;
        self.tries = self.tries.saturating_sub(price);
        self.builder.fuel.update(|fuel| fuel.saturating_sub(price));
        if !self.builder.allowance.affords_check(self.schema, value) {
            return false;
        }
        let cost = (self.cost)(value);
        let is_better = cost < self.least;
        if is_better {
            (self.best, self.least) = (value.clone(), cost);
        }
        is_better
    }

    fn sweep(&mut self, mut values: impl Iterator<Item = Value>) -> bool {
        let mut improved = false;
        while !self.is_over()
            && let Some(value) = values.next()
        {
            improved |= self.consider(&value);
        }
        improved
    }

    fn descend(&mut self) {
        while !self.is_over() {
            let from = self.best.clone();
            let edits = self.editor.edits(self.schema, self.name, &from);
            if !self.sweep(edits.iter().map(|edit| edit.apply(&from))) {
                return;
            }
        }
    }

    fn wander(&mut self, mut value: Value, rng: &mut Rng) {
        for _ in 0..2 + random::below(rng, LONGEST_WALK - 1) {
            let edits = self.editor.edits(self.schema, self.name, &value);
            // A place is chosen first, so that a place with many edits does not crowd out other places.
            let places: Vec<_> = (edits
                .chunk_by(|a, b| a.path == b.path && a.value.is_some() == b.value.is_some()))
            .collect();
            let Some(choices) = places.get(random::below(rng, places.len())) else {
                self.tries = 0;
                return;
            };
            // The first choices are the likeliest.
            let among = 1 + random::below(rng, choices.len());
            value = choices[random::below(rng, among)].apply(&value);
            if self.consider(&value) {
                self.descend();
                return self.shrink();
            }
        }
    }

    /// Drops what a walk added on its way but the result does not need.
    fn shrink(&mut self) {
        while self.least == 0 {
            let edits = self.editor.edits(self.schema, self.name, &self.best);
            let removals = edits.iter().filter(|edit| edit.value.is_none());
            let mut smaller = removals
                .map(|edit| edit.apply(&self.best))
                .take_while(|value| self.builder.allowance.affords_check(self.schema, value));
            match smaller.find(|value| (self.cost)(value) == 0) {
                Some(value) => self.best = value,
                None => return,
            }
        }
    }
}
