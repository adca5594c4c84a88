//! The server's estimate of the most that one evaluation can cost.

mod bounds;
mod loops;
mod path;
mod price;
mod size;

use std::ops::Range;

use super::ast::{Element, Expr, Kind, Literal};
use super::types::{Generic, Ty};
use super::{Checked, View};
use crate::Target;
use crate::server_version::Feature;
pub(crate) use bounds::{Bound, Bounds};
use path::{Path, PathEnd, Paths, Step};
pub(super) use price::Price;
use size::{ElementSizes, Size};

const LIST_LITERAL: u64 = 10;
const MAP_LITERAL: u64 = 30;

/// A size or a cost above this can only come from a value whose size the server does not know.
const BOUNDLESS: u64 = 1 << 52;

#[derive(Debug, Default)]
pub(crate) struct Estimate<'s> {
    pub cost: u64,
    /// The nodes whose sizes were looked up, some more than once.
    pub sized: Vec<View<'s>>,
    /// The first value that has a boundless cost because the server cannot tell its size.
    pub sizeless: Option<Range<usize>>,
}

/// What is known of a subexpression.
#[derive(Clone, Copy, Default)]
struct Value {
    cost: u64,
    path: Path,
    size: Option<Size>,
    /// The size of the value that is bound to a variable. It is used if the path and type give no size.
    bound_size: Option<Size>,
    elements: Option<ElementSizes>,
    /// On an older server, each use of a macro's variable adds this step to `path` again.
    step: Option<Step<'static>>,
}

struct Estimator<'p, 's> {
    checked: &'p Checked<'s>,
    bounds: &'p Bounds,
    target: Target,
    paths: Paths<'p>,
    /// The variables in scope, with the innermost last.
    variables: Vec<(&'p str, Value)>,
    estimate: Estimate<'s>,
}

impl<'s> Checked<'s> {
    pub(crate) fn estimate(&self, bounds: &Bounds) -> Estimate<'s> {
        self.estimate_on(self.target, bounds)
    }

    /// Estimates the cost for `target`, which need not be the server that compiled the expression.
    pub(crate) fn estimate_on(&self, target: Target, bounds: &Bounds) -> Estimate<'s> {
        let mut estimator = Estimator {
            checked: self,
            bounds,
            target,
            paths: Paths::default(),
            variables: Vec::new(),
            estimate: Estimate::default(),
        };
        let cost = estimator.value(&self.program.root).cost;
        Estimate {
            cost,
            ..estimator.estimate
        }
    }
}

fn sum(costs: impl IntoIterator<Item = u64>) -> u64 {
    costs.into_iter().fold(0, u64::saturating_add)
}

impl<'p, 's> Estimator<'p, 's> {
    fn value(&mut self, expr: &'p Expr) -> Value {
        match &expr.kind {
            Kind::Literal(literal) => {
                let size = match literal {
                    Literal::String(text) => text.chars().count(),
                    Literal::Bytes(bytes) => bytes.len(),
                    _ => 1,
                };
                Value {
                    size: Some(Size::exactly(size as u64)),
                    ..Value::default()
                }
            }
            Kind::Ident(name) => self.variable(name),
            Kind::Select { .. } if self.checked.is_name(expr) => self.variable(""),
            Kind::Select {
                operand,
                test: true,
                ..
            } => Value {
                cost: self.value(operand).cost,
                ..Value::default()
            },
            Kind::Select { operand, field, .. } => {
                let owner = self.value(operand);
                let is_typed = matches!(
                    self.checked.ty(operand),
                    Ty::Object(_) | Ty::Generic(Generic::Map, _)
                );
                let is_charged = is_typed || self.is_rewritten();
                let path = if owner.path.is_empty() && self.is_rewritten() {
                    owner.path
                } else {
                    self.paths.extend(owner.path, Step::Field(field))
                };
                Value {
                    cost: owner.cost.saturating_add(is_charged.into()),
                    path,
                    ..Value::default()
                }
            }
            Kind::Call { target, args, .. } => self.call(expr, target.as_deref(), args),
            Kind::List(items) => self.literal(true, items.iter().map(|item| (None, item))),
            Kind::Map(entries) => {
                self.literal(false, entries.iter().map(|(key, value)| (Some(key), value)))
            }
            Kind::Comprehension(each) if !self.tracks_sizes() => self.untracked_comprehension(each),
            Kind::Comprehension(each) if each.is_binding() => self.binding(each),
            Kind::Comprehension(each) => self.comprehension(each),
            // The checker refuses every message.
            Kind::Message { .. } => Value::default(),
        }
    }

