//! Expands the macros that Kubernetes enables, and joins a namespace to its function.

use std::ops::Range;

use super::SyntaxError;
use crate::cel::ast::{ACCUMULATOR, Comprehension, Element, Expr, Kind, Literal, op};
use crate::cel::library;

/// `optMap` holds its target twice, so a chain of them doubles at each link.
pub(super) const MAX_COPIES: usize = 100_000;

const SORTED: &str = "@sorted";

/// Builds nodes at the span of the macro's call.
struct Builder(Range<usize>);

/// Expands `target.function(args)` if it is a macro, and otherwise builds a plain call.
pub(super) fn expand(
    span: Range<usize>,
    function: &str,
    target: Option<Expr>,
    mut args: Vec<Expr>,
    spare_nodes: &mut usize,
) -> Result<Expr, SyntaxError> {
    let build = Builder(span);
    let Some(target) = target else {
        return match (function, args.len()) {
            ("has", 1) => build.has(args.remove(0)),
            _ => Ok(build.call(function, args)),
        };
    };
    match (function, args.len()) {
        ("all" | "exists" | "exists_one" | "filter", 2) | ("map", 2 | 3) => {
            build.comprehension(function, target, args, 1)
        }
        ("all" | "exists" | "exists_one" | "existsOne", 3)
        | ("transformList" | "transformMap" | "transformMapEntry", 3 | 4) => {
            build.comprehension(function, target, args, 2)
        }
        ("sortBy", 2) => build.sort_by(target, args),
        ("optMap" | "optFlatMap", 2) => {
            let left = spare_nodes.checked_sub(target.descendants().count());
            *spare_nodes = left.ok_or_else(|| {
                let message = format!("its macros expand past the limit of {MAX_COPIES} nodes");
                SyntaxError::new(build.0.clone(), message).with_help("chain fewer `optMap` calls")
            })?;
            build.optional_map(function, target, args)
        }
        _ => Ok(match &target.kind {
            Kind::Ident(name) if is_namespaced(name, function) => {
                build.call(&format!("{name}.{function}"), args)
            }
            _ => build.method(function, target, args),
        }),
    }
}

/// A function with a two-part name, such as `sets.contains`, wins over a method of a variable.
fn is_namespaced(namespace: &str, function: &str) -> bool {
    library::find(&format!("{namespace}.{function}")).is_some()
}

fn variable(function: &str, argument: &Expr) -> Result<String, SyntaxError> {
    let complaint = match &argument.kind {
        Kind::Ident(name) if name != "__result__" || function.starts_with("opt") => {
            // The server declares `.x` with its dot, so that nothing can refer to it.
            let dot = if argument.span.len() > name.len() {
                "."
            } else {
                ""
            };
            return Ok(format!("{dot}{name}"));
        }
        Kind::Ident(_) => "`__result__` is reserved".to_owned(),
        _ => format!("`{function}` needs a variable's name here"),
    };
    Err(SyntaxError::new(argument.span.clone(), complaint))
}

impl Builder {
    fn node(&self, kind: Kind) -> Expr {
        Expr::new(self.0.clone(), kind)
    }

    fn ident(&self, name: &str) -> Expr {
        self.node(Kind::Ident(name.trim_start_matches('.').to_owned()))
    }

    fn bool(&self, value: bool) -> Expr {
        self.node(Kind::Literal(Literal::Bool(value)))
    }

    fn int(&self, value: i64) -> Expr {
        self.node(Kind::Literal(Literal::Int(value)))
    }

    fn list(&self, item: Option<Expr>) -> Expr {
        let item = item.map(|value| Element {
            value,
            optional: false,
        });
        self.node(Kind::List(item.into_iter().collect()))
    }

    fn call(&self, function: &str, args: impl Into<Vec<Expr>>) -> Expr {
        self.node(Kind::call(function, args))
    }

    fn method(&self, function: &str, target: Expr, args: Vec<Expr>) -> Expr {
        self.node(Kind::Call {
            function: function.to_owned(),
            target: Some(Box::new(target)),
            args,
        })
    }

    fn has(&self, mut argument: Expr) -> Result<Expr, SyntaxError> {
        let Kind::Select { test, .. } = &mut argument.kind else {
            return Err(SyntaxError::new(
                argument.span.clone(),
                "`has` takes a field, as in `has(self.name)`",
            )
            .with_help("for a map's key, write `'key' in self`"));
        };
        *test = true;
        argument.span = self.0.clone();
        Ok(argument)
    }

