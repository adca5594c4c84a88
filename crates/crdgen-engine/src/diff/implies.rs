//! Proves that every value of one schema meets the keywords of another. `false` means unproven.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::mem::take;

use serde_json::{Value, json};

use crate::Target;
use crate::go::Format;
use crate::model::{Additional, Junctor, RESOURCE_FIELDS, Schema, Type, sorted};
use crate::sample::{Allowance, StringSearch, shortest};
use crate::validate::{cut, meets, takes_only_text};

/// A range of at most this many integers is tried one by one.
const FEW: f64 = 256.0;
/// A proof gets a fixed number of steps, and more steps for each node of the schema to prove. Without a
/// limit, nested branches would take exponential time.
const STEPS: usize = 20_000;
const STEPS_PER_NODE: usize = 1_000;
const STEPS_PER_STRING_SEARCH: usize = 100;
/// A search for a string first spends its own steps, and then the steps that all proofs about the
/// schema share.
const OWN_STRING_STEPS: usize = 4_000;
const SHARED_STRING_STEPS: usize = 8_000_000;

/// Schemas that all hold for the same value. The first schema gives the value's structure.
#[derive(Clone)]
struct Known<'s> {
    schemas: Vec<&'s Schema>,
    target: Target,
    steps_left: &'s Cell<usize>,
    string_steps_left: &'s Cell<usize>,
}

pub(super) struct Prover {
    target: Target,
    string_steps_left: Cell<usize>,
}

impl Prover {
    pub(super) fn new(target: Target) -> Self {
        Self {
            target,
            string_steps_left: Cell::new(SHARED_STRING_STEPS),
        }
    }

    /// The proof leaves out null, which the server checks by other means.
    pub(super) fn implies(&self, old: &Schema, test: &Schema) -> bool {
        let steps = Cell::new(STEPS + STEPS_PER_NODE * nodes(test));
        Known::of(old, self, &steps).implies(test)
    }

    /// A value that is likely to meet `old` and fail `test`.
    pub(super) fn counterexample(&self, old: &Schema, test: &Schema) -> Option<Value> {
        let steps = Cell::new(STEPS);
        let known = Known::of(old, self, &steps);
        match known.values() {
            Some(values) => values
                .into_iter()
                .find(|value| !meets(test, value, self.target)),
            None => known
                .string_outside(test.pattern.as_deref()?)
                .text()
                .map(Value::from),
        }
    }
}

fn nodes(schema: &Schema) -> usize {
    1 + schema
        .children()
        .map(|(_, child)| nodes(child))
        .sum::<usize>()
}

pub(super) fn same_set(a: &[Schema], b: &[Schema]) -> bool {
    let texts = |all: &[Schema]| {
        let mut texts: Vec<_> = all
            .iter()
            .map(|one| sorted(json!(one)).to_string())
            .collect();
        texts.sort_unstable();
        texts
    };
    a == b || a.len() == b.len() && texts(a) == texts(b)
}

impl<'s> Known<'s> {
    fn of(schema: &'s Schema, prover: &'s Prover, steps_left: &'s Cell<usize>) -> Self {
        Self {
            schemas: Vec::new(),
            target: prover.target,
            steps_left,
            string_steps_left: &prover.string_steps_left,
        }
        .and(schema)
    }

    fn nothing(&self) -> Self {
        Self {
            schemas: Vec::new(),
            ..*self
        }
    }

    fn affords(&self, steps: usize) -> bool {
        self.steps_left.update(|left| left.saturating_sub(steps));
        self.steps_left.get() > 0
    }

    fn and(mut self, schema: &'s Schema) -> Self {
        self.schemas.push(schema);
        let lone = [&schema.any_of, &schema.one_of]
            .into_iter()
            .filter(|branches| branches.len() == 1);
        schema
            .all_of
            .iter()
            .chain(lone.flatten())
            .fold(self, Self::and)
    }

