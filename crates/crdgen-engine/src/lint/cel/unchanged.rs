//! Comparisons with `oldSelf` that fail for a value that has not changed.

use super::Site;
use crate::cel::Program;
use crate::cel::ast::{Expr, Kind, op};
use crate::lint::sink::FindingSink;
use crate::model::{LintRule, ListType, Node, Path, Schema, Type, cel_name};
use crate::server_version::Feature;
use crate::{Target, Targets};

/// Why the server can find a value unequal to itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trap {
    /// The server indexes a set by the items' JSON, but looks up their typed values.
    TypedSet,
    /// The server looks for a map list's key under its escaped CEL name.
    EscapedKey,
    /// The server decodes base64 with the alphabet for URLs.
    Bytes,
    /// The server reads an optional `oldSelf` without its schema, so a time in it is a string.
    TimeInOptional,
}

impl Trap {
    /// The first trap for `==` at or below `schema`, and its path from there. Later servers have
    /// only some of the traps of the oldest.
    pub fn within(schema: &Schema) -> Option<(Path, Self)> {
        Self::find(schema, false, Targets::all().oldest())
    }

    fn find(schema: &Schema, is_optional: bool, target: Target) -> Option<(Path, Self)> {
        let mut found = None;
        schema.walk_while(|node| {
            // A field without a type is compared as plain JSON.
            let is_seen = found.is_none() && !node.in_junctor && node.schema.ty.is_some();
            if is_seen {
                let is_stripped = is_optional && node.parent.is_some() && is_time(node.schema);
                let trap =
                    Self::at(node.schema, target).or(is_stripped.then_some(Self::TimeInOptional));
                found = trap.map(|trap| (node.path(), trap));
            }
            is_seen
        });
        found
    }

    fn at(schema: &Schema, target: Target) -> Option<Self> {
        let is_plain = |items: &Schema| match items.ty {
            Some(Type::Object | Type::Array) => false,
            // A time with an offset such as `+05:30` is still unequal to itself on newer servers.
            _ if items.format.as_deref() == Some("date-time") => false,
            _ if items.is(Type::Number) || is_time(items) || is_bytes(items) => {
                target.has(Feature::TypedListKeys)
            }
            _ => true,
        };
        let is_escaped = |key: &String| cel_name::escape(key).is_some_and(|spelt| spelt != *key);
        match (schema.list_type, schema.items.as_deref()) {
            (Some(ListType::Set), Some(items)) if !is_plain(items) => Some(Self::TypedSet),
            (Some(ListType::Map), _) if schema.list_map_keys.iter().any(is_escaped) => {
                Some(Self::EscapedKey)
            }
            _ => (is_bytes(schema) && !target.has(Feature::StandardBase64)).then_some(Self::Bytes),
        }
    }

    fn cause(self) -> &'static str {
        match self {
            Self::TypedSet => {
                "is a set of times, bytes, numbers, objects or lists, which the server finds unequal to itself"
            }
            Self::EscapedKey => {
                "is a list-map with a key that CEL escapes, which the server overlooks when it compares"
            }
            Self::Bytes => {
                "has `format: byte`, which rules cannot read once it holds a `+` or a `/`"
            }
            Self::TimeInOptional => {
                "is a time or a duration, which is a string when read through an optional `oldSelf`"
            }
        }
    }

    fn help(self) -> &'static str {
        match self {
            Self::TypedSet | Self::EscapedKey => {
                "compare that list as `size(a) == size(b) && a.all(x, x in b)`, or make it atomic"
            }
            Self::Bytes => {
                "give it a `pattern` in place of the format, or compare only the other fields"
            }
            Self::TimeInOptional => "move the comparison to a rule without `optionalOldSelf`",
        }
    }
}

fn is_time(schema: &Schema) -> bool {
    schema.is(Type::String)
        && matches!(
            schema.format.as_deref(),
            Some("date" | "date-time" | "duration")
        )
}

fn is_bytes(schema: &Schema) -> bool {
    schema.is(Type::String) && schema.format.as_deref() == Some("byte")
}

/// An expression that only selects fields from `self` or `oldSelf`.
struct Selection {
    is_old: bool,
    /// Whether the expression takes the value out of an optional `oldSelf`.
    is_optional: bool,
    path: Path,
}

impl Selection {
    fn of(expr: &Expr) -> Option<Self> {
        let field = |operand, field: &str| {
            let owner = Self::of(operand)?;
            Some(Self {
                path: owner.path.field(&cel_name::unescape(field)?),
                ..owner
            })
        };
        match &expr.kind {
            Kind::Ident(name) if name == "self" || name == "oldSelf" => Some(Self {
                is_old: name == "oldSelf",
                is_optional: false,
                path: Path::root(),
            }),
            Kind::Select {
                operand,
                field: name,
                test: false,
            } => field(operand, name),
            Kind::Call {
                function,
                target,
                args,
            } => match (function.as_str(), target, &args[..]) {
                (op::OPTIONAL_SELECT, _, [operand, name]) => field(operand, name.as_str()?),
                ("value" | "orValue", Some(optional), _) => {
                    let held = Self::of(optional)?;
                    let is_variable = matches!(optional.kind, Kind::Ident(_));
                    Some(Self {
                        is_optional: held.is_optional || is_variable,
                        ..held
                    })
                }
                _ => None,
            },
            _ => None,
        }
    }
}

/// The operands of `a == b`, `a != b` or `a in [b]`.
fn compared(expr: &Expr) -> Option<[&Expr; 2]> {
    let Kind::Call { function, args, .. } = &expr.kind else {
        return None;
    };
    match (function.as_str(), &args[..]) {
        (op::EQUAL | op::NOT_EQUAL, [left, right]) => Some([left, right]),
        (
            op::IN,
            [
                left,
                Expr {
                    kind: Kind::List(items),
                    ..
                },
            ],
        ) => Some([left, &items.first()?.value]),
        _ => None,
    }
}

pub(super) fn check(program: &Program, node: &Node, site: &Site, sink: &mut FindingSink) {
    let target = sink.target;
    let trap_of = |[left, right]: [&Expr; 2]| {
        let (left, right) = (Selection::of(left)?, Selection::of(right)?);
        if left.is_old == right.is_old || left.path != right.path {
            return None;
        }
        let schema = node.schema.at(&left.path)?;
        let is_optional =
            (left.is_optional || right.is_optional) && !target.has(Feature::TypedOptionals);
        let is_stripped = is_optional && !left.path.steps().is_empty() && is_time(schema);
        let stripped = is_stripped.then(|| (Path::root(), Trap::TimeInOptional));
        let (below, trap) = stripped.or_else(|| Trap::find(schema, is_optional, target))?;
        Some((site.path.join(&left.path).join(&below), trap))
    };
    let expressions = program.uses_old_self.then(|| program.root.descendants());
    if let Some((path, trap)) = expressions
        .into_iter()
        .flatten()
        .filter_map(compared)
        .find_map(trap_of)
    {
        let message = format!(
            "the comparison with `oldSelf` can fail for an unchanged value, and then blocks every update: `{path}` {}",
            trap.cause()
        );
        site.error(
            LintRule::CelUnequalToItself,
            "rule",
            message,
            trap.help(),
            sink,
        );
    }
}
