//! Evaluates expressions on an object's values, with the server's libraries, types and prices.

mod call_cost;
mod constant;
mod fault;
pub(super) mod functions;
mod interpreter;
mod meter;
mod special_forms;
mod value;

use serde_json::Value;

use super::Program;
use crate::Target;
use crate::model::Schema;
use interpreter::Interpreter;
use value::Val;

pub(super) use call_cost::CallCost;
pub(super) use constant::Constant;
pub(crate) use fault::Fault;
pub(crate) use meter::{CALL_LIMIT, Meter, OBJECT_LIMIT};
pub(super) use special_forms::is_constant;
pub(crate) use value::UNKNOWN_MARK;

/// Chained macros can nest one container in the next, and comparing or dropping them recurses.
const MOST_CONTAINERS: usize = 4_000;

type Eval<'a> = Result<Val<'a>, Fault>;

/// The values of `self` and `oldSelf` for a rule.
#[derive(Clone, Copy)]
pub(crate) struct Scope<'a> {
    pub schema: &'a Schema,
    /// Whether the value is a whole object, whose type and name rules can always read.
    pub is_root: bool,
    pub value: &'a Value,
    pub old: Option<&'a Value>,
    /// Whether `oldSelf` is an optional.
    pub optional_old: bool,
    pub target: Target,
}

impl<'a> Scope<'a> {
    pub(crate) fn test(self, rule: &'a Program, meter: &Meter) -> Result<bool, Fault> {
        match self.evaluate(rule, meter)? {
            Val::Bool(holds) => Ok(holds),
            other => Err(other.mismatch("bool")),
        }
    }

    pub(crate) fn text(self, expression: &'a Program, meter: &Meter) -> Result<String, Fault> {
        match self.evaluate(expression, meter)? {
            Val::String(text) => Ok(text.to_string()),
            other => Err(other.mismatch("string")),
        }
    }

    fn evaluate(self, program: &'a Program, meter: &Meter) -> Eval<'a> {
        if program.containers > MOST_CONTAINERS {
            let message =
                format!("it spells out more than {MOST_CONTAINERS} lists, maps and optionals");
            return Err(Fault::Unsupported(message));
        }
        let typed = |value| value::typed(value, self.schema, self.is_root, self.target);
        let mut variables = vec![("self", typed(self.value))];
        if program.uses_old_self {
            let old = self.old.map(typed);
            let old = if self.optional_old {
                Ok(Val::optional(old.map(|old| old.unwrap_or(Val::Unreadable))))
            } else {
                old.unwrap_or_else(|| Err(Fault::error("there is no `oldSelf`")))
            };
            variables.push(("oldSelf", old));
        }
        meter.start_call();
        Interpreter::new(variables, meter, self.target).eval(&program.root)
    }
}