    /// `args` are the names of `variables` variables, perhaps a filter, and the body.
    fn comprehension(
        &self,
        function: &str,
        range: Expr,
        mut args: Vec<Expr>,
        variables: usize,
    ) -> Result<Expr, SyntaxError> {
        let first = variable(function, &args[0])?;
        let second = (variables == 2)
            .then(|| variable(function, &args[1]))
            .transpose()?;
        if second.as_ref() == Some(&first) {
            return Err(SyntaxError::new(
                args[1].span.clone(),
                format!("both variables are called `{first}`"),
            ));
        }
        let body = args.remove(args.len() - 1);
        let mut filter = args.drain(variables..).next();
        let accumulator = || self.ident(ACCUMULATOR);
        let append = |item| self.call(op::ADD, [accumulator(), self.list(Some(item))]);
        let no_entries = || self.node(Kind::Map(Vec::new()));
        let (mut condition, mut result) = (self.bool(true), accumulator());
        let (init, mut step) = match function {
            "all" => {
                condition = self.call(op::NOT_STRICTLY_FALSE, [accumulator()]);
                (self.bool(true), self.call(op::AND, [accumulator(), body]))
            }
            "exists" => {
                condition = self.call(
                    op::NOT_STRICTLY_FALSE,
                    [self.call(op::NOT, [accumulator()])],
                );
                (self.bool(false), self.call(op::OR, [accumulator(), body]))
            }
            "exists_one" | "existsOne" => {
                filter = Some(body);
                result = self.call(op::EQUAL, [accumulator(), self.int(1)]);
                (
                    self.int(0),
                    self.call(op::ADD, [accumulator(), self.int(1)]),
                )
            }
            "filter" => {
                filter = Some(body);
                (self.list(None), append(self.ident(&first)))
            }
            "transformMap" => (
                no_entries(),
                self.call(op::MAP_INSERT, [accumulator(), self.ident(&first), body]),
            ),
            "transformMapEntry" => (
                no_entries(),
                self.call(op::MAP_INSERT, [accumulator(), body]),
            ),
            _ => (self.list(None), append(body)),
        };
        if let Some(filter) = filter {
            step = self.call(op::CONDITIONAL, [filter, step, accumulator()]);
        }
        Ok(self.node(Kind::Comprehension(Box::new(Comprehension {
            range,
            variable: first,
            second,
            accumulator: ACCUMULATOR.to_owned(),
            init,
            condition,
            step,
            result,
        }))))
    }

    /// `result`, with `name` bound to `value` as the accumulator of a loop that never runs.
    fn bind(&self, name: String, value: Expr, result: Expr) -> Expr {
        self.node(Kind::Comprehension(Box::new(Comprehension {
            range: self.list(None),
            variable: "#unused".to_owned(),
            second: None,
            init: value,
            condition: self.bool(false),
            step: self.ident(&name),
            accumulator: name,
            result,
        })))
    }

    fn sort_by(&self, target: Expr, args: Vec<Expr>) -> Result<Expr, SyntaxError> {
        if matches!(
            target.kind,
            Kind::Literal(_) | Kind::Map(_) | Kind::Message { .. }
        ) {
            return Err(SyntaxError::new(target.span, "`sortBy` needs a list"));
        }
        let keys = self.comprehension("sortBy", self.ident(SORTED), args, 1)?;
        let sorted = self.method(op::SORT_BY, self.ident(SORTED), vec![keys]);
        Ok(self.bind(SORTED.to_owned(), target, sorted))
    }

    fn optional_map(
        &self,
        function: &str,
        target: Expr,
        mut args: Vec<Expr>,
    ) -> Result<Expr, SyntaxError> {
        let name = variable(function, &args[0])?;
        let value = self.method("value", target.clone(), Vec::new());
        let mut mapped = self.bind(name, value, args.remove(1));
        if function == "optMap" {
            mapped = self.call("optional.of", [mapped]);
        }
        let present = self.method("hasValue", target, Vec::new());
        Ok(self.call(
            op::CONDITIONAL,
            [present, mapped, self.call("optional.none", [])],
        ))
    }
}