    fn any(&self, holds: impl Fn(&'s Schema) -> bool) -> bool {
        self.schemas.iter().any(|schema| holds(schema))
    }

    fn may_be(&self, ty: Type) -> bool {
        self.schemas.iter().all(|schema| match schema.ty {
            _ if schema.int_or_string => matches!(ty, Type::Integer | Type::String),
            Some(own) => own == ty || (own, ty) == (Type::Number, Type::Integer),
            None => true,
        })
    }

    fn least(&self, get: fn(&Schema) -> Option<i64>) -> i64 {
        self.schemas
            .iter()
            .filter_map(|schema| get(schema))
            .max()
            .unwrap_or(0)
    }

    fn most(&self, get: fn(&Schema) -> Option<i64>) -> i64 {
        self.schemas
            .iter()
            .filter_map(|schema| get(schema))
            .min()
            .unwrap_or(i64::MAX)
    }

    /// Lists every value that the schemas allow, if there are only a few.
    fn values(&self) -> Option<Vec<Value>> {
        let listed = self
            .schemas
            .iter()
            .find(|schema| !schema.enum_values.is_empty());
        let (low, high) = (self.edge(whole_edge, 1.0).0, -self.edge(whole_edge, -1.0).0);
        let mut values = match listed {
            Some(schema) => schema.enum_values.clone(),
            None if self.any(|schema| schema.is(Type::Boolean)) => vec![true.into(), false.into()],
            None if self.any(|schema| schema.is(Type::Integer)) && high - low < FEW => {
                (low as i64..=high as i64).map(Value::from).collect()
            }
            None => return None,
        };
        values.retain(|value| {
            !value.is_null()
                && self
                    .schemas
                    .iter()
                    .all(|schema| meets(schema, value, self.target))
        });
        Some(values)
    }

    /// The tightest lower bound by `edge`; with `sign` -1, that of the negated values.
    fn edge(&self, edge: fn(&Schema, f64) -> Edge, sign: f64) -> Edge {
        let edges = self.schemas.iter().map(|schema| edge(schema, sign));
        edges.fold((f64::NEG_INFINITY, false), |a, b| if b > a { b } else { a })
    }

    fn implies(&self, test: &'s Schema) -> bool {
        if !self.affords(self.schemas.len()) {
            return false;
        }
        if let Some(values) = self.values() {
            self.affords(values.len());
            return values.iter().all(|value| meets(test, value, self.target));
        }
        let has_type = |ty| {
            Known {
                schemas: vec![test],
                ..*self
            }
            .may_be(ty)
                || !self.may_be(ty)
        };
        <Type as crate::model::Keyword>::ALL
            .iter()
            .all(|&ty| has_type(ty))
            && test.enum_values.is_empty()
            && (!takes_only_text(test, self.target) || self.is_only_text())
            && (!self.may_be(Type::Integer) || self.numbers(test))
            && (!self.may_be(Type::String) || self.strings(test))
            && (!self.may_be(Type::Array) || self.lists(test))
            && (!self.may_be(Type::Object) || self.objects(test))
            && self.junctors(test)
    }

    fn is_only_text(&self) -> bool {
        self.any(|schema| schema.is(Type::String) || takes_only_text(schema, self.target))
    }

    fn numbers(&self, test: &Schema) -> bool {
        let divides = |divisor: f64| {
            let is_multiple =
                |step: f64| step == divisor || divisor.fract() == 0.0 && step % divisor == 0.0;
            self.any(|schema| schema.multiple_of.is_some_and(is_multiple))
                || !self.may_be(Type::Number) && divisor == 1.0
        };
        let within = |edge| {
            [1.0, -1.0]
                .into_iter()
                .all(|sign| self.edge(edge, sign) >= edge(test, sign))
        };
        within(whole_edge)
            && (!self.may_be(Type::Number) || within(edge_of))
            && test.multiple_of.is_none_or(divides)
    }

    fn strings(&self, test: &Schema) -> bool {
        let (least, most) = (self.least(|s| s.min_length), self.most(|s| s.max_length));
        let none_between =
            |from: i64, to: i64| from > to || self.string(None, from, to) == StringSearch::Nothing;
        let enforced = |schema: &Schema| {
            schema
                .format
                .as_deref()
                .and_then(Format::named)
                .filter(|format| format.is_enforced(self.target) && *format != Format::Password)
        };
        test.min_length
            .is_none_or(|bound| none_between(least, bound.saturating_sub(1).min(most)))
            && test.max_length.is_none_or(|bound| {
                most <= bound
                    || self.any(|s| s.pattern.is_some())
                        && none_between(bound.saturating_add(1).max(least), most)
            })
            && enforced(test).is_none_or(|format| {
                self.any(|schema| enforced(schema).is_some_and(|own| narrows(own, format)))
            })
            && test.pattern.as_deref().is_none_or(|pattern| {
                self.any(|schema| schema.pattern == test.pattern)
                    || self.string_outside(pattern) == StringSearch::Nothing
            })
    }

    fn string_outside(&self, pattern: &str) -> StringSearch {
        self.string(
            Some(pattern),
            self.least(|s| s.min_length),
            self.most(|s| s.max_length),
        )
    }

    fn string(&self, avoiding: Option<&str>, least: i64, most: i64) -> StringSearch {
        const LONGEST: i64 = 1 << 20;
        let patterns: Vec<_> = self
            .schemas
            .iter()
            .filter_map(|schema| schema.pattern.as_deref())
            .collect();
        let size = |count: i64| {
            if count == i64::MAX {
                usize::MAX
            } else {
                usize::try_from(count).unwrap_or(0)
            }
        };
        if least > LONGEST || !self.affords(STEPS_PER_STRING_SEARCH) {
            return StringSearch::Unknown;
        }
        let shared = self.string_steps_left.get();
        let allowance = Allowance::of(OWN_STRING_STEPS + shared);
        let found = shortest(&patterns, avoiding, size(least)..=size(most), &allowance);
        self.string_steps_left.set(shared.min(allowance.left()));
        found
    }

    fn lists(&self, test: &'s Schema) -> bool {
        let items = || {
            self.schemas
                .iter()
                .filter_map(|schema| schema.items.as_deref())
                .fold(self.nothing(), Known::and)
        };
        self.least(|s| s.min_items) >= test.min_items.unwrap_or(0)
            && self.most(|s| s.max_items) <= test.max_items.unwrap_or(i64::MAX)
            && test
                .items
                .as_deref()
                .is_none_or(|test| self.most(|s| s.max_items) == 0 || items().implies_of_part(test))
    }

    fn objects(&self, test: &'s Schema) -> bool {
        let holds = |(name, test): (&String, &'s Schema)| {
            self.never_has(name) || self.field(name).implies_of_part(test)
        };
        (test.min_properties.or(test.max_properties).is_none() || self.counts_fields(test))
            && test.required.iter().all(|name| self.always_has(name))
            && test.properties.iter().all(holds)
    }

    fn counts_fields(&self, test: &Schema) -> bool {
        let count = |count: usize| i64::try_from(count).unwrap_or(i64::MAX);
        let declared = self
            .schemas
            .iter()
            .take(1)
            .flat_map(|schema| schema.properties.keys());
        let supplied = RESOURCE_FIELDS
            .into_iter()
            .filter(|name| self.is_supplied(name));
        let names: BTreeSet<_> = declared.map(String::as_str).chain(supplied).collect();
        let fields = || names.iter();
        let least = self
            .least(|s| s.min_properties)
            .max(count(fields().filter(|name| self.always_has(name)).count()));
        let most = self.most(|s| s.max_properties).min(if self.is_closed() {
            count(fields().count())
        } else {
            i64::MAX
        });
        least >= test.min_properties.unwrap_or(0) && most <= test.max_properties.unwrap_or(i64::MAX)
    }

    /// Unlike the value at the top, a part may be null.
    fn implies_of_part(&self, test: &'s Schema) -> bool {
        self.implies(test) && (!self.may_be_null() || test.enum_values.is_empty())
    }

    fn may_be_null(&self) -> bool {
        (self.schemas.first()).is_none_or(|schema| schema.nullable || schema.ty.is_none())
    }

    /// Whether the server keeps this field of a resource, whatever its schema says.
    fn is_supplied(&self, name: &str) -> bool {
        RESOURCE_FIELDS.contains(&name) && self.any(|schema| schema.embedded_resource)
    }

    fn field(&self, name: &str) -> Self {
        if name == "metadata" && self.is_supplied(name) {
            return self.nothing();
        }
        self.schemas
            .iter()
            .filter_map(|schema| schema.member(name))
            .fold(self.nothing(), Known::and)
    }

    fn is_closed(&self) -> bool {
        self.schemas.first().is_some_and(|schema| {
            schema.is(Type::Object)
                && !schema.preserve_unknown_fields
                && matches!(
                    schema.additional_properties,
                    None | Some(Additional::Allowed(false))
                )
        })
    }

    fn always_has(&self, name: &str) -> bool {
        self.any(|schema| {
            schema.index().requires(name)
                || schema
                    .properties
                    .get(name)
                    .is_some_and(|field| field.default.is_some())
        })
    }

    fn never_has(&self, name: &str) -> bool {
        self.is_closed()
            && !self.is_supplied(name)
            && !self.any(|schema| schema.properties.contains_key(name))
    }

    fn junctors(&self, test: &'s Schema) -> bool {
        let cases = || {
            self.schemas
                .iter()
                .flat_map(|schema| [&schema.any_of, &schema.one_of])
                .filter(|cases| cases.len() > 1)
        };
        let meets = |known: &Self, branch| known.schemas.contains(&branch) || known.implies(branch);
        let in_some = |known: &Self| {
            let mut branches = test.any_of.iter().take_while(|_| self.affords(1));
            branches.any(|branch| meets(known, branch))
        };
        // The usual edit keeps each branch in its place, and that is quick to see.
        let branch_by_branch = || {
            let cases = self.schemas.last().map_or(&[][..], |schema| &schema.any_of);
            (1..=test.any_of.len()).contains(&cases.len())
                && (cases.iter().zip(&test.any_of))
                    .all(|(case, branch)| meets(&self.clone().and(case), branch))
        };
        let in_one = |known: &Self| {
            let mut possible = test.one_of.iter().filter(|branch| !known.excludes(branch));
            possible.next().is_some_and(|branch| known.implies(branch)) && possible.next().is_none()
        };
        let in_every_case = |holds: &dyn Fn(&Self) -> bool| {
            holds(self)
                || cases().any(|cases| cases.iter().all(|case| holds(&self.clone().and(case))))
        };
        let possible = |branches: &[Schema]| {
            branches
                .iter()
                .filter(|branch| !self.excludes(branch))
                .map(|branch| self.simplified(branch.clone()))
                .collect::<Vec<_>>()
        };
        let has_same = |junctor| {
            self.any(|schema| {
                let (known, wanted) = (schema.branches(junctor), test.branches(junctor));
                !known.is_empty()
                    && self.affords(known.iter().chain(wanted).map(nodes).sum())
                    && same_set(&possible(known), &possible(wanted))
            })
        };
        let has_not = |not: &Schema| {
            self.any(|schema| {
                (schema.not.as_deref()).is_some_and(|known| {
                    known == not || self.simplified(known.clone()) == self.simplified(not.clone())
                })
            })
        };
        test.all_of
            .iter()
            .all(|branch| self.schemas.contains(&branch) || self.implies(branch))
            && (test.any_of.is_empty()
                || branch_by_branch()
                || in_every_case(&in_some)
                || has_same(Junctor::AnyOf))
            && (test.one_of.is_empty() || has_same(Junctor::OneOf) || in_every_case(&in_one))
            && test
                .not
                .as_deref()
                .is_none_or(|not| has_not(not) || self.excludes(not))
    }

    /// A branch that gives every known value the same verdict as `branch`, without the parts that
    /// concern no such value. A branch that only learns of a new field is then seen to be unchanged.
    fn simplified(&self, mut branch: Schema) -> Schema {
        for cases in [&mut branch.any_of, &mut branch.one_of] {
            let (impossible, possible): (Vec<_>, Vec<_>) =
                cases.drain(..).partition(|case| self.excludes(case));
            // An empty list would allow every value, where these cases allow none.
            *cases = if possible.is_empty() {
                impossible
            } else {
                Vec::from_iter(possible.into_iter().map(|case| self.simplified(case)))
            };
        }
        branch.all_of = (branch.all_of.into_iter())
            .map(|part| self.simplified(part))
            .filter(|part| *part != Schema::default())
            .collect();
        branch.not = (branch.not.filter(|not| !self.excludes(not)))
            .map(|not| Box::new(self.simplified(*not)));
        branch.properties.retain(|name, _| !self.never_has(name));
        // A branch that holds nothing but one part is the same as that part.
        let (all_of, any_of) = (take(&mut branch.all_of), take(&mut branch.any_of));
        if all_of.len() + any_of.len() == 1 && branch == Schema::default() {
            return all_of.into_iter().chain(any_of).next().unwrap_or(branch);
        }
        Schema {
            all_of,
            any_of,
            ..branch
        }
    }

    /// Proves that no value meets `branch`.
    fn excludes(&self, branch: &Schema) -> bool {
        if !self.affords(self.schemas.len()) {
            return false;
        }
        if let Some(values) = self.values() {
            self.affords(values.len());
            return !values.iter().any(|value| meets(branch, value, self.target));
        }
        let fails = |(name, test): (&String, &Schema)| {
            let field = self.field(name);
            self.always_has(name) && !field.may_be_null() && field.excludes(test)
        };
        self.any(|schema| schema.is(Type::Object))
            && (branch.required.iter().any(|name| self.never_has(name))
                || branch.properties.iter().any(fails))
            || !branch.any_of.is_empty() && branch.any_of.iter().all(|branch| self.excludes(branch))
    }
}

/// A lower bound, and whether it is exclusive.
type Edge = (f64, bool);

/// The least whole number that passes, once the server has cast the bound to int64.
fn whole_edge(schema: &Schema, sign: f64) -> Edge {
    match edge_of(schema, sign) {
        none @ (f64::NEG_INFINITY, _) => none,
        (bound, exclusive) => (
            cut(bound * sign) as f64 * sign + f64::from(exclusive),
            false,
        ),
    }
}

fn edge_of(schema: &Schema, sign: f64) -> Edge {
    let (bound, exclusive) = if sign > 0.0 {
        (schema.minimum, schema.exclusive_minimum)
    } else {
        (schema.maximum, schema.exclusive_maximum)
    };
    bound.map_or((f64::NEG_INFINITY, false), |bound| {
        (bound * sign, exclusive)
    })
}

fn narrows(own: Format, other: Format) -> bool {
    own == other
        || matches!(
            (own, other),
            (Format::Uuid3 | Format::Uuid4 | Format::Uuid5, Format::Uuid)
                | (Format::Isbn10 | Format::Isbn13, Format::Isbn)
        )
}
