//! The message and the help for each type error.

use super::{CompileError, Fault, type_names};
use crate::cel::ast::{Expr, Kind, op};
use crate::cel::types::{Generic, Opaque, Ty};
use crate::cel::{View, library};
use crate::model::{cel_name, nearest};
use crate::server_version::Feature;

const BUILD_TEXT: &str =
    "build the text with `'%s'.format([value])`, or before Kubernetes 1.30 with `string(value)`";

type Error = Box<CompileError>;

/// Libraries that CEL's manual describes, and that no CRD can use.
const ABSENT_NAMESPACES: [&str; 5] = ["base64", "cel", "jsonpatch", "math", "regex"];

/// The most fields or signatures that a help lists.
const LISTED: usize = 8;

fn did_you_mean<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    nearest(word, known).map(|name| format!("did you mean `{name}`?"))
}

fn listed(items: &[impl AsRef<str>]) -> String {
    let shown: Vec<_> = items
        .iter()
        .take(LISTED)
        .map(|item| format!("`{}`", item.as_ref()))
        .collect();
    shown.join(", ") + if items.len() > LISTED { ", ..." } else { "" }
}

pub(super) fn unknown_variable<'a>(
    at: &Expr,
    name: &str,
    declared: impl Iterator<Item = &'a str>,
    own: View,
) -> Error {
    // Leave out the names that a rule cannot write, such as a macro's accumulator.
    let declared = declared.filter(|name| !name.starts_with(['@', '#', '.']));
    let help = match own.field(name) {
        Some(_) => format!("write `self.{name}`"),
        None => did_you_mean(name, declared)
            .unwrap_or_else(|| "a rule sees only `self` and `oldSelf`; quote a string".to_owned()),
    };
    CompileError::new(Fault::UnknownName, at, format!("`{name}` is not defined")).with_help(help)
}

pub(super) fn unknown_function(at: &Expr, function: &str, receiver: Option<&Expr>) -> Error {
    let namespace = match receiver.map(|receiver| &receiver.kind) {
        Some(Kind::Ident(name)) => name.as_str(),
        _ => "",
    };
    let full = format!("{namespace}.{function}");
    let (name, help) = match function {
        _ if ABSENT_NAMESPACES.contains(&namespace) => (
            full.as_str(),
            Some(format!(
                "Kubernetes leaves CEL's `{namespace}` library out of CRDs"
            )),
        ),
        "existsOne" => {
            let message = "`existsOne` takes two variables and an expression";
            let help = "with one variable, write `exists_one`".to_owned();
            return CompileError::new(Fault::UnknownName, at, message).with_help(help);
        }
        "all" | "exists" | "exists_one" | "filter" | "map" | "optMap" | "optFlatMap" | "sortBy" => {
            let message =
                format!("`{function}` is a method that takes a variable and an expression");
            let help = format!("write `value.{function}(x, ...)`");
            return CompileError::new(Fault::UnknownName, at, message).with_help(help);
        }
        "has" => (function, Some("write `has(self.field)`".to_owned())),
        "len" | "length" | "count" => (function, Some("did you mean `size`?".to_owned())),
        _ => {
            let within = library::names().filter(|name| name.split('.').next() == Some(namespace));
            (
                function,
                did_you_mean(&full, within).or_else(|| did_you_mean(function, library::names())),
            )
        }
    };
    CompileError::new(
        Fault::UnknownName,
        at,
        format!("there is no function `{name}`"),
    )
    .with_help(help)
}

/// `what` is in CEL only on servers that have `feature`.
pub(super) fn too_new(at: &Expr, what: &str, feature: Feature) -> Error {
    let message = format!("{what} needs Kubernetes {}", feature.since());
    let help = format!("for older servers, {}", feature.substitute());
    CompileError::new(Fault::UnknownName, at, message).with_help(help)
}

pub(super) fn reserved_field(at: &Expr, field: &str) -> Error {
    let since = Feature::ReservedWordFields.since();
    let message = format!("selecting the reserved word `{field}` needs Kubernetes {since}");
    let help = format!("write `__{field}__`, which works on every version");
    CompileError::new(Fault::UnknownField, at, message).with_help(help)
}

