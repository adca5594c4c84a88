//! What a call costs, and how large its result is.

use super::path::{PathEnd, Step};
use super::size::{ElementSizes, Size};
use super::{Estimator, LIST_LITERAL, Value, sum};
use crate::cel::ast::{Expr, Kind, Literal};
use crate::cel::types::{Opaque, Ty};
use crate::server_version::Feature;

/// How the cost of an overload is estimated. Operands count from a method's receiver.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::cel) enum Price {
    Unit,
    Flat(u64),
    /// `dyn`: the result is the operand.
    Identity,
    /// `?:`, which pays for the more costly branch alone.
    Choose,
    Index,
    /// Reads the shorter operand.
    Compare,
    /// Costs the same as `Compare`, except for the libraries' own types.
    Equal,
    Concatenate,
    Append,
    InList,
    /// Reads one operand.
    Scan(usize),
    ScanTwice,
    ScanArgumentPlus(u64),
    /// Reads the first operand, and gives a result of the same size.
    Rewrite,
    Encode,
    Decode,
    Quote,
    Contains,
    Match,
    /// Costs the same as `Match`, or as `Unit` on older servers.
    GlobalMatch,
    Find,
    Replace,
    Split,
    Join,
    /// Reads every item of a list, or a string.
    Traverse,
    /// Costs the same as `Traverse`, but a value that is no list counts by its whole size.
    Inclusion,
    /// Compares every item of one list with every item of another, this many times.
    Pairs(u64),
    Validate,
    Selector,
    /// Costs the same as `Scan(0)`, or as `Unit` on the oldest servers.
    ParseQuantity,
    /// Costs the same as `Rewrite`, or as `Scan(0)` on older servers.
    ParseUrl,
    /// Costs 1. On newer servers, the result is at most this many times as long as the URL.
    UrlPart(u64),
    /// Builds a list as long as the receiver, once for each level that the argument gives.
    Rebuild,
    Slice,
    Range,
    /// Compares every two items of the last operand, at this cost for a pair.
    Sort(f64),
}

type Operand<'p> = (&'p Expr, Value);

/// Multiplies in floating point, as the server does.
fn scale(size: u64, factor: f64) -> u64 {
    (size as f64 * factor).ceil() as u64
}

/// The cost of reading a string.
fn scan(size: Size) -> u64 {
    scale(size.max, 0.1)
}

fn search(text: Size, pattern: Size) -> u64 {
    scan(text.plus(Size::exactly(1))).saturating_mul(scale(pattern.max, 0.25))
}

fn new_list(size: Size, cost_per_item: f64) -> (u64, Option<Size>) {
    (
        sum([scale(size.max, cost_per_item), 1, LIST_LITERAL]),
        Some(size),
    )
}

/// The operand at `index` if it is an integer literal. A negative literal counts as 0.
fn count_at(operands: &[Operand], index: usize) -> Option<u64> {
    match operands.get(index)?.0.kind {
        Kind::Literal(Literal::Int(count)) => Some(count.max(0).unsigned_abs()),
        _ => None,
    }
}

/// The size of `text` once each `old` in it is `new`.
fn replaced(text: Size, old: Size, new: Size) -> Size {
    let extreme = |text: u64, old: u64, new: u64, unchanged: bool| match old {
        0 => text
            .saturating_add(1)
            .saturating_mul(new)
            .saturating_add(text),
        _ if unchanged => text,
        _ => ((text as f64 / old as f64).ceil() as u64).saturating_mul(new),
    };
    Size {
        min: extreme(text.min, old.max, new.min, old.max <= new.min),
        max: extreme(text.max, old.min, new.max, new.max <= old.min),
    }
}

impl Price {
    /// Whether an operand's unknown size is looked up in the schema once more, as Kubernetes' own
    /// functions do.
    fn retries_size_lookup(self) -> bool {
        use Price::*;
        matches!(
            self,
            Find | Join
                | Pairs(_)
                | Rebuild
                | Replace
                | ScanArgumentPlus(_)
                | Selector
                | Slice
                | Sort(_)
                | Validate
        )
    }
}

