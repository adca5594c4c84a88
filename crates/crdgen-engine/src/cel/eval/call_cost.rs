//! What the server charges for a call when it runs.

use super::meter::NEW_LIST;
use super::value::Val;
use super::{Fault, Meter};
use crate::Target;
use crate::server_version::Feature;

/// How a function is charged, given its arguments' values. A method's receiver is the first.
/// Arguments that a variant does not mention make the call cost 1.
#[derive(Clone, Copy, Debug)]
pub(crate) enum CallCost {
    Unit,
    /// Reads the shorter argument.
    Shorter,
    /// Costs the same as `Shorter`, except for addresses.
    Equality,
    /// Costs the same as `Shorter` for strings and bytes.
    Ordering,
    /// Reads two strings, or two bytes.
    Concatenation,
    /// Compares a value with each item of a list.
    Membership,
    /// Reads the first argument this many times.
    Read(u64),
    /// Reads the only argument if it is a string.
    ReadString,
    /// Reads the only argument if it is bytes.
    ReadBytes,
    /// Looks for one string in another.
    Substring,
    /// Reads the second argument, or the first on older servers.
    Affix,
    /// Matches a pattern. Older servers charge for that only in a method.
    Regex,
    NamedFormat,
    /// Reads everything within the first argument.
    Traversal,
    Joining,
    ContainsIp,
    ContainsCidr,
    /// Compares every item of one list with every item of another, this many times.
    AllPairs(u64),
    /// Costs the same as `Read(1)`, or as `Unit` on the oldest servers.
    Quantity,
    /// Builds a list as long as the first argument, once for each level that the second gives.
    Rebuild,
    Slice,
    Range,
    /// Compares every two items of the last argument.
    Sort,
}

impl CallCost {
    /// The cost of the call itself, without that of evaluating `args`.
    pub(super) fn of(
        self,
        is_method: bool,
        args: &[Val],
        meter: &Meter,
        target: Target,
    ) -> Result<u64, Fault> {
        let new_list =
            |items: u64, each: f64| ((items as f64 * each) as u64).saturating_add(1 + NEW_LIST);
        let size_of = |at: usize| args.get(at).map_or(1, size);
        let read = |size: u64| (size as f64 * 0.1).ceil() as u64;
        let regex = |text: u64, pattern: u64| read(text + 1).saturating_mul(pattern.div_ceil(4));
        Ok(match (self, args) {
            (Self::Equality, [Val::Ip(_) | Val::Cidr(_), _])
                if target.has(Feature::CheapLibraryEquality) =>
            {
                1
            }
            (Self::Equality | Self::Shorter, _)
            | (Self::Ordering, [Val::String(_) | Val::Bytes(_), _]) => {
                read(size_of(0).min(size_of(1)))
            }
            (Self::Concatenation, [Val::String(_) | Val::Bytes(_), _]) => {
                read(size_of(0) + size_of(1))
            }
            (Self::Membership, [_, Val::List(_)]) => size_of(1),
            (Self::Substring, _) => read(size_of(0)) * read(size_of(1)),
            (Self::Regex, _) if is_method => regex(size_of(0), size_of(1)),
            (Self::Regex, _) => meter.price_on(
                target,
                Feature::GlobalMatchesCost,
                1,
                regex(size_of(0), size_of(1)),
            ),
            (Self::Affix, _) => {
                let [text, affix] = [0, 1].map(|at| read(size_of(at)));
                meter.price_on(target, Feature::AffixCostByArgument, text, affix)
            }
            (Self::NamedFormat, [Val::Format(format), _]) => {
                regex(size_of(1), format.pattern_length)
            }
            (Self::Traversal, [first, ..]) => traversal(first, meter)?,
            (Self::ReadString, [Val::String(_)]) | (Self::ReadBytes, [Val::Bytes(_)]) => {
                read(size_of(0))
            }
            (Self::Read(times), _) => read(times * size_of(0)),
            (Self::Joining, [Val::List(list), separator @ ..]) => {
                let between = separator.first().map_or(0, size) * size_of(0).saturating_sub(1);
                read(2 * (list.iter().flatten().map(|item| size(&item)).sum::<u64>() + between))
            }
            (Self::ContainsIp | Self::ContainsCidr, [_, other]) => {
                let parsing = matches!(other, Val::String(_)).then(|| read(size(other)));
                let masking = matches!(self, Self::ContainsCidr).then(|| read(size_of(0)) + 1);
                read(2 * size_of(0)) + parsing.unwrap_or(0) + masking.unwrap_or(0)
            }
            (Self::AllPairs(times), _) => 1 + times * size_of(0) * size_of(1),
            (Self::Quantity, _) if target.has(Feature::QuantityCostByLength) => read(size_of(0)),
            (Self::Rebuild, [_, Val::Int(depth)]) => new_list(size_of(0), *depth as f64),
            (Self::Rebuild, _) => new_list(size_of(0), 1.0),
            (Self::Slice, [_, Val::Int(start), Val::Int(end)]) => {
                new_list(end.abs_diff(*start).min(size_of(0)), 1.0)
            }
            (Self::Range, [Val::Int(count)]) => new_list((*count).max(0).unsigned_abs(), 1.0),
            (Self::Sort, [.., keys @ Val::List(list)]) => {
                let is_text = matches!(list.get(0), Some(Ok(Val::String(_) | Val::Bytes(_))));
                new_list(size(keys) * size(keys), if is_text { 2.1 } else { 2.0 })
            }
            _ => 1,
        })
    }
}

fn size(value: &Val) -> u64 {
    match value {
        Val::Optional(Some(value)) => size(value),
        Val::Ip(ip) if ip.is_ipv4() => 4,
        Val::Ip(_) => 16,
        Val::Cidr(cidr) => cidr.length.div_ceil(8).into(),
        _ => value.size().unwrap_or(1) as u64,
    }
}

fn traversal(value: &Val, meter: &Meter) -> Result<u64, Fault> {
    meter.scan(0)?;
    let part = |part: super::Eval| part.map_or(Ok(1), |part| traversal(&part, meter));
    match value {
        Val::String(text) => Ok(text.len() as u64 / 10),
        Val::Bytes(bytes) => Ok(bytes.len() as u64 / 10),
        Val::List(list) => list.iter().map(part).sum(),
        Val::Map(map) => (map.entries())
            .map(|(key, value)| Ok(part(Ok(key))? + part(value)?))
            .sum(),
        _ => Ok(1),
    }
}
