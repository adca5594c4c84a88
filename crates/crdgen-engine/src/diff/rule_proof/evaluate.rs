//! Evaluates a rule in one case of a proof.

use std::hash::{DefaultHasher, Hash, Hasher};

use serde_json::Value;

use super::cases::{Answers, Question};
use super::field::{Field, Presence};
use crate::cel::ast::{Comprehension, Expr, Kind, Literal, op};
use crate::model::{Type, cel_name, same_value};

/// How many nodes one proof may evaluate, over all its cases.
const STEPS: usize = 200_000;
/// How many loops over unknown lists may be nested. Nothing is proven about a deeper loop.
const LOOP_DEPTH: usize = 8;

#[derive(Clone, PartialEq, Hash)]
pub(super) enum Val<'a> {
    Scalar(Value),
    /// Holds neither `Error` nor `Unknown`, and nor does an optional.
    List(Vec<Val<'a>>),
    Optional(Option<Box<Val<'a>>>),
    Field(Field<'a>),
    Error,
    /// Any value, or an error. The hash says how it was computed, so equal hashes are equal values.
    Unknown(u64),
}

pub(super) type Scope<'a> = Vec<(&'a str, Val<'a>)>;

/// An `all` that is true or an `exists` that is false, which says something of each element.
#[derive(Clone)]
struct Invariant<'a> {
    range: Field<'a>,
    each: &'a Comprehension,
    init: Val<'a>,
    scope: Scope<'a>,
}

#[derive(Default)]
pub(super) struct RuleProver<'a> {
    answers: Answers,
    invariants: Vec<Invariant<'a>>,
    /// The loops over unknown lists that are under way.
    loops: Vec<&'a Comprehension>,
    steps: usize,
}

fn unknown<'a>(how: impl Hash) -> Val<'a> {
    let mut hasher = DefaultHasher::new();
    how.hash(&mut hasher);
    Val::Unknown(hasher.finish())
}

fn scalar<'a>(value: impl Into<Value>) -> Val<'a> {
    Val::Scalar(value.into())
}

impl<'a> RuleProver<'a> {
    /// Whether `test` holds however the questions that are still open are answered.
    pub(super) fn in_every_case(&mut self, test: &mut dyn FnMut(&mut Self) -> bool) -> bool {
        let (answers, invariants) = (self.answers.len(), self.invariants.len());
        loop {
            let holds = test(self) && self.steps < STEPS;
            self.invariants.truncate(invariants);
            if !holds || !self.answers.next_case(answers) {
                self.answers.truncate(answers);
                return holds;
            }
        }
    }

    /// Returns `None` if the expression fails with an error.
    pub(super) fn truth(&mut self, expr: &'a Expr, scope: &Scope<'a>) -> Option<bool> {
        let value = self.eval(expr, scope);
        self.decide(&value)
    }

    pub(super) fn read(&mut self, field: Field<'a>) -> Val<'a> {
        let question = Question::IsReadable(field.path.clone());
        if !field.may_be_unreadable() || self.answers.ask(question) {
            Val::Field(field)
        } else {
            Val::Error
        }
    }

    fn decide(&mut self, value: &Val<'a>) -> Option<bool> {
        match value {
            Val::Scalar(value) => value.as_bool(),
            Val::Field(field) if field.is(Type::Boolean) => Some(self.holds(field, &true.into())),
            Val::Unknown(hash) => (!self.answers.ask(Question::Fails(*hash)))
                .then(|| self.answers.ask(Question::Holds(*hash))),
            Val::Error => None,
            other => self.decide(&unknown(other)),
        }
    }

    fn eval(&mut self, expr: &'a Expr, scope: &Scope<'a>) -> Val<'a> {
        self.steps += 1;
        match &expr.kind {
            _ if self.steps >= STEPS => Val::Error,
            Kind::Literal(Literal::Bool(value)) => scalar(*value),
            Kind::Literal(Literal::Int(value)) => scalar(*value),
            Kind::Literal(Literal::String(value)) => scalar(value.as_str()),
            Kind::Ident(name) => variable(name, scope).map_or_else(|| unknown(name), Val::clone),
            Kind::Select {
                operand,
                field,
                test,
            } => {
                let owner = self.eval(operand, scope);
                self.select(owner, field, *test)
            }
            Kind::List(items) if items.iter().all(|item| !item.optional) => {
                let items: Vec<_> = (items.iter())
                    .map(|item| self.eval(&item.value, scope))
                    .collect();
                undecided("list", &items).unwrap_or(Val::List(items))
            }
            Kind::Call { function, .. } => self.call(function, &expr.children(), scope),
            Kind::Comprehension(each) => self.comprehension(expr, each, scope),
            _ => as_written(expr, scope),
        }
    }

