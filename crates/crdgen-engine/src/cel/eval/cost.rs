//! What evaluation costs, by the server's prices, and the limits on it.

use std::cell::Cell;

use super::Fault;
use super::value::Val;

pub(crate) const CALL_LIMIT: u64 = 1_000_000;
pub(crate) const OBJECT_LIMIT: u64 = 10_000_000;
pub(super) const NEW_LIST: u64 = 10;
pub(super) const NEW_MAP: u64 = 30;

/// The server prices some long operations at 1, and relies on a timeout. Here they count as steps
/// of work too: one for each value or 64 bytes read, and one for each 8 bytes allocated.
const WORK_LIMIT: usize = 40_000_000;

/// What the rules of one object have used.
#[derive(Default)]
pub(crate) struct Meter {
    call: Cell<u64>,
    object: Cell<u64>,
    work: Cell<usize>,
}

impl Meter {
    pub(super) fn start_call(&self) {
        self.call.set(0);
    }

    pub(super) fn charge(&self, cost: u64) -> Result<(), Fault> {
        self.call.update(|spent| spent.saturating_add(cost));
        self.object.update(|spent| spent.saturating_add(cost));
        if self.object.get() > OBJECT_LIMIT {
            Err(Fault::ObjectLimit)
        } else if self.call.get() > CALL_LIMIT {
            Err(Fault::CallLimit)
        } else {
            Ok(())
        }
    }

    /// Runs `work`, and takes back what it cost.
    pub(super) fn for_free<T>(&self, work: impl FnOnce() -> T) -> T {
        let (call, object) = (self.call.take(), self.object.take());
        let result = work();
        self.call.set(call);
        self.object.set(object);
        result
    }

    pub(super) fn scan(&self, bytes: usize) -> Result<(), Fault> {
        self.work(1 + bytes / 64)
    }

    pub(super) fn allocate(&self, bytes: usize) -> Result<(), Fault> {
        self.work(1 + bytes / 8)
    }

    fn work(&self, steps: usize) -> Result<(), Fault> {
        self.work.update(|done| done.saturating_add(steps));
        (self.work.get() <= WORK_LIMIT)
            .then_some(())
            .ok_or(Fault::WorkLimit)
    }
}

/// The price of a call, without its arguments'. `args` starts with the target of a method.
pub(super) fn of_call(
    function: &str,
    is_method: bool,
    args: &[Val],
    meter: &Meter,
) -> Result<u64, Fault> {
    let size_of = |at: usize| args.get(at).map_or(1, size);
    let pass = |size: u64| (size as f64 * 0.1).ceil() as u64;
    let regex = |text: u64, pattern: u64| pass(text + 1).saturating_mul(pattern.div_ceil(4));
    Ok(match (function, args) {
        ("_==_", [Val::Ip(_) | Val::Cidr(_), _]) => 1,
        ("_==_" | "_!=_", _)
        | ("_<_" | "_<=_" | "_>_" | "_>=_", [Val::String(_) | Val::Bytes(_), _]) => {
            pass(size_of(0).min(size_of(1)))
        }
        ("_+_", [Val::String(_) | Val::Bytes(_), _]) => pass(size_of(0) + size_of(1)),
        ("@in", [_, Val::List(_)]) => size_of(1),
        ("contains", _) => pass(size_of(0)) * pass(size_of(1)),
        ("matches" | "find" | "findAll", _) if is_method => regex(size_of(0), size_of(1)),
        ("validate", [Val::Format(format), _]) => regex(size_of(1), format.pattern_length),
        ("isSorted" | "sum" | "min" | "max" | "indexOf" | "lastIndexOf", [first, ..]) => {
            traversal(first, meter)?
        }
        ("bytes" | "ip", [Val::String(_)])
        | ("string", [Val::Bytes(_)])
        | (
            "startsWith" | "endsWith" | "format" | "strings.quote" | "lowerAscii" | "upperAscii"
            | "substring" | "trim" | "url" | "cidr" | "isIP" | "isCIDR" | "quantity" | "isQuantity"
            | "semver" | "isSemver",
            _,
        ) => pass(size_of(0)),
        ("replace" | "split" | "ip.isCanonical", _) => pass(2 * size_of(0)),
        ("join", [Val::List(list), separator @ ..]) => {
            let between = separator.first().map_or(0, size) * size_of(0).saturating_sub(1);
            pass(2 * (list.iter().flatten().map(|item| size(&item)).sum::<u64>() + between))
        }
        ("containsIP" | "containsCIDR", [_, other]) => {
            let parsing = matches!(other, Val::String(_)).then(|| pass(size(other)));
            let masking = (function == "containsCIDR").then(|| pass(size_of(0)) + 1);
            pass(2 * size_of(0)) + parsing.unwrap_or(0) + masking.unwrap_or(0)
        }
        ("sets.contains" | "sets.intersects", _) => 1 + size_of(0) * size_of(1),
        ("sets.equivalent", _) => 1 + 2 * size_of(0) * size_of(1),
        _ => 1,
    })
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
