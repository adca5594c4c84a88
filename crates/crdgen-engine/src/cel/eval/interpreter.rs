//! The walk over an expression: variables, selection, lazy operators and loops.

use std::collections::BTreeMap;
use std::mem;

use super::functions::{Call, Implementation};
use super::meter::{NEW_LIST, NEW_MAP};
use super::special_forms::{is_access, is_constant, is_hashed_list, type_named};
use super::value::Map;
use super::value::Object;
use super::value::{TYPES, Val};
use super::{CallCost, Eval, Fault, Meter};
use crate::Target;
use crate::cel::ast::{ACCUMULATOR, Comprehension, Element, Expr, Kind, Literal};
use crate::cel::library::{self, Evaluation};
use crate::server_version::Feature;

pub(crate) struct Interpreter<'a, 'm> {
    /// Innermost last. A variable that holds a fault fails only when it is read.
    variables: Vec<(&'a str, Eval<'a>)>,
    /// The values of constants by expression id. The server works them out in advance, at no cost.
    constants: BTreeMap<usize, Val<'a>>,
    meter: &'m Meter,
    target: Target,
}

/// How a field or an item is asked for.
#[derive(Clone, Copy, PartialEq)]
enum Access {
    Plain,
    Optional,
    /// `has` tests the field, and pays even if the field is absent.
    Test,
}

impl<'a, 'm> Interpreter<'a, 'm> {
    pub(super) fn new(
        variables: Vec<(&'a str, Eval<'a>)>,
        meter: &'m Meter,
        target: Target,
    ) -> Self {
        Self {
            variables,
            constants: BTreeMap::new(),
            meter,
            target,
        }
    }