pub(super) fn unknown_field(at: &Expr, owner: View, field: &str) -> Error {
    let fields: Vec<_> = owner.fields().collect();
    let declared = || {
        owner
            .schema()
            .into_iter()
            .flat_map(|schema| schema.properties.keys())
    };
    let is_declared = |name: &str| declared().any(|declared| declared == name);
    // `self.max-size` reads as a subtraction from `self.max`.
    let needs_escape = |name: &&String| {
        let rest = name.strip_prefix(field);
        rest.is_some_and(|rest| {
            rest.starts_with(['-', '.', '/']) || (rest.is_empty() && field.contains("__"))
        })
    };
    let escaped = declared()
        .filter(needs_escape)
        .find_map(|name| Some((name, cel_name::escape(name)?)));
    let help = if owner.schema().is_none() {
        "of a resource's metadata, rules see only `name` and `generateName`".to_owned()
    } else if cel_name::unescape(field).is_some_and(|name| is_declared(&name)) {
        "rules cannot see a field without a type, or a list or map of such; give it a type"
            .to_owned()
    } else if let Some((name, spelt)) = escaped {
        format!("a rule spells `{name}` as `{spelt}`")
    } else if let Some(help) = did_you_mean(field, fields.iter().map(AsRef::as_ref)) {
        help
    } else if fields.is_empty() {
        "rules see only the fields that the schema declares, and it declares none here".to_owned()
    } else {
        format!("the fields are {}", listed(&fields))
    };
    CompileError::new(
        Fault::UnknownField,
        at,
        format!("there is no field `{field}`"),
    )
    .with_help(help)
}

pub(super) fn no_fields(at: &Expr, owner: &Ty, field: &str) -> Error {
    let help = if library::overloads(field)
        .iter()
        .any(|overload| overload.is_method)
    {
        Some(format!("call it: `.{field}()`"))
    } else {
        owner
            .is(Generic::List)
            .then(|| format!("test each item: `.all(x, x.{field} ...)`"))
    };
    let message = format!("a value of type {owner} has no field `{field}`");
    CompileError::new(Fault::UnknownField, at, message).with_help(help)
}

pub(super) fn no_overload(at: &Expr, function: &str, is_method: bool, given: &[Ty]) -> Error {
    let operator = function.trim_matches(['_', '@']);
    let is_operator = operator != function;
    let is_macro =
        matches!(&at.kind, Kind::Call { args, .. } if args.iter().any(|arg| arg.span == at.span));
    let message = match (function, given) {
        (op::AND | op::OR, [_, test]) | (op::CONDITIONAL, [test, ..]) if is_macro => {
            format!("the macro's test has type {test}, and must be a bool")
        }
        (op::CONDITIONAL, [Ty::Bool | Ty::Dyn, yes, no]) => {
            format!("the branches of `?:` have different types, {yes} and {no}")
        }
        (op::CONDITIONAL, [test, ..]) => {
            format!("the test of `?:` has type {test}, and must be a bool")
        }
        (op::INDEX | op::OPTIONAL_INDEX, [owner, key]) => {
            format!("{owner} cannot be indexed by {key}")
        }
        (op::MAP_INSERT, [.., last]) => {
            format!("`transformMapEntry` needs a map, and is given {last}")
        }
        (op::SORT_BY, [list, keys]) => {
            let key = keys.arguments().first().unwrap_or(keys);
            format!("`sortBy` cannot sort {list} by a value of type {key}")
        }
        (_, [only]) if is_operator => format!("`{operator}` does not apply to {only}"),
        (_, [left, right]) if is_operator => {
            format!("`{operator}` does not apply to {left} and {right}")
        }
        _ => {
            let mut types: Vec<_> = given.iter().map(Ty::to_string).collect();
            let receiver = if is_method {
                types.remove(0) + "."
            } else {
                String::new()
            };
            format!("there is no `{receiver}{function}({})`", types.join(", "))
        }
    };
    let help = if given.iter().any(|ty| ty.held().is_some()) && function != "orValue" {
        Some("take the value out of an optional with `.orValue(...)`, or `.value()` after `.hasValue()`".to_owned())
    } else if matches!(function, "hasValue" | "value" | "orValue")
        && given.first().is_some_and(|ty| ty.held().is_none())
    {
        Some(
            "`self.?field` is an optional, and so is `oldSelf` with `optionalOldSelf: true`"
                .to_owned(),
        )
    } else if is_operator {
        operator_help(function, given).map(str::to_owned)
    } else {
        let usages: Vec<_> = library::overloads(function)
            .iter()
            .map(|o| o.usage(function))
            .collect();
        (function != op::MAP_INSERT).then(|| format!("it is called as {}", listed(&usages)))
    };
    CompileError::new(Fault::Mismatch, at, message).with_help(help)
}

