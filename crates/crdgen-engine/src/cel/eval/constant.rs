//! The values that the server works out in advance, for the compiler to check.

use super::interpreter::Interpreter;
use super::special_forms::is_constant;
use super::value::Val;
use super::{Fault, Meter};
use crate::Target;
use crate::cel::ast::Expr;

/// As much of a constant's value as the compiler needs.
#[derive(PartialEq, Eq)]
pub(crate) enum Constant {
    Text(String),
    Bytes,
    NumberOrBool,
    /// Null, a time, a list, a map or a type.
    Other,
    /// The constant has no value, because a conversion fails.
    Invalid,
}

impl Constant {
    /// `None` if `expr` is no constant, or its value cannot be worked out here.
    pub(crate) fn of(expr: &Expr) -> Option<Self> {
        if !is_constant(expr) {
            return None;
        }
        let meter = Meter::default();
        Some(
            match Interpreter::new(Vec::new(), &meter, Target::default()).eval(expr) {
                Ok(Val::String(text)) => Self::Text(text.to_string()),
                Ok(Val::Bytes(_)) => Self::Bytes,
                Ok(Val::Bool(_) | Val::Int(_) | Val::Uint(_) | Val::Double(_)) => {
                    Self::NumberOrBool
                }
                Ok(_) => Self::Other,
                Err(Fault::Error(_)) => Self::Invalid,
                Err(_) => return None,
            },
        )
    }
}