    pub(super) fn eval(&mut self, expr: &'a Expr) -> Eval<'a> {
        let starts_path = match &expr.kind {
            Kind::Ident(name) => self.variables.iter().any(|(known, _)| known == name),
            Kind::Select { field, test, .. } => !test && type_named(field, expr).is_none(),
            _ => is_access(expr),
        };
        self.meter.charge(starts_path.into())?;
        self.resolve(expr)
    }

    /// Evaluates like [`Interpreter::eval`], where the server does not charge for the start of a path.
    fn resolve(&mut self, expr: &'a Expr) -> Eval<'a> {
        self.meter.scan(0)?;
        self.node(expr)
    }

    fn node(&mut self, expr: &'a Expr) -> Eval<'a> {
        match &expr.kind {
            Kind::Literal(literal) => Ok(value_of(literal)),
            Kind::Ident(name) => self.variable(name),
            Kind::Select {
                operand,
                field,
                test,
            } => match type_named(field, expr) {
                Some(name) => Ok(Val::Type(name)),
                None => {
                    let from = self.resolve(operand)?;
                    let access = if *test { Access::Test } else { Access::Plain };
                    Ok(
                        match self.access(operand, from, &field.as_str().into(), access)? {
                            Val::Optional(found) if *test => found.is_some().into(),
                            found => found,
                        },
                    )
                }
            },
            _ if self.constants.contains_key(&expr.id) => Ok(self.constants[&expr.id].clone()),
            _ if is_constant(expr) => {
                let meter = self.meter;
                let value = meter.for_free(|| self.compute(expr))?;
                self.constants.insert(expr.id, value.clone());
                Ok(value)
            }
            _ => self.compute(expr),
        }
    }

    fn compute(&mut self, expr: &'a Expr) -> Eval<'a> {
        match &expr.kind {
            Kind::Call {
                function,
                target,
                args,
            } => self.call(function, target.as_deref(), args),
            Kind::Comprehension(comprehension) => self.fold(comprehension),
            Kind::List(items) => {
                self.meter.charge(NEW_LIST)?;
                self.meter.allocate(items.len() * size_of::<Val>())?;
                (items
                    .iter()
                    .filter_map(|item| self.element(item).transpose()))
                .collect()
            }
            Kind::Map(entries) => {
                self.meter.charge(NEW_MAP)?;
                let mut map = Map::empty();
                for (key, value) in entries {
                    if let (key, Some(value)) = (self.eval(key)?, self.element(value)?) {
                        map.insert(key, value, self.meter)?;
                    }
                }
                Ok(Val::Map(map))
            }
            _ => Err(Fault::unsupported(
                "crdgen does not build protobuf messages",
            )),
        }
    }

    fn element(&mut self, element: &'a Element) -> Result<Option<Val<'a>>, Fault> {
        match self.eval(&element.value)? {
            value if !element.optional => Ok(Some(value)),
            Val::Optional(value) => value.as_deref().map(Val::taken_out).transpose(),
            other => Err(other.mismatch("an optional")),
        }
    }

    fn variable(&mut self, name: &str) -> Eval<'a> {
        match self.variables.iter_mut().rfind(|(known, _)| *known == name) {
            // A macro reads its accumulator once in each round. The accumulator is moved out so that it
            // can grow in place.
            Some((_, value @ Ok(Val::List(_) | Val::Map(_)))) if name == ACCUMULATOR => {
                mem::replace(value, Ok(Val::Null))
            }
            // An optional is at the start of a path whenever it is read from a variable.
            Some((_, Ok(Val::Optional(Some(value))))) => {
                Ok(Val::optional(Some(at_start_of_path(value, self.target))))
            }
            Some((_, value)) => value.clone(),
            None => (TYPES
                .into_iter()
                .find(|known| *known == name)
                .map(Val::Type))
            .ok_or_else(|| Fault::Unsupported(format!("there is no variable `{name}`"))),
        }
    }

    /// A field or an item of `from`, the value of `operand`. That of an optional is an optional.
    fn access(&self, operand: &Expr, from: Val<'a>, key: &Val, access: Access) -> Eval<'a> {
        let (from, optional) = match from {
            Val::Optional(None) => return Ok(from),
            Val::Optional(Some(value)) if is_access(operand) => (value.taken_out()?, true),
            Val::Optional(Some(value)) => {
                (at_start_of_path(&value, self.target).taken_out()?, true)
            }
            from => (from, access != Access::Plain),
        };
        let found = match &from {
            Val::Map(map) => map.find(key),
            Val::List(list) => {
                let index = key.whole().ok_or_else(|| key.mismatch("an index"))?;
                usize::try_from(index)
                    .ok()
                    .and_then(|index| list.get(index))
            }
            _ => None,
        };
        self.meter.scan(key.size().unwrap_or(0))?;
        self.meter
            .charge((found.is_some() || !optional || access == Access::Test).into())?;
        if access == Access::Test && matches!(found, Some(Err(Fault::Unknown))) {
            return Ok(Val::optional(Some(Val::Unreadable)));
        }
        match found.transpose()? {
            found if optional => Ok(Val::optional(found)),
            Some(value) => Ok(value),
            None => Err(Fault::Error(match (&from, key) {
                (_, Val::String(key)) => format!("no such key: {:.60}", &**key),
                (Val::List(_), _) => format!("index out of bounds: {}", key.whole().unwrap_or(0)),
                _ => "no such key".to_owned(),
            })),
        }
    }

    fn call(&mut self, function: &str, target: Option<&'a Expr>, args: &'a [Expr]) -> Eval<'a> {
        match (library::find(function), target, args) {
            (Some(Evaluation::And), ..) => self.logic(args, false),
            (Some(Evaluation::Or), ..) => self.logic(args, true),
            (Some(Evaluation::Conditional), _, [condition, yes, no]) => {
                match self.eval(condition)? {
                    Val::Bool(holds) => self.resolve(if holds { yes } else { no }),
                    other => Err(other.mismatch("bool")),
                }
            }
            (Some(Evaluation::Access { optional }), _, [operand, key]) => {
                let (from, key) = (self.resolve(operand)?, self.resolve(key)?);
                self.access(
                    operand,
                    from,
                    &key,
                    if optional {
                        Access::Optional
                    } else {
                        Access::Plain
                    },
                )
            }
            (Some(Evaluation::NotStrictlyFalse), _, [value]) => {
                let value = self.eval(value);
                self.meter.charge(1)?;
                Ok((!matches!(value, Ok(Val::Bool(false)))).into())
            }
            (Some(Evaluation::Fallback { unwraps }), Some(target), [other]) => {
                match self.eval(target)? {
                    Val::Optional(None) => self.eval(other),
                    Val::Optional(Some(value)) if unwraps => value.taken_out(),
                    present @ Val::Optional(_) => Ok(present),
                    plain if self.target.has(Feature::StrictFallback) => {
                        Err(plain.mismatch("an optional"))
                    }
                    plain => Ok(plain),
                }
            }
            (Some(Evaluation::Eager(cost, code) | Evaluation::Conversion(cost, code)), ..) => {
                self.apply(function, cost, code, target, args)
            }
            _ => Err(Fault::Unsupported(format!(
                "the server has no function `{function}`"
            ))),
        }
    }

    /// `&&` and `||`. A term with the `decisive` value settles the result, even if another fails.
    fn logic(&mut self, terms: &'a [Expr], decisive: bool) -> Eval<'a> {
        let mut result = Ok(Val::Bool(!decisive));
        for term in terms {
            match self.eval(term) {
                Ok(Val::Bool(value)) if value == decisive => return Ok(value.into()),
                Ok(Val::Bool(_)) => {}
                Ok(other) => result = result.and(Err(other.mismatch("bool"))),
                Err(fault) if fault.is_final() => return Err(fault),
                Err(fault @ (Fault::Unsupported(_) | Fault::Unknown)) => result = Err(fault),
                Err(fault) => result = result.and(Err(fault)),
            }
        }
        result
    }

    /// Evaluates all the arguments, and then calls the function.
    fn apply(
        &mut self,
        function: &str,
        cost: CallCost,
        code: Implementation,
        target: Option<&'a Expr>,
        args: &'a [Expr],
    ) -> Eval<'a> {
        let mut values = Vec::with_capacity(args.len() + 1);
        for arg in target.into_iter().chain(args) {
            values.push(self.eval(arg)?);
        }
        let mut call = Call::new(function, values, self.meter, self.target)?;
        let mut price = cost.of(target.is_some(), &call.args, self.meter, self.target)?;
        if matches!(cost, CallCost::Membership) && args.last().is_some_and(is_hashed_list) {
            price = 0;
        }
        self.meter.charge(price)?;
        code(&mut call)
    }

    fn fold(&mut self, fold: &'a Comprehension) -> Eval<'a> {
        let range = self.eval(&fold.range)?;
        let entries: Box<dyn Iterator<Item = (Eval, Eval)>> = match &range {
            Val::Map(map) => Box::new(map.entries().map(|(key, value)| (Ok(key), value))),
            Val::List(list) if fold.second.is_some() => {
                Box::new((0_usize..).map(|index| Ok(index.into())).zip(list.iter()))
            }
            Val::List(list) => Box::new(list.iter().map(|item| (item, Ok(Val::Null)))),
            other => return Err(other.mismatch("a list or a map")),
        };
        let init = self.eval(&fold.init);
        let base = self.variables.len();
        self.variables.push((&fold.accumulator, init));
        for (first, second) in entries {
            self.variables.push((&fold.variable, first));
            (self.variables).extend(fold.second.as_deref().map(|name| (name, second)));
            if matches!(self.eval(&fold.condition), Ok(Val::Bool(false))) {
                break;
            }
            let next = self.eval(&fold.step);
            if next.as_ref().is_err_and(Fault::is_final) {
                return next;
            }
            self.variables.truncate(base);
            self.variables.push((&fold.accumulator, next));
        }
        self.variables.truncate(base + 1);
        let result = self.eval(&fold.result);
        self.variables.truncate(base);
        result
    }
}

fn value_of(literal: &Literal) -> Val<'_> {
    match literal {
        Literal::Null => Val::Null,
        Literal::Bool(value) => Val::Bool(*value),
        Literal::Int(number) => Val::Int(*number),
        Literal::Uint(number) => Val::Uint(*number),
        Literal::Double(number) => Val::Double(*number),
        Literal::String(text) => text.as_str().into(),
        Literal::Bytes(bytes) => Val::Bytes(bytes.as_slice().into()),
    }
}

/// An older server forgets the schema of an optional's value at the start of a path, and cannot
/// rebuild a value of its own libraries' types.
fn at_start_of_path<'a>(value: &Val<'a>, target: Target) -> Val<'a> {
    match value {
        _ if target.has(Feature::TypedOptionals) => value.clone(),
        Val::Map(Map::Data(object)) => Val::Map(Map::Data(Object::untyped(object.members))),
        Val::List(list) => Val::List(list.untyped()),
        Val::Url(_) | Val::Ip(_) | Val::Cidr(_) | Val::Quantity(_) | Val::Semver(_) => {
            Val::Unreadable
        }
        other => other.clone(),
    }
}