impl<'p> Estimator<'p, '_> {
    pub(super) fn call(
        &mut self,
        at: &'p Expr,
        target: Option<&'p Expr>,
        args: &'p [Expr],
    ) -> Value {
        let mut operands = Vec::with_capacity(args.len() + 1);
        for operand in args.iter().chain(target) {
            let value = if self.tracks_sizes() {
                self.sized(operand)
            } else {
                self.value(operand)
            };
            operands.push((operand, value));
        }
        if !self.tracks_sizes() {
            for (operand, value) in &mut operands {
                value.size = self.size(operand, *value);
            }
        }
        operands.rotate_right(target.iter().len());
        self.charge(at, &operands)
    }

    /// Where several overloads may run, the most costly overload counts.
    fn charge(&mut self, at: &Expr, operands: &[Operand]) -> Value {
        let mut result = Value::default();
        let mut own = 0;
        let mut spent = sum(operands.iter().map(|(_, value)| value.cost));
        let mut looked_up = None;
        for &price in self.checked.prices(at) {
            let (cost, size) = self.price(price, operands);
            own = own.max(cost);
            result.size = result
                .size
                .zip(size)
                .map(|(a, b)| a.either(b))
                .or(result.size)
                .or(size);
            match (price, operands) {
                (Price::Identity, [(_, only)]) if self.tracks_sizes() => {
                    (result.size, result.elements) = (only.size, only.elements)
                }
                (Price::Choose, [(_, test), (_, yes), (_, no)]) => {
                    spent = test.cost.saturating_add(yes.cost.max(no.cost));
                    result.elements = ElementSizes::either(yes.elements, no.elements);
                }
                (Price::Append | Price::Concatenate, [(_, left), (_, right)]) => {
                    result.elements = ElementSizes::either(left.elements, right.elements);
                }
                (Price::Index, [(_, owner), _]) => {
                    result.path = self.paths.extend(owner.path, Step::Element);
                    result.size = owner.elements.map(|elements| elements.values);
                }
                _ => {}
            }
            if result.size.is_none() && self.tracks_sizes() {
                looked_up = looked_up.or_else(|| self.size(at, result));
                result.size = looked_up;
            }
        }
        for (operand, value) in operands {
            self.note_unknown_size(own, operand, value.size);
        }
        if let Some((receiver, _)) = operands.first() {
            // If every operand has a size, the unknown size is that of the receiver's items.
            self.note_unknown_size(own, receiver, None);
        }
        Value {
            cost: spent.saturating_add(own),
            ..result
        }
    }

    /// The cost beyond that of the operands, and the size of the result.
    fn price(&mut self, price: Price, operands: &[Operand]) -> (u64, Option<Size>) {
        let sizes = [0, 1, 2].map(|index| {
            let (_, value) = operands.get(index)?;
            value.size.or_else(|| {
                price
                    .retries_size_lookup()
                    .then(|| self.size_by_path(value.path))?
            })
        });
        let sizes @ [first, second, third] = sizes.map(|size| size.unwrap_or(Size::UNKNOWN));
        let shorter = scale(first.max.min(second.max), 0.1);
        let cost = match price {
            Price::Unit | Price::Identity | Price::Index => 1,
            Price::Flat(cost) => cost,
            Price::ParseQuantity if !self.target.has(Feature::QuantityCostByLength) => 1,
            Price::ParseQuantity => scan(first),
            Price::ParseUrl if !self.target.has(Feature::CheapLibraryEquality) => scan(first),
            Price::Equal if !self.target.has(Feature::CheapLibraryEquality) => shorter,
            Price::Compare => shorter,
            Price::Equal => self.opaque_equality(operands).unwrap_or(shorter),
            Price::InList => scale(second.max, 1.0),
            Price::Scan(index) => scan(sizes[index]),
            Price::ScanTwice => scale(first.max, 0.2),
            Price::ScanArgumentPlus(fixed) => scan(second).saturating_add(fixed),
            Price::Contains => scan(first).saturating_mul(scan(second)),
            Price::GlobalMatch if !self.target.has(Feature::GlobalMatchesCost) => 1,
            Price::Match | Price::GlobalMatch => search(first, second),
            Price::UrlPart(times) if self.target.has(Feature::SizedUrlParts) => {
                let max = first.max.saturating_mul(times);
                return (1, Some(Size { max, ..first }));
            }
            Price::UrlPart(_) => 1,
            Price::Pairs(times) => scale(first.times(second).max, times as f64).saturating_add(1),
            Price::Validate => scale(scan(second), 32.0),
            Price::Selector => scale(second.max, 0.5)
                .saturating_mul(50)
                .saturating_add(scan(second) + 10),
            Price::Traverse | Price::Inclusion => match self.items(operands) {
                Some((true, item)) => first.max.saturating_mul(scan(item).saturating_add(1)),
                Some((false, _)) => first.max,
                None if price == Price::Inclusion => first.max,
                None => scan(first),
            },
            Price::Choose => return (0, Some(second.either(third))),
            Price::Append => return (1, Some(first.plus(second))),
            Price::Concatenate => return (scan(first.plus(second)), Some(first.plus(second))),
            Price::Rewrite | Price::ParseUrl => return (scan(first), Some(first)),
            Price::Rebuild if operands.len() == 1 => return new_list(first, 1.0),
            Price::Rebuild => {
                return new_list(first, count_at(operands, 1).unwrap_or(u64::MAX) as f64);
            }
            Price::Slice => {
                let end = count_at(operands, 2).unwrap_or(first.max);
                let count = end.wrapping_sub(count_at(operands, 1).unwrap_or(0));
                return new_list(Size::exactly(count), 1.0);
            }
            Price::Range => {
                return new_list(
                    Size::exactly(count_at(operands, 0).unwrap_or(u64::MAX)),
                    1.0,
                );
            }
            Price::Sort(cost_per_pair) => {
                // The server takes the number of pairs for the size of the result too.
                let keys = if operands.len() == 1 { first } else { second };
                return new_list(keys.times(keys), cost_per_pair);
            }
            Price::Encode => {
                return (
                    scan(first),
                    Some(Size {
                        max: first.max.wrapping_mul(4),
                        ..first
                    }),
                );
            }
            Price::Decode => {
                return (
                    scan(first),
                    Some(Size {
                        min: first.min / 4,
                        ..first
                    }),
                );
            }
            Price::Quote => {
                let max = first.max.wrapping_mul(2).wrapping_add(2);
                return (
                    scan(first),
                    Some(Size {
                        min: first.min.wrapping_add(2),
                        max,
                    }),
                );
            }
            Price::Find => return (search(first, second), Some(Size::up_to(first.max))),
            Price::Replace => return (scale(first.max, 0.2), Some(replaced(first, second, third))),
            Price::Split => {
                let parts = match operands.get(2).map(|(limit, _)| &limit.kind) {
                    Some(Kind::Literal(Literal::Int(limit))) => limit.cast_unsigned(),
                    _ => first.max,
                };
                return (scale(first.max, 0.2), Some(Size::up_to(parts)));
            }
            Price::Join => {
                let item = self
                    .items(operands)
                    .map_or(Size::exactly(0), |(_, item)| item);
                let separator = if operands.len() > 1 {
                    second
                } else {
                    Size::exactly(0)
                };
                let size = first
                    .times(item)
                    .plus(separator.times(first.map(|n| n.saturating_sub(1))));
                return (scan(size), Some(size));
            }
        };
        (cost, None)
    }

    /// Whether the receiver's items are strings or bytes, and their size. Only the schema can tell
    /// it here, even for a literal.
    fn items(&mut self, operands: &[Operand]) -> Option<(bool, Size)> {
        let (list, value) = operands.first()?;
        let is_text = matches!(
            self.checked.ty(list).arguments().first()?,
            Ty::String | Ty::Bytes
        );
        let place = match self.paths.follow(value.path, self.checked.view) {
            Some(PathEnd::Node(view)) => view.element().map(PathEnd::Node),
            _ => None,
        };
        Some((is_text, self.size_at(place).unwrap_or(Size::UNKNOWN)))
    }

    fn opaque_equality(&self, operands: &[Operand]) -> Option<u64> {
        let [(left, _), (right, value)] = operands else {
            return None;
        };
        match (self.checked.ty(left), self.checked.ty(right)) {
            (Ty::Opaque(Opaque::Url), Ty::Opaque(_)) => Some(value.size.map_or(1, scan)),
            (Ty::Opaque(Opaque::Format), Ty::Opaque(_)) => Some(scan(Size::up_to(64))),
            (Ty::Opaque(_), Ty::Opaque(_)) => Some(1),
            _ => None,
        }
    }
}
