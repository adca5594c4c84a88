//! The walk over an expression: variables, selection, lazy operators and loops.

use std::collections::BTreeMap;
use std::mem;

use super::data::Object;
use super::library::Call;
use super::map::Map;
use super::shape::{is_constant, is_step, is_table, type_named};
use super::value::{TYPES, Val};
use super::{Eval, Fault, Meter, cost, library};
use crate::cel::ast::{Comprehension, Element, Expr, Kind, Literal, op};

pub(super) struct Machine<'a, 'm> {
    /// Innermost last. A fault counts only once the variable is read.
    variables: Vec<(&'a str, Eval<'a>)>,
    /// By expression id. The server works these out in advance, at no cost.
    constants: BTreeMap<usize, Val<'a>>,
    meter: &'m Meter,
}

impl<'a, 'm> Machine<'a, 'm> {
    pub(super) fn new(variables: Vec<(&'a str, Eval<'a>)>, meter: &'m Meter) -> Self {
        Self {
            variables,
            constants: BTreeMap::new(),
            meter,
        }
    }

    pub(super) fn eval(&mut self, expr: &'a Expr) -> Eval<'a> {
        let starts_path = match &expr.kind {
            Kind::Ident(name) => self.variables.iter().any(|(known, _)| known == name),
            Kind::Select { test: true, .. } => false,
            _ => is_step(expr),
        };
        self.meter.charge(starts_path.into())?;
        self.resolve(expr)
    }

    /// As [`Machine::eval`], where the server does not charge for the start of a path.
    fn resolve(&mut self, expr: &'a Expr) -> Eval<'a> {
        self.meter.scan(0)?;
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
                    Ok(
                        match self.step(operand, from, &field.as_str().into(), *test)? {
                            Val::Optional(found) if *test => found.is_some().into(),
                            found => found,
                        },
                    )
                }
            },
            _ if let Some(value) = self.constants.get(&expr.id) => Ok(value.clone()),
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
                self.meter.charge(cost::NEW_LIST)?;
                self.meter.allocate(items.len() * size_of::<Val>())?;
                (items
                    .iter()
                    .filter_map(|item| self.element(item).transpose()))
                .collect()
            }
            Kind::Map(entries) => {
                self.meter.charge(cost::NEW_MAP)?;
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
            Val::Optional(value) => Ok(value.as_deref().cloned()),
            other => Err(Fault::not_a("an optional", &other)),
        }
    }

    fn variable(&mut self, name: &str) -> Eval<'a> {
        match self.variables.iter_mut().rfind(|(known, _)| *known == name) {
            // A macro reads its list or map once a turn, and can then extend it in place.
            Some((_, value @ Ok(Val::List(_) | Val::Map(_)))) if name.starts_with('@') => {
                mem::replace(value, Ok(Val::Null))
            }
            Some((_, value)) => value.clone(),
            None => (TYPES
                .into_iter()
                .find(|known| *known == name)
                .map(Val::Type))
            .ok_or_else(|| Fault::Unsupported(format!("there is no variable `{name}`"))),
        }
    }

    /// One step into `from`, the value of `operand`. After an optional step, all are optional.
    fn step(&self, operand: &Expr, from: Val<'a>, key: &Val, optional: bool) -> Eval<'a> {
        let (from, optional) = match from {
            Val::Optional(None) => return Ok(from),
            Val::Optional(Some(value)) if is_step(operand) => ((*value).clone(), true),
            // The server forgets the schema of an optional at the start of a path.
            Val::Optional(Some(value)) => (untyped(&value), true),
            from => (from, optional),
        };
        let found = match &from {
            Val::Map(map) => map.find(key),
            Val::List(list) => {
                let index = key.whole().ok_or_else(|| Fault::not_a("an index", key))?;
                usize::try_from(index)
                    .ok()
                    .and_then(|index| list.get(index))
            }
            _ => None,
        };
        self.meter.scan(key.size().unwrap_or(0))?;
        self.meter.charge((found.is_some() || !optional).into())?;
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
        match (function, target, args) {
            (op::AND, _, _) => self.logic(args, false),
            (op::OR, _, _) => self.logic(args, true),
            (op::CONDITIONAL, _, [condition, yes, no]) => match self.eval(condition)? {
                Val::Bool(holds) => self.resolve(if holds { yes } else { no }),
                other => Err(Fault::not_a("bool", &other)),
            },
            (op::INDEX | op::OPTIONAL_INDEX | op::OPTIONAL_SELECT, _, [operand, key]) => {
                let (from, key) = (self.resolve(operand)?, self.resolve(key)?);
                self.step(operand, from, &key, function != op::INDEX)
            }
            (op::NOT_STRICTLY_FALSE, _, [value]) => {
                let value = self.eval(value);
                self.meter.charge(1)?;
                Ok((!matches!(value, Ok(Val::Bool(false)))).into())
            }
            ("or" | "orValue", Some(target), [other]) => match self.eval(target)? {
                Val::Optional(None) => self.eval(other),
                Val::Optional(Some(value)) if function == "orValue" => Ok((*value).clone()),
                present @ Val::Optional(_) => Ok(present),
                other => Err(Fault::not_a("an optional", &other)),
            },
            _ => self.apply(function, target, args),
        }
    }

    /// `decisive` in any term wins over faults in the others.
    fn logic(&mut self, terms: &'a [Expr], decisive: bool) -> Eval<'a> {
        let mut result = Ok(Val::Bool(!decisive));
        for term in terms {
            match self.eval(term) {
                Ok(Val::Bool(value)) if value == decisive => return Ok(value.into()),
                Ok(Val::Bool(_)) => {}
                Ok(other) => result = result.and(Err(Fault::not_a("bool", &other))),
                Err(fault) if fault.is_final() => return Err(fault),
                Err(fault @ Fault::Unsupported(_)) => result = Err(fault),
                Err(fault) => result = result.and(Err(fault)),
            }
        }
        result
    }

    /// A call that needs all its arguments.
    fn apply(&mut self, function: &str, target: Option<&'a Expr>, args: &'a [Expr]) -> Eval<'a> {
        let code = library::find(function).ok_or_else(|| {
            Fault::Unsupported(format!("Kubernetes 1.34 has no function `{function}`"))
        })?;
        let mut values = Vec::with_capacity(args.len() + 1);
        for arg in target.into_iter().chain(args) {
            values.push(self.eval(arg)?);
        }
        let mut call = Call::new(function, values, self.meter)?;
        let mut price = cost::of_call(function, target.is_some(), &call.args, self.meter)?;
        if function == op::IN && args.last().is_some_and(is_table) {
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
            other => return Err(Fault::not_a("a list or a map", other)),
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

fn untyped<'a>(value: &Val<'a>) -> Val<'a> {
    match value {
        Val::Map(Map::Data(object)) => Val::Map(Map::Data(Object::untyped(object.members))),
        Val::List(list) => Val::List(list.untyped()),
        other => other.clone(),
    }
}
