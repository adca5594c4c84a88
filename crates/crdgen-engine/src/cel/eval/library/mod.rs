//! The functions of Kubernetes 1.34's CEL, one family a file.

mod convert;
mod formats;
mod interpolate;
mod lists;
mod net;
mod operators;
mod optionals;
mod quantity;
mod strings;
mod time;
mod versions;

use std::cmp::Ordering;

use super::list::List;
use super::value::Val;
use super::{Eval, Fault, Meter};

pub(super) use formats::NamedFormat;
pub(super) use net::Cidr;
pub(super) use quantity::Quantity;

type Function = for<'a> fn(&mut Call<'a, '_>) -> Eval<'a>;

pub(super) fn find(name: &str) -> Option<Function> {
    const FAMILIES: [fn(&str) -> Option<Function>; 11] = [
        operators::find,
        strings::find,
        convert::find,
        optionals::find,
        lists::find,
        time::find,
        net::find,
        quantity::find,
        versions::find,
        formats::find,
        comparison,
    ];
    FAMILIES.iter().find_map(|family| family(name))
}

/// Whether the function is a type conversion.
pub(super) fn converts(name: &str) -> bool {
    convert::find(name).is_some()
}

/// The methods that quantities and versions share.
fn comparison(name: &str) -> Option<Function> {
    fn compare(call: &Call) -> Result<Ordering, Fault> {
        match &call.args[..] {
            [Val::Quantity(a), Val::Quantity(b)] => Ok(a.compare(b)),
            [Val::Semver(a), Val::Semver(b)] => Ok(a.cmp_precedence(b)),
            _ => Err(call.no_overload()),
        }
    }
    Some(match name {
        "compareTo" => |call| Ok(Val::Int(compare(call)? as i64)),
        "isGreaterThan" => |call| Ok(compare(call)?.is_gt().into()),
        "isLessThan" => |call| Ok(compare(call)?.is_lt().into()),
        _ => return None,
    })
}

/// A function's arguments, starting with the target of a method.
pub(super) struct Call<'a, 'c> {
    name: &'c str,
    pub args: Vec<Val<'a>>,
    meter: &'c Meter,
}

impl<'a, 'c> Call<'a, 'c> {
    pub(super) fn new(
        name: &'c str,
        mut args: Vec<Val<'a>>,
        meter: &'c Meter,
    ) -> Result<Self, Fault> {
        let mut zero = Val::Int(0);
        for arg in &args {
            match arg {
                Val::String(text) => meter.scan(text.len())?,
                Val::Uint(_) => zero = Val::Uint(0),
                Val::Double(_) => zero = Val::Double(0.0),
                Val::Duration(_) | Val::Timestamp(_) => zero = Val::Duration(0),
                Val::Zero if name.starts_with("get") => zero = Val::Duration(0),
                _ => {}
            }
        }
        for arg in args.iter_mut().filter(|arg| matches!(arg, Val::Zero)) {
            *arg = zero.clone();
        }
        Ok(Self { name, args, meter })
    }

    fn no_overload(&self) -> Fault {
        let name = self.name.trim_matches(['_', '@']);
        let types: Vec<_> = self.args.iter().map(Val::type_name).collect();
        Fault::Error(format!(
            "no such overload: `{name}` on {}",
            types.join(" and ")
        ))
    }

    fn arg(&self, at: usize) -> Result<&Val<'a>, Fault> {
        self.args.get(at).ok_or_else(|| self.no_overload())
    }

    fn text(&self, at: usize) -> Result<&str, Fault> {
        match self.arg(at)? {
            Val::String(text) => Ok(text),
            _ => Err(self.no_overload()),
        }
    }

    fn list(&self, at: usize) -> Result<&List<'a>, Fault> {
        match self.arg(at)? {
            Val::List(list) => Ok(list),
            _ => Err(self.no_overload()),
        }
    }

    /// An argument that may be left out.
    fn int(&self, at: usize) -> Result<Option<i64>, Fault> {
        match self.args.get(at) {
            None => Ok(None),
            Some(Val::Int(number)) => Ok(Some(*number)),
            Some(_) => Err(self.no_overload()),
        }
    }

    /// The first argument as `parse` reads it. `what` names what it should be.
    fn parse<T>(&self, what: &str, parse: impl FnOnce(&str) -> Option<T>) -> Result<T, Fault> {
        self.parse_at(0, what, parse)
    }

    fn parse_at<T>(
        &self,
        at: usize,
        what: &str,
        parse: impl FnOnce(&str) -> Option<T>,
    ) -> Result<T, Fault> {
        let text = self.text(at)?;
        parse(text).ok_or_else(|| Fault::Error(format!("\"{text:.60}\" is not {what}")))
    }

    /// A new string, with its memory counted.
    fn string(&self, text: impl Into<String>) -> Eval<'a> {
        let text: String = text.into();
        self.meter.allocate(text.len() + size_of::<Val>())?;
        Ok(text.into())
    }
}
