//! What a macro costs, and how large its result is.

use super::path::Step;
use super::size::Size;
use super::{Estimator, LIST_LITERAL, Value, sum};
use crate::cel::ast::{ACCUMULATOR, Comprehension, Kind};
use crate::cel::types::{Generic, Ty};
use crate::server_version::Feature;

impl<'p> Estimator<'p, '_> {
    /// Declares the accumulator, and gives the cost of its first value.
    fn declare_accumulator(&mut self, each: &'p Comprehension) -> u64 {
        let init = self.sized(&each.init);
        self.variables.push((
            &each.accumulator,
            Value {
                size: None,
                bound_size: init.size,
                ..init
            },
        ));
        init.cost
    }

    /// What `optMap` and `sortBy` expand to: a loop that never runs, to give a value a name.
    pub(super) fn binding(&mut self, each: &'p Comprehension) -> Value {
        let init = self.declare_accumulator(each);
        let mut result = self.value(&each.result);
        self.variables.pop();
        let cost = sum([LIST_LITERAL, init, result.cost]);
        if let Kind::Ident(name) = &each.result.kind
            && !self.is_rewritten()
        {
            // The server looks up the result's size after the variable has gone out of scope, so
            // the variable's size is lost.
            result = self.local(name).unwrap_or(Value {
                path: result.path,
                ..Value::default()
            });
        }
        Value {
            cost,
            size: self.size(&each.result, result),
            elements: result.elements,
            ..Value::default()
        }
    }

    pub(super) fn comprehension(&mut self, each: &'p Comprehension) -> Value {
        let mut range = self.value(&each.range);
        let count_before_body = self.size(&each.range, range);
        let outer = self.variables.len();
        let init = self.declare_accumulator(each);
        let is_list = range
            .elements
            .map_or(self.checked.ty(&each.range).is(Generic::List), |c| {
                c.is_list
            });
        let key = (
            if is_list { Step::Index } else { Step::Key },
            range.elements.map(|c| c.keys),
        );
        let element = (Step::Element, range.elements.map(|c| c.values));
        let first = if is_list && each.second.is_none() {
            element
        } else {
            key
        };
        let names = std::iter::once(&each.variable).chain(&each.second);
        for (name, (step, bound_size)) in names.zip([first, element]) {
            let path = self.paths.extend(range.path, step);
            self.variables.push((
                name,
                Value {
                    path,
                    bound_size,
                    ..Value::default()
                },
            ));
        }
        let condition = self.value(&each.condition);
        let step = self.value(&each.step);
        self.variables.truncate(outer + 1);
        let result = self.value(&each.result);
        self.variables.truncate(outer);

        if self.size(&each.range, range) != count_before_body && self.is_rewritten() {
            range.size = count_before_body;
        }
        let (count, rounds) = self.rounds(each, range, sum([condition.cost, step.cost]));
        let count = count.unwrap_or(Size::UNKNOWN);
        let collects = !matches!(each.init.kind, Kind::Literal(_));
        Value {
            cost: sum([range.cost, init, rounds, result.cost]),
            size: Some(if collects { count } else { Size::exactly(1) }),
            elements: if collects { step.elements } else { None },
            ..Value::default()
        }
    }

    /// Estimates a comprehension for an older server, which tracks each variable's schema path but
    /// not its size.
    pub(super) fn untracked_comprehension(&mut self, each: &'p Comprehension) -> Value {
        let range = self.value(&each.range);
        let init = self.value(&each.init);
        let step = match self.checked.ty(&each.range) {
            Ty::Generic(Generic::List, _) => Some(Step::Element),
            Ty::Generic(Generic::Map, _) => Some(Step::Key),
            _ => None,
        };
        let variable = step.map(|_| Value {
            path: range.path,
            step,
            ..Value::default()
        });
        let outer = self.variables.len();
        self.variables.push((ACCUMULATOR, Value::default()));
        self.variables
            .push((&each.variable, variable.unwrap_or_default()));
        let round = sum([&each.condition, &each.step].map(|part| self.value(part).cost));
        self.variables.truncate(outer + 1);
        let result = self.value(&each.result);
        self.variables.truncate(outer);

        let (count, rounds) = self.rounds(each, range, round);
        let size = count.unwrap_or(Size::UNKNOWN);
        Value {
            cost: sum([range.cost, init.cost, rounds, result.cost]),
            size: self.target.has(Feature::SizedMacros).then_some(size),
            ..Value::default()
        }
    }

    /// The size of the range, and the cost of all rounds over it.
    fn rounds(&mut self, each: &Comprehension, range: Value, round: u64) -> (Option<Size>, u64) {
        let count = self.size(&each.range, range);
        let cost = count.unwrap_or(Size::UNKNOWN).max.saturating_mul(round);
        self.note_unknown_size(cost, &each.range, count);
        (count, cost)
    }
}
