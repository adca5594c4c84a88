//! Works out whether a webhook's match conditions read a variable that is null in a request.

use super::ast::{Expr, Kind, Literal, op};

/// What a webhook's rule says about the requests that it matches.
#[derive(Clone, Copy, Debug)]
pub struct MatchedRequest<'r> {
    /// `CREATE`, `UPDATE`, `DELETE` or `CONNECT`.
    pub operation: &'r str,
    /// The resource's API group, or `*`.
    pub group: &'r str,
    /// The resource's plural, or `*`.
    pub resource: &'r str,
}

/// A read of a field of a null variable.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct NullRead {
    pub variable: &'static str,
    /// False if the read happens only for some of the requests.
    pub is_certain: bool,
}

/// What is known of a value before there is a request.
#[derive(Clone, PartialEq)]
enum Known {
    Nothing,
    /// The null that this variable holds.
    NullVariable(&'static str),
    /// An object, which is not null.
    Object,
    Literal(Literal),
    Fails(NullRead),
}

impl Known {
    fn of(holds: bool) -> Self {
        Self::Literal(Literal::Bool(holds))
    }

    fn failure(&self) -> Option<NullRead> {
        match self {
            Self::Fails(read) => Some(*read),
            _ => None,
        }
    }

    /// The result of using this value as an object, a list or a map.
    fn dereferenced(self) -> Self {
        match self {
            Self::NullVariable(variable) => Self::Fails(NullRead {
                variable,
                is_certain: true,
            }),
            Self::Fails(_) => self,
            _ => Self::Nothing,
        }
    }

    fn equals(&self, other: &Self) -> Option<bool> {
        use Known::{NullVariable, Object};
        let is_null =
            |value: &Self| matches!(value, NullVariable(_) | Self::Literal(Literal::Null));
        match (self, other) {
            _ if is_null(self) && is_null(other) => Some(true),
            (Object, value) | (value, Object) if is_null(value) => Some(false),
            (Self::Literal(Literal::String(a)), Self::Literal(Literal::String(b))) => Some(a == b),
            _ => None,
        }
    }
}

/// The first condition that fails on a null variable, by its index. The server skips the webhook if
/// any condition is false, whatever the others give, so the conditions guard each other as in `&&`.
pub(crate) fn null_read(
    conditions: &[&Expr],
    request: MatchedRequest,
) -> Option<(usize, NullRead)> {
    let values = Vec::from_iter(conditions.iter().map(|root| request.evaluate(root, &[])));
    let read = logical(&values, false).failure()?;
    Some((
        values.iter().position(|value| value.failure().is_some())?,
        read,
    ))
}

/// `&&` if `decisive` is false, and `||` if it is true. A decisive operand hides another's error.
fn logical(operands: &[Known], decisive: bool) -> Known {
    if operands.contains(&Known::of(decisive)) {
        return Known::of(decisive);
    }
    let is_open = operands.contains(&Known::Nothing);
    match operands.iter().find_map(Known::failure) {
        Some(read) => Known::Fails(NullRead {
            is_certain: read.is_certain && !is_open,
            ..read
        }),
        None if is_open => Known::Nothing,
        None => Known::of(!decisive),
    }
}

/// The result of branches that are taken only for some requests.
fn perhaps(branches: &[Known]) -> Known {
    let read = branches.iter().find_map(Known::failure);
    read.map_or(Known::Nothing, |read| {
        Known::Fails(NullRead {
            is_certain: false,
            ..read
        })
    })
}

impl MatchedRequest<'_> {
    /// `hidden` holds the names that a macro's own variables have taken.
    fn evaluate(self, expr: &Expr, hidden: &[&str]) -> Known {
        if let Some(text) = self.request_field(expr, hidden) {
            return Known::Literal(Literal::String(text));
        }
        let value = |expr: &Expr| self.evaluate(expr, hidden);
        match &expr.kind {
            Kind::Literal(literal) => Known::Literal(literal.clone()),
            Kind::Ident(name) if hidden.contains(&name.as_str()) => Known::Nothing,
            Kind::Ident(name) => self.variable(name),
            Kind::Select { operand, test, .. } => match value(operand) {
                Known::NullVariable(_) if *test => Known::of(false),
                owner => owner.dereferenced(),
            },
            Kind::Comprehension(each) => {
                let mut inner = hidden.to_vec();
                inner.push(&each.variable);
                inner.extend(each.second.as_deref());
                match value(&each.range).dereferenced() {
                    Known::Nothing => perhaps(&[self.evaluate(&each.step, &inner)]),
                    failure => failure,
                }
            }
            kind => {
                let children = expr.children();
                let operands = Vec::from_iter(children.iter().map(|child| value(child)));
                let function = match kind {
                    Kind::Call { function, .. } => function.as_str(),
                    _ => "",
                };
                if let (op::IN, [item, _], [_, list]) = (function, &operands[..], &children[..])
                    && matches!(list.kind, Kind::List(_))
                    && item.failure().is_none()
                {
                    let is_item = |other: &Expr| call(op::EQUAL, &[item.clone(), value(other)]);
                    return logical(
                        &Vec::from_iter(list.children().into_iter().map(is_item)),
                        true,
                    );
                }
                call(function, &operands)
            }
        }
    }

    fn variable(self, name: &str) -> Known {
        match (name, self.operation) {
            ("namespaceObject", _) => Known::NullVariable("namespaceObject"),
            ("object", "DELETE") => Known::NullVariable("object"),
            ("oldObject", "CREATE" | "CONNECT") => Known::NullVariable("oldObject"),
            ("object" | "oldObject", _) => Known::Object,
            _ => Known::Nothing,
        }
    }

    /// The text of a field of `request` that the rule decides.
    fn request_field(self, mut expr: &Expr, hidden: &[&str]) -> Option<String> {
        let mut fields = Vec::new();
        while let Kind::Select {
            operand,
            field,
            test: false,
        } = &expr.kind
        {
            fields.push(field.as_str());
            expr = operand;
        }
        fields.reverse();
        let text = match fields[..] {
            ["operation"] => self.operation,
            ["resource" | "kind", "group"] => self.group,
            ["resource", "resource"] => self.resource,
            _ => return None,
        };
        let is_request = matches!(&expr.kind, Kind::Ident(name) if name == "request");
        (is_request && !hidden.contains(&"request") && text != "*").then(|| text.to_owned())
    }
}

fn call(function: &str, operands: &[Known]) -> Known {
    let failure = operands.iter().find_map(Known::failure);
    match (function, operands, failure) {
        (op::AND, ..) => logical(operands, false),
        (op::OR, ..) => logical(operands, true),
        (op::CONDITIONAL, [test, yes, no], _) => match test {
            Known::Literal(Literal::Bool(true)) => yes.clone(),
            Known::Literal(Literal::Bool(false)) => no.clone(),
            Known::Fails(_) => test.clone(),
            _ => perhaps(operands),
        },
        (_, _, Some(read)) => Known::Fails(read),
        (op::NOT, [Known::Literal(Literal::Bool(holds))], _) => Known::of(!holds),
        (op::EQUAL | op::NOT_EQUAL, [a, b], _) => (a.equals(b))
            .map_or(Known::Nothing, |is_equal| {
                Known::of(is_equal == (function == op::EQUAL))
            }),
        (op::INDEX | "size", [owner, ..], _) | (op::IN, [_, owner], _) => {
            owner.clone().dereferenced()
        }
        _ => Known::Nothing,
    }
}
