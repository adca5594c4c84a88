//! The code of CEL's functions, one family a file. The library's table gives each its name.

pub(crate) mod convert;
pub(crate) mod list_edits;
pub(crate) mod lists;
pub(crate) mod named_formats;
pub(crate) mod net;
pub(crate) mod operators;
pub(crate) mod optionals;
pub(crate) mod quantity;
pub(crate) mod semantic_versions;
pub(crate) mod string_format;
pub(crate) mod strings;
pub(crate) mod time;

use super::value::List;
use super::value::Val;
use super::{Eval, Fault, Meter};
use crate::Target;

pub(crate) type Implementation = for<'a> fn(&mut Call<'a, '_>) -> Eval<'a>;

/// A function's arguments, starting with the target of a method.
pub(crate) struct Call<'a, 'c> {
    name: &'c str,
    pub(super) args: Vec<Val<'a>>,
    meter: &'c Meter,
    target: Target,
}

impl<'a, 'c> Call<'a, 'c> {
    pub(super) fn new(
        name: &'c str,
        mut args: Vec<Val<'a>>,
        meter: &'c Meter,
        target: Target,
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
        Ok(Self {
            name,
            args,
            meter,
            target,
        })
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

    /// Reads the first argument with `parse`. `what` names the expected value for an error.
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

    fn string(&self, text: impl Into<String>) -> Eval<'a> {
        let text: String = text.into();
        self.meter.allocate(text.len() + size_of::<Val>())?;
        Ok(text.into())
    }
}
