//! The names that stand for something without being declared: those of types.

use crate::cel::ast::{Expr, Kind};
use crate::cel::types::{Opaque, Ty};

/// The type of `name` as a value.
pub(super) fn builtin(name: &str) -> Option<Ty<'static>> {
    let named = match name.strip_prefix("google.protobuf.") {
        Some("NullValue.NULL_VALUE") => return Some(Ty::Int),
        Some(message) => protobuf(message)?,
        None => match name {
            "null_type" => Ty::Null,
            "list" => Ty::list(Ty::Dyn),
            "map" => Ty::map(Ty::Dyn, Ty::Dyn),
            "optional_type" => Ty::optional(Ty::Dyn),
            "type" => Ty::type_of(Ty::Dyn),
            "net.IP" => Ty::Opaque(Opaque::Ip),
            "net.CIDR" => Ty::Opaque(Opaque::Cidr),
            _ => Ty::scalar(name)?,
        },
    };
    Some(Ty::type_of(named))
}

fn protobuf(message: &str) -> Option<Ty<'static>> {
    Some(match message {
        "Duration" => Ty::Duration,
        "Timestamp" => Ty::Timestamp,
        "BoolValue" => Ty::Bool,
        "Int32Value" | "Int64Value" => Ty::Int,
        "UInt32Value" | "UInt64Value" => Ty::Uint,
        "FloatValue" | "DoubleValue" => Ty::Double,
        "StringValue" => Ty::String,
        "BytesValue" => Ty::Bytes,
        "ListValue" => Ty::list(Ty::Dyn),
        "Struct" => Ty::map(Ty::String, Ty::Dyn),
        "Any" | "Empty" | "Value" => Ty::Dyn,
        _ => return None,
    })
}

/// Works like [`builtin`] for a name with dots. Such a name wins over a variable named like its first
/// part.
pub(super) fn dotted(expr: &Expr) -> Option<Ty<'static>> {
    let mut parts = [""; 4];
    let mut rest = expr;
    for first in (0..parts.len()).rev() {
        match &rest.kind {
            Kind::Select {
                operand,
                field,
                test: false,
            } => (parts[first], rest) = (field, operand),
            Kind::Ident(name) if name == "net" || name == "google" => {
                parts[first] = name;
                return builtin(&parts[first..].join("."));
            }
            _ => break,
        }
    }
    None
}