fn operator_help(function: &str, given: &[Ty]) -> Option<&'static str> {
    let either = |ty: Ty| given.contains(&ty);
    let is_number = |ty: &Ty| matches!(ty, Ty::Int | Ty::Uint | Ty::Double);
    Some(match (function, given) {
        (op::AND | op::OR | op::NOT | op::CONDITIONAL, _) => return None,
        (op::INDEX | op::OPTIONAL_INDEX, [Ty::Object(_), _]) | (op::IN, [_, Ty::Object(_)]) => {
            "an object is not a map: write `self.field` and `has(self.field)`"
        }
        (op::IN, [_, Ty::String]) => "write `text.contains(part)`",
        (op::EQUAL | op::NOT_EQUAL, [Ty::Object(_), Ty::Object(_)]) => {
            "objects at two places in a schema differ in type: compare their fields, or wrap one in `dyn()`"
        }
        (_, [left, right]) if left != right && is_number(left) && is_number(right) => {
            "convert one with `int()` or `double()`, or write the literal in the other's type: `1`, `1.0`"
        }
        _ if either(Ty::Null) => {
            "test for a field with `has(self.field)`; a null field counts as absent"
        }
        _ if either(Ty::Opaque(Opaque::Quantity)) || either(Ty::Opaque(Opaque::Semver)) => {
            "use its methods, such as `isLessThan`, `isGreaterThan` and `compareTo`"
        }
        _ if !either(Ty::String) => return None,
        _ if either(Ty::Timestamp) => "convert the string: `timestamp('2025-01-01T00:00:00Z')`",
        _ if either(Ty::Duration) => "convert the string: `duration('1h')`",
        _ if either(Ty::Bytes) => "a field of format `byte` holds bytes: write `b'...'`",
        (op::ADD, _) => BUILD_TEXT,
        _ => return None,
    })
}

pub(super) fn not_optional(at: &Expr, ty: &Ty) -> Error {
    let message = format!("`?` needs an optional after it, and is given {ty}");
    CompileError::new(Fault::Mismatch, at, message)
        .with_help("write `?self.?field`, or drop the `?`".to_owned())
}

pub(super) fn not_a_range(at: &Expr, ty: &Ty) -> Error {
    let message = format!("a macro runs over a list or a map, and is given {ty}");
    let help = ty
        .held()
        .map(|_| "take the value out first: `.orValue([])`".to_owned());
    CompileError::new(Fault::Mismatch, at, message).with_help(help)
}

pub(super) fn message_literal(at: &Expr, name: &str) -> Error {
    let is_message = name.starts_with("google.protobuf.")
        || matches!(name, "duration" | "timestamp" | "null_type");
    if is_message && type_names::builtin(name).is_some() {
        return CompileError::new(
            Fault::Undecided,
            at,
            "crdgen does not follow protobuf messages",
        );
    }
    CompileError::new(
        Fault::UnknownName,
        at,
        format!("there is no message type `{name}`"),
    )
    .with_help("a rule cannot build an object; a map is written `{'key': value}`".to_owned())
}

pub(super) fn wrong_result(at: &Expr, ty: &Ty, wanted: &Ty) -> Error {
    let help = match (ty.held(), ty, wanted) {
        (Some(_), _, Ty::Bool) => "end it with `.orValue(true)`",
        (Some(_), ..) => "end it with `.orValue('')`",
        (_, Ty::Dyn, Ty::Bool) => "compare it: `... == true`",
        (.., Ty::Bool) => "compare it with something",
        _ => BUILD_TEXT,
    };
    let message = format!("the result has type {ty}, and must be a {wanted}");
    CompileError::new(Fault::Result, at, message).with_help(help.to_owned())
}
