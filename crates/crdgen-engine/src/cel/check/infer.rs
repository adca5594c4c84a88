//! Gives each node of an expression its type.

use crate::server_version::Feature;
use std::fmt::Display;

use super::unify::{Unifier, instantiate, more_general};
use super::{Annotation, CompileError, Compiled, Fault, Variables, errors, type_names};
use crate::cel::Program;
use crate::cel::ast::{Comprehension, Element, Expr, Kind, Literal, op};
use crate::cel::library;
use crate::cel::types::{Generic, Opaque, Ty};
use crate::model::cel_name;

struct Inference<'p, 's> {
    scope: Variables<'s>,
    /// The variables in scope, with the innermost last.
    variables: Vec<(&'p str, Ty<'s>)>,
    /// An older server lets a CRD's rule name `namespace` only as `__namespace__`.
    takes_reserved_words: bool,
    /// Only a CRD's rule has escapes. A match condition spells each field as it is on the wire.
    takes_escapes: bool,
    unifier: Unifier<'s>,
    annotations: Vec<Annotation<'s>>,
}

pub(super) fn annotations<'s>(
    program: &Program,
    scope: Variables<'s>,
    variables: Vec<(&'static str, Ty<'s>)>,
) -> Compiled<Vec<Annotation<'s>>> {
    let blank = Annotation {
        ty: Ty::Dyn,
        prices: Vec::new(),
        is_name: false,
    };
    let is_crds_rule = variables.iter().any(|(name, _)| *name == "self");
    let mut inference = Inference {
        takes_reserved_words: !is_crds_rule || scope.target.has(Feature::ReservedWordFields),
        takes_escapes: is_crds_rule,
        scope,
        variables,
        unifier: Unifier::default(),
        annotations: vec![blank; program.nodes],
    };
    let outcome = inference.expr(&program.root);
    for annotation in &mut inference.annotations {
        annotation.ty = inference.unifier.finalize(&annotation.ty);
    }
    if inference.unifier.gave_up() {
        let message = "its types grow past the limit of what crdgen follows";
        return Err(CompileError::new(Fault::Undecided, &program.root, message));
    }
    outcome.map(|_| inference.annotations)
}

impl<'p, 's> Inference<'p, 's> {
    fn expr(&mut self, expr: &'p Expr) -> Compiled<Ty<'s>> {
        let ty = match &expr.kind {
            Kind::Literal(Literal::Null) => Ty::Null,
            Kind::Literal(Literal::Bool(_)) => Ty::Bool,
            Kind::Literal(Literal::Int(_)) => Ty::Int,
            Kind::Literal(Literal::Uint(_)) => Ty::Uint,
            Kind::Literal(Literal::Double(_)) => Ty::Double,
            Kind::Literal(Literal::String(_)) => Ty::String,
            Kind::Literal(Literal::Bytes(_)) => Ty::Bytes,
            Kind::Ident(name) => self.variable(expr, name)?,
            Kind::Select {
                operand,
                field,
                test,
            } => match type_names::dotted(expr) {
                Some(ty) => {
                    self.type_name(expr, &ty)?;
                    self.annotations[expr.id].is_name = true;
                    ty
                }
                None if *test => self.select(expr, operand, field, false).map(|_| Ty::Bool)?,
                None => self.select(expr, operand, field, false)?,
            },
            Kind::Call {
                function,
                target,
                args,
            } => match args.as_slice() {
                [operand, field] if function == op::OPTIONAL_SELECT => {
                    let prices = library::overloads(function).iter().map(|o| o.price);
                    self.annotations[expr.id].prices.extend(prices);
                    self.select(expr, operand, field.as_str().unwrap_or_default(), true)?
                }
                _ => self.call(expr, function, target.as_deref(), args)?,
            },
            Kind::List(items) => self.list(items)?,
            Kind::Map(entries) => self.map(entries)?,
            Kind::Message { name, .. } => return Err(errors::message_literal(expr, name)),
            Kind::Comprehension(each) => self.comprehension(expr, each)?,
        };
        self.annotations[expr.id].ty = ty.clone();
        Ok(ty)
    }

    fn variable(&self, expr: &Expr, name: &str) -> Compiled<Ty<'s>> {
        let declared = self
            .variables
            .iter()
            .rfind(|(declared, _)| *declared == name);
        if let Some((_, ty)) = declared {
            return Ok(ty.clone());
        }
        let ty = type_names::builtin(name).ok_or_else(|| {
            let declared = self.variables.iter().map(|(name, _)| *name);
            errors::unknown_variable(expr, name, declared, self.scope.view)
        })?;
        self.type_name(expr, &ty).map(|()| ty)
    }