    fn call(&mut self, function: &str, operands: &[&'a Expr], scope: &Scope<'a>) -> Val<'a> {
        let outcome = |truth: Option<bool>| truth.map_or(Val::Error, scalar);
        match (function, operands) {
            (op::NOT, [inner]) => outcome(self.truth(inner, scope).map(|truth| !truth)),
            (op::NOT_STRICTLY_FALSE, [inner]) => scalar(self.truth(inner, scope) != Some(false)),
            // An operand that decides the result hides an error in the other operand.
            (op::AND | op::OR, [left, right]) => {
                let decisive = Some(function == op::OR);
                outcome(match self.truth(left, scope) {
                    left if left == decisive => left,
                    left => match self.truth(right, scope) {
                        right if right == decisive => right,
                        right => left.and(right),
                    },
                })
            }
            (op::CONDITIONAL, [condition, then, otherwise]) => match self.truth(condition, scope) {
                Some(true) => self.eval(then, scope),
                Some(false) => self.eval(otherwise, scope),
                None => Val::Error,
            },
            ("orValue" | "or", [optional, fallback]) => match self.eval(optional, scope) {
                Val::Optional(Some(held)) if function == "orValue" => *held,
                settled @ (Val::Optional(Some(_)) | Val::Error) => settled,
                Val::Optional(None) => self.eval(fallback, scope),
                other => unknown((function, other, self.eval(fallback, scope))),
            },
            _ => {
                let values: Vec<_> = (operands.iter())
                    .map(|operand| self.eval(operand, scope))
                    .collect();
                undecided(function, &values)
                    .or_else(|| self.apply(function, &values))
                    .unwrap_or_else(|| unknown((function, values)))
            }
        }
    }

