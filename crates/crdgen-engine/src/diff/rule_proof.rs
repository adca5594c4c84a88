//! Proves that a rule holds for every old value, where it only concerns what those cannot have:
//! `!has(self.newField) || ..`, or `self.kind != 'NewValue' || ..`.

use serde_json::Value;

use crate::cel::ast::{Expr, Kind, Literal, op};
use crate::model::{Rule, Schema, cel_name};

/// `new` is the node that has the rule, and `old` what it was.
pub(super) fn always_holds(rule: &Rule, old: &Schema, new: &Schema) -> bool {
    crate::cel::parse(&rule.rule)
        .is_ok_and(|program| Nodes { old, new }.truth(&program.root) == Some(true))
}

#[derive(Clone, Copy)]
struct Nodes<'s> {
    old: &'s Schema,
    new: &'s Schema,
}

impl Nodes<'_> {
    /// `None` if it depends on the value. In CEL, a decided side of `&&` or `||` hides an error in
    /// the other.
    fn truth(self, expr: &Expr) -> Option<bool> {
        let (function, args) = match &expr.kind {
            Kind::Literal(Literal::Bool(truth)) => return Some(*truth),
            Kind::Select {
                operand,
                field,
                test: true,
            } => return self.at(operand)?.has(&cel_name::unescape(field)?),
            Kind::Call { function, args, .. } => (function.as_str(), args.as_slice()),
            _ => return None,
        };
        match (function, args) {
            (op::NOT, [inner]) => self.truth(inner).map(|truth| !truth),
            (op::AND | op::OR, [a, b]) => {
                let (decisive, both) = (function == op::OR, [self.truth(a), self.truth(b)]);
                if both.contains(&Some(decisive)) {
                    Some(decisive)
                } else {
                    both[0].and(both[1])
                }
            }
            (op::CONDITIONAL, [condition, then, otherwise]) => {
                self.truth(if self.truth(condition)? {
                    then
                } else {
                    otherwise
                })
            }
            (op::EQUAL | op::NOT_EQUAL, [field, literal]) => {
                let (values, text) = (
                    self.at(field)?.old.allowed_values(),
                    Value::from(literal.as_str()?),
                );
                (!values.is_empty() && !values.contains(&text)).then_some(function == op::NOT_EQUAL)
            }
            _ => None,
        }
    }

    fn has(self, name: &str) -> Option<bool> {
        let is_pruned = self.old.member(name).is_none()
            && !self.old.preserve_unknown_fields
            && self.old.additional_properties.is_none();
        let is_supplied =
            ["apiVersion", "kind", "metadata", "name", "generateName"].contains(&name);
        (is_pruned && !is_supplied && self.new.properties.get(name)?.default.is_none())
            .then_some(false)
    }

    /// The nodes of `self.a.b`, if every old value has something there.
    fn at(self, expr: &Expr) -> Option<Self> {
        match &expr.kind {
            Kind::Ident(name) if name == "self" => Some(self),
            Kind::Select {
                operand,
                field,
                test: false,
            } => {
                let (owner, name) = (self.at(operand)?, cel_name::unescape(field)?);
                let (old, new) = (
                    owner.old.properties.get(&*name)?,
                    owner.new.properties.get(&*name)?,
                );
                let is_there = owner.old.requires(&name) && old.default.is_none()
                    || old.default.is_some() && old.default == new.default;
                (is_there && !old.nullable).then_some(Self { old, new })
            }
            _ => None,
        }
    }
}
