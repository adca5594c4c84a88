//! Which parts of a value a rule looks at.

use super::ast::{Expr, Kind, op};
use crate::model::{Path, Rule, Step, cel_name};

/// How much of the value at a path is looked at.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Extent {
    Presence,
    /// The rule reads the value's size or keys.
    Members,
    Whole,
}

#[derive(Clone)]
pub(crate) struct Read {
    /// The path from `self`. `Step::Items` stands for any index or key.
    pub path: Path,
    pub extent: Extent,
}

impl Read {
    /// Whether it reads what is at `steps`, or something inside that.
    pub(crate) fn passes(&self, steps: &[Step]) -> bool {
        steps.len() <= self.path.steps().len() && self.is_in_line(steps)
    }

    /// Whether the rule reads a value that contains the value at `steps`.
    pub(crate) fn encloses(&self, steps: &[Step]) -> bool {
        let depth = steps.len().saturating_sub(self.path.steps().len());
        let reaches = match self.extent {
            Extent::Presence => false,
            Extent::Members => depth == 1,
            Extent::Whole => depth > 0,
        };
        reaches && self.is_in_line(steps)
    }

    /// Whether it uses all of what is at `steps`, as a comparison does.
    pub(crate) fn includes(&self, steps: &[Step]) -> bool {
        self.extent == Extent::Whole
            && steps.len() >= self.path.steps().len()
            && self.is_in_line(steps)
    }

    fn is_in_line(&self, steps: &[Step]) -> bool {
        (self.path.steps().iter().zip(steps)).all(|pair| match pair {
            (Step::Field(a), Step::Field(b)) => a == b,
            _ => true,
        })
    }
}

/// The variables in scope, and the places that they stand for.
type Scope<'e> = Vec<(&'e str, Option<Path>)>;

pub(crate) fn reads(rule: &Rule) -> Vec<Read> {
    let Ok(program) = super::parse(&rule.rule) else {
        let (path, extent) = (Path::root(), Extent::Whole);
        return vec![Read { path, extent }];
    };
    let scope = ["self", "oldSelf"].map(|name| (name, Some(Path::root())));
    let mut found = Vec::new();
    visit(&program.root, Extent::Whole, &scope.into(), &mut found);
    found
}

/// Notes what `expr` reads. If `expr` only selects a field, this returns the field's path.
fn visit<'e>(
    expr: &'e Expr,
    extent: Extent,
    scope: &Scope<'e>,
    found: &mut Vec<Read>,
) -> Option<Path> {
    let mut member = |owner, name: &str| {
        let owner = visit(owner, Extent::Presence, scope, found)?;
        Some(owner.field(&cel_name::unescape(name)?))
    };
    let place = match (&expr.kind, &expr.children()[..]) {
        (Kind::Ident(name), _) => scope.iter().rfind(|(bound, _)| bound == name)?.1.clone(),
        (
            Kind::Select {
                field, test: false, ..
            },
            [owner],
        ) => member(owner, field),
        (Kind::Select { field, .. }, [owner]) => {
            let (path, extent) = (member(owner, field)?, Extent::Presence);
            found.push(Read { path, extent });
            None
        }
        (Kind::Call { function, .. }, [owner, name]) if function == op::OPTIONAL_SELECT => {
            member(owner, name.as_str()?)
        }
        (Kind::Call { function, .. }, [owner, key])
            if function == op::INDEX || function == op::OPTIONAL_INDEX =>
        {
            visit(key, Extent::Whole, scope, found);
            Some(visit(owner, Extent::Presence, scope, found)?.with(Step::Items))
        }
        (Kind::Call { function, .. }, [measured]) if function == "size" => {
            visit(measured, Extent::Members, scope, found);
            None
        }
        (Kind::Comprehension(each), _) => {
            let range = visit(&each.range, Extent::Members, scope, found);
            visit(&each.init, Extent::Whole, scope, found);
            let element = range.map(|range| range.with(Step::Items));
            let mut inner = scope.clone();
            inner.push((&each.accumulator, None));
            visit(&each.result, Extent::Whole, &inner, found);
            let variables = [Some(&each.variable), each.second.as_ref()]
                .into_iter()
                .flatten();
            inner.extend(variables.map(|name| (name.as_str(), element.clone())));
            visit(&each.step, Extent::Whole, &inner, found);
            None
        }
        (_, operands) => {
            for operand in operands {
                visit(operand, Extent::Whole, scope, found);
            }
            None
        }
    };
    found.extend(place.clone().map(|path| Read { path, extent }));
    place
}