    /// Refuses `what` unless the server has `feature`.
    fn require(&self, feature: Feature, at: &Expr, what: impl Display) -> Compiled {
        if self.scope.target.has(feature) {
            Ok(())
        } else {
            Err(errors::too_new(at, &what.to_string(), feature))
        }
    }

    /// `ty` is the type of a type's name.
    fn type_name(&self, at: &Expr, ty: &Ty) -> Compiled {
        let feature = match ty.arguments() {
            [Ty::Opaque(_)] => Feature::AddressFunctions,
            [Ty::Generic(Generic::Optional, _)] => Feature::OptionalTypeName,
            _ => return Ok(()),
        };
        self.require(feature, at, "the name of this type")
    }

    fn select(
        &mut self,
        at: &Expr,
        operand: &'p Expr,
        field: &str,
        optional: bool,
    ) -> Compiled<Ty<'s>> {
        let operand = self.expr(operand)?;
        let operand = self.unifier.resolve(&operand);
        let owner = operand.held().unwrap_or(&operand);
        let ty = match (owner, owner.arguments()) {
            (Ty::Object(view), _) => {
                match view.field(field) {
                    Some(_) if cel_name::is_reserved(field) && !self.takes_reserved_words => {
                        return Err(errors::reserved_field(at, field));
                    }
                    Some(_) if !self.takes_escapes && field.contains("__") => {
                        let error = CompileError::new(
                            Fault::UnknownField,
                            at,
                            format!("there is no field `{field}`"),
                        );
                        return Err(error.with_help("a match condition has no escapes: spell the field as it is on the wire".to_owned()));
                    }
                    Some(found) => found.ty(),
                    None => return Err(errors::unknown_field(at, *view, field)),
                }
            }
            (Ty::Generic(Generic::Map, _), [_, value]) => value.clone(),
            (Ty::Opaque(Opaque::Authorizer), _) if field == "requestResource" => {
                Ty::Opaque(Opaque::ResourceCheck)
            }
            (Ty::Dyn | Ty::Variable(_), _) => self.make_dyn(owner),
            _ => return Err(errors::no_fields(at, owner, field)),
        };
        Ok(if optional || operand.held().is_some() {
            Ty::optional(ty)
        } else {
            ty
        })
    }

    fn make_dyn(&mut self, undecided: &Ty<'s>) -> Ty<'s> {
        self.unifier.fit(&Ty::Dyn, undecided);
        Ty::Dyn
    }

    fn call(
        &mut self,
        at: &Expr,
        function: &str,
        target: Option<&'p Expr>,
        args: &'p [Expr],
    ) -> Compiled<Ty<'s>> {
        let overloads = library::overloads(function);
        if overloads.is_empty() {
            return Err(errors::unknown_function(at, function, target));
        }
        if let Some(feature) = library::feature(function) {
            let name = if function == op::SORT_BY {
                "sortBy"
            } else {
                function
            };
            self.require(feature, at, format_args!("`{name}`"))?;
        }
        let mut given = Vec::with_capacity(args.len() + 1);
        for arg in args {
            given.push(self.expr(arg)?);
        }
        if let Some(target) = target {
            given.insert(0, self.expr(target)?);
        }
        if function == "duration"
            && matches!(&given[..], [only] if self.unifier.resolve(only) == Ty::Int)
            && self.scope.target.has(Feature::NoDurationOfInt)
        {
            let since = Feature::NoDurationOfInt.since();
            let message = format!("from Kubernetes {since}, `duration` does not take an int");
            let help = "write `duration(string(seconds) + 's')`".to_owned();
            return Err(CompileError::new(Fault::Mismatch, at, message).with_help(help));
        }
        match self.resolve(at, overloads, target.is_some(), &given) {
            Some(result) => Ok(result),
            None => {
                let given: Vec<_> = given.iter().map(|ty| self.unifier.finalize(ty)).collect();
                Err(errors::no_overload(at, function, target.is_some(), &given))
            }
        }
    }

    /// The result type of the overloads that fit, or `dyn` if their result types differ.
    fn resolve(
        &mut self,
        at: &Expr,
        overloads: &[library::Overload],
        is_method: bool,
        given: &[Ty<'s>],
    ) -> Option<Ty<'s>> {
        let mut result = None;
        for overload in overloads {
            if overload.is_method != is_method || overload.parameters.len() != given.len() {
                continue;
            }
            let gives = if overload.is_generic {
                let first = self.unifier.reserve(library::VARIABLES);
                let wanted: Vec<_> = overload
                    .parameters
                    .iter()
                    .map(|ty| instantiate(ty, first))
                    .collect();
                let fits = self.unifier.fit_all(given, &wanted);
                fits.then(|| self.unifier.resolve(&instantiate(&overload.result, first)))
            } else {
                let fits = self.unifier.fit_all(given, &overload.parameters);
                fits.then(|| overload.result.clone())
            };
            if let Some(gives) = gives {
                self.annotations[at.id].prices.push(overload.price);
                let agrees = result.is_none_or(|earlier| earlier == gives);
                result = Some(if agrees { gives } else { Ty::Dyn });
            }
        }
        result
    }

    fn element(&mut self, element: &'p Element) -> Compiled<Ty<'s>> {
        let ty = self.expr(&element.value)?;
        match ty.held() {
            _ if !element.optional || ty == Ty::Dyn => Ok(ty),
            Some(held) => Ok(held.clone()),
            None => Err(errors::not_optional(&element.value, &ty)),
        }
    }

    /// Mixed literals pass here, since `format` may take a mixed list. [`super::literals`] refuses them
    /// elsewhere.
    fn join(&mut self, so_far: Option<Ty<'s>>, next: Ty<'s>) -> Option<Ty<'s>> {
        Some(match so_far {
            None => next,
            Some(so_far) if self.unifier.fit(&so_far, &next) => {
                more_general(&so_far, &next).clone()
            }
            Some(_) => Ty::Dyn,
        })
    }

    fn list(&mut self, items: &'p [Element]) -> Compiled<Ty<'s>> {
        let mut joined = None;
        for item in items {
            let next = self.element(item)?;
            joined = self.join(joined, next);
        }
        Ok(Ty::list(joined.unwrap_or_else(|| self.unifier.variable())))
    }

    fn map(&mut self, entries: &'p [(Expr, Element)]) -> Compiled<Ty<'s>> {
        let (mut keys, mut values) = (None, None);
        for (key, value) in entries {
            let next = self.expr(key)?;
            keys = self.join(keys, next);
            let next = self.element(value)?;
            values = self.join(values, next);
        }
        let [keys, values] = [keys, values].map(|ty| ty.unwrap_or_else(|| self.unifier.variable()));
        Ok(Ty::map(keys, values))
    }

    fn comprehension(&mut self, at: &Expr, each: &'p Comprehension) -> Compiled<Ty<'s>> {
        if each.second.is_some() {
            self.require(Feature::TwoVariableMacros, at, "a macro with two variables")?;
        }
        let range = self.expr(&each.range)?;
        let accumulator = self.expr(&each.init)?;
        let range = self.unifier.resolve(&range);
        let (first, second) = match (&range, range.arguments()) {
            (Ty::Generic(Generic::List, _), [item]) if each.second.is_some() => {
                (Ty::Int, item.clone())
            }
            (Ty::Generic(Generic::List, _), [item]) => (item.clone(), Ty::Dyn),
            (Ty::Generic(Generic::Map, _), [key, value]) => (key.clone(), value.clone()),
            (Ty::Dyn | Ty::Variable(_), _) => (self.make_dyn(&range), Ty::Dyn),
            _ => return Err(errors::not_a_range(&each.range, &range)),
        };
        let outer = self.variables.len();
        self.variables
            .push((&each.accumulator, accumulator.clone()));
        self.variables.push((&each.variable, first));
        self.variables
            .extend(each.second.as_deref().map(|name| (name, second)));
        self.expr(&each.condition)?;
        let step = self.expr(&each.step)?;
        // A macro's step always fits its accumulator. Fitting them infers the item type of `[]`.
        self.unifier.fit(&accumulator, &step);
        self.variables.truncate(outer + 1);
        let result = self.expr(&each.result)?;
        self.variables.truncate(outer);
        Ok(self.unifier.resolve(&result))
    }
}