    fn tracks_sizes(&self) -> bool {
        self.target.has(Feature::TrackedSizes)
    }

    fn is_rewritten(&self) -> bool {
        self.target.has(Feature::RewrittenEstimate)
    }

    fn local(&self, name: &str) -> Option<Value> {
        let found = self
            .variables
            .iter()
            .rfind(|(declared, _)| *declared == name);
        found.map(|(_, value)| *value)
    }

    fn variable(&mut self, name: &'p str) -> Value {
        let value = self.local(name).unwrap_or_else(|| Value {
            path: self.paths.extend(Path::default(), Step::Field(name)),
            ..Value::default()
        });
        let path = value
            .step
            .map_or(value.path, |step| self.paths.extend(value.path, step));
        Value {
            cost: 1,
            path,
            step: None,
            ..value
        }
    }

    fn size_at(&mut self, place: Option<PathEnd<'s>>) -> Option<Size> {
        Some(Size::up_to(match place? {
            PathEnd::Key => 0,
            PathEnd::Node(view) => {
                self.estimate.sized.push(view);
                view.max_size(self.bounds, self.target)
            }
        }))
    }

    fn size_by_path(&mut self, path: Path) -> Option<Size> {
        self.size_at(self.paths.follow(path, self.checked.view))
    }

    /// Paths can overwrite each other (see [`path`]), so call this exactly when the server does.
    fn size(&mut self, expr: &Expr, value: Value) -> Option<Size> {
        let ty = self.checked.ty(expr);
        let is_scalar = ty.is_scalar() && (ty.held().is_none() || self.tracks_sizes());
        let by_type = is_scalar.then_some(Size::exactly(1));
        let found = value.size.or_else(|| self.size_by_path(value.path));
        found.or(by_type).or(value.bound_size)
    }

    /// Works like [`Self::value`], and looks up the size at once.
    fn sized(&mut self, expr: &'p Expr) -> Value {
        let value = self.value(expr);
        Value {
            size: self.size(expr, value),
            ..value
        }
    }

    /// Records `operand` as the cause of a boundless `cost`, if its size is unknown.
    fn note_unknown_size(&mut self, cost: u64, operand: &Expr, size: Option<Size>) {
        if cost > BOUNDLESS && size.is_none_or(|size| size.max > BOUNDLESS) {
            self.estimate
                .sizeless
                .get_or_insert_with(|| operand.span.clone());
        }
    }

    fn literal(
        &mut self,
        is_list: bool,
        entries: impl Iterator<Item = (Option<&'p Expr>, &'p Element)>,
    ) -> Value {
        let mut cost = if is_list { LIST_LITERAL } else { MAP_LITERAL };
        let (mut count, mut elements) = (0, None);
        for (key, element) in entries {
            let [keys, values] = [key, Some(&element.value)].map(|part| {
                part.map_or(Size::exactly(1), |part| {
                    let part = self.sized(part);
                    cost = cost.saturating_add(part.cost);
                    part.size.unwrap_or(Size::UNKNOWN)
                })
            });
            let entry = Some(ElementSizes {
                is_list,
                keys,
                values,
            });
            elements = ElementSizes::either(elements, entry).or(entry);
            count += 1;
        }
        let empty = ElementSizes {
            is_list,
            keys: Size::exactly(is_list.into()),
            values: Size::exactly(0),
        };
        Value {
            cost,
            size: Some(Size::exactly(count)),
            elements: self.tracks_sizes().then(|| elements.unwrap_or(empty)),
            ..Value::default()
        }
    }
}