    /// The result of a function on values that are there, if it can be told.
    fn apply(&mut self, function: &str, values: &[Val<'a>]) -> Option<Val<'a>> {
        Some(match (function, values) {
            (op::EQUAL, [a, b]) => scalar(self.equals(a, b)?),
            (op::NOT_EQUAL, [a, b]) => scalar(!self.equals(a, b)?),
            (op::IN, [value, Val::List(items)]) => {
                let equal = items.iter().map(|item| self.equals(value, item));
                scalar(equal.collect::<Option<Vec<_>>>()?.contains(&true))
            }
            (op::ADD, [Val::List(a), Val::List(b)]) => Val::List([&a[..], b].concat()),
            ("size", [Val::List(items)]) => scalar(items.len()),
            ("hasValue", [Val::Optional(held)]) => scalar(held.is_some()),
            ("value", [Val::Optional(held)]) => held.as_deref().cloned().unwrap_or(Val::Error),
            (op::OPTIONAL_SELECT, [owner, Val::Scalar(Value::String(name))]) => {
                self.select_optional(owner, name)?
            }
            (_, [Val::Scalar(a), Val::Scalar(b)]) => {
                let (a, b) = (a.as_i64()?, b.as_i64()?);
                match function {
                    op::ADD => scalar(a.checked_add(b)?),
                    op::LESS => scalar(a < b),
                    op::LESS_EQUAL => scalar(a <= b),
                    op::GREATER => scalar(a > b),
                    op::GREATER_EQUAL => scalar(a >= b),
                    _ => return None,
                }
            }
            _ => return None,
        })
    }

    fn equals(&mut self, a: &Val<'a>, b: &Val<'a>) -> Option<bool> {
        match (a, b) {
            (Val::Scalar(a), Val::Scalar(b)) => Some(a == b),
            (Val::Field(field), Val::Scalar(value)) | (Val::Scalar(value), Val::Field(field)) => {
                field.is_plain().then(|| self.holds(field, value))
            }
            _ => None,
        }
    }

    fn holds(&mut self, field: &Field, value: &Value) -> bool {
        let question = |value: &Value| Question::Equals(field.path.clone(), value.clone());
        if let Some(known) = self.answers.value_at(&field.path) {
            return known == value;
        }
        let allowed = field.allowed_values();
        let (same, others): (Vec<_>, Vec<_>) =
            allowed.iter().partition(|case| same_value(case, value));
        let is_ruled_out = |case: &&Value| self.answers.given(&question(case)) == Some(false);
        match (allowed, &same[..]) {
            ([_, ..], []) => false,
            ([_, ..], _) if others.iter().all(is_ruled_out) => true,
            _ => self.answers.ask(question(value)),
        }
    }

    fn select(&mut self, owner: Val<'a>, name: &str, is_test: bool) -> Val<'a> {
        let known = match &owner {
            Val::Error => Some(Val::Error),
            Val::Optional(_) if !is_test => self.select_optional(&owner, name),
            Val::Field(field) if is_test => {
                self.find(field, name).map(|found| scalar(found.is_some()))
            }
            Val::Field(field) => (self.find(field, name))
                .map(|found| found.map_or(Val::Error, |found| self.open(found))),
            _ => None,
        };
        known.unwrap_or_else(|| unknown((owner, name, is_test)))
    }

    fn select_optional(&mut self, owner: &Val<'a>, name: &str) -> Option<Val<'a>> {
        match owner {
            Val::Optional(None) => Some(Val::Optional(None)),
            Val::Optional(Some(held)) => self.select_optional(held, name),
            Val::Field(field) => match self.find(field, name)?.map(|found| self.open(found)) {
                Some(Val::Error | Val::Unknown(_)) => None,
                held => Some(Val::Optional(held.map(Box::new))),
            },
            _ => None,
        }
    }

    /// The member, still unread, or that it is absent. `None` if that cannot be told.
    fn find(&mut self, owner: &Field<'a>, name: &str) -> Option<Option<Val<'a>>> {
        Some(match owner.member(&cel_name::unescape(name)?) {
            Presence::Unknown => return None,
            Presence::Never => None,
            Presence::Always(field) => Some(Val::Field(field)),
            Presence::Maybe(field) => {
                let question = Question::IsPresent(field.path.clone());
                self.answers.ask(question).then_some(Val::Field(field))
            }
            Presence::Defaulted(schema) => Some(match (schema.ty, &schema.default) {
                (Some(Type::String), Some(text @ Value::String(_))) if schema.format.is_none() => {
                    scalar(text.clone())
                }
                (Some(Type::Boolean), Some(Value::Bool(flag))) => scalar(*flag),
                (Some(Type::Integer), Some(number)) if number.is_i64() => scalar(number.clone()),
                _ => unknown((owner, name)),
            }),
        })
    }

    fn open(&mut self, found: Val<'a>) -> Val<'a> {
        match found {
            Val::Field(field) => self.read(field),
            other => other,
        }
    }

    fn comprehension(
        &mut self,
        expr: &'a Expr,
        each: &'a Comprehension,
        scope: &Scope<'a>,
    ) -> Val<'a> {
        let (range, init) = (self.eval(&each.range, scope), self.eval(&each.init, scope));
        let with = |total: Val<'a>| [&scope[..], &[(each.accumulator.as_str(), total)]].concat();
        let total = match range {
            Val::Error => return Val::Error,
            Val::List(items) if each.second.is_none() => {
                let mut total = init;
                for item in items {
                    let mut inner = with(total.clone());
                    if self.truth(&each.condition, &inner) == Some(false) {
                        break;
                    }
                    inner.push((&each.variable, item));
                    total = self.eval(&each.step, &inner);
                }
                total
            }
            Val::Field(range) => {
                let claim = Invariant {
                    range,
                    each,
                    init: init.clone(),
                    scope: with(init.clone()),
                };
                if !self.follows(&claim) {
                    return self.suppose(claim, as_written(expr, scope));
                }
                init
            }
            _ => return as_written(expr, scope),
        };
        self.eval(&each.result, &with(total))
    }

    /// Whether no element changes the accumulator, given what is known of each element.
    fn follows(&mut self, claim: &Invariant<'a>) -> bool {
        // In `self.all(a, self.all(b, ..))` the inner loop would consult the outer one for ever.
        let is_under_way = |each| self.loops.iter().any(|&other| std::ptr::eq(other, each));
        let known: Vec<_> = (self.invariants.iter())
            .filter(|known| known.range == claim.range && !is_under_way(known.each))
            .cloned()
            .collect();
        let id = self.loops.len() + 1;
        id <= LOOP_DEPTH
            && self.in_every_case(&mut |prover| {
                !known.iter().all(|known| prover.keeps(known, id)) || prover.keeps(claim, id)
            })
    }

    fn keeps(&mut self, invariant: &Invariant<'a>, id: usize) -> bool {
        let Invariant { range, each, .. } = invariant;
        let element = match range.element(id) {
            Some(element) => self.read(element),
            None => unknown((range, id)),
        };
        let key = unknown((range, id, "key"));
        let mut scope = invariant.scope.clone();
        match &each.second {
            Some(second) => scope.extend([(each.variable.as_str(), key), (second, element)]),
            None if range.is(Type::Array) => scope.push((&each.variable, element)),
            None => scope.push((&each.variable, key)),
        }
        self.loops.push(each);
        let total = self.eval(&each.step, &scope);
        self.loops.pop();
        total == invariant.init
    }

    /// Gives an `all` or an `exists` its outcome in this case, and notes what follows from that.
    fn suppose(&mut self, claim: Invariant<'a>, result: Val<'a>) -> Val<'a> {
        let Val::Scalar(Value::Bool(init)) = claim.init else {
            return result;
        };
        let outcome = self.decide(&result);
        if outcome == Some(init) {
            self.invariants.push(claim);
        }
        outcome.map_or(Val::Error, scalar)
    }
}

fn variable<'s, 'a>(name: &str, scope: &'s Scope<'a>) -> Option<&'s Val<'a>> {
    let found = scope.iter().rfind(|(bound, _)| *bound == name);
    found.map(|(_, value)| value)
}

/// If an operand has no value, this is the result of a function that needs all of its operands.
fn undecided<'a>(function: &str, values: &[Val<'a>]) -> Option<Val<'a>> {
    if values.contains(&Val::Error) {
        return Some(Val::Error);
    }
    let is_unknown = |value: &Val| matches!(value, Val::Unknown(_));
    (values.iter().any(is_unknown)).then(|| unknown((function, values)))
}

/// An unknown that is equal only to the same expression on the same variables.
fn as_written<'a>(expr: &Expr, scope: &Scope<'a>) -> Val<'a> {
    let nodes = expr.descendants().map(|node| {
        let value = match &node.kind {
            Kind::Ident(name) => variable(name, scope),
            _ => None,
        };
        (node.label(), node.children().len(), value)
    });
    unknown(nodes.collect::<Vec<_>>())
}
