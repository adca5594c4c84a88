//! The Rust type of a boolean, a number or a string. It must hold every value that the server would
//! store. The server enforces bounds, but not a format such as `int32`.

use crdgen_core::toolkit::QUANTITY;
use crdgen_engine::model::{Schema, Type};
use serde_json::json;

use super::build::Types;
use super::markers::{KEEPS_UNKNOWN, Keywords};
use super::model::{Integer, StoredType, Ty};

/// An `f64` holds every integer up to this one. The server keeps all 64 bits of an integer.
const EXACT_IN_FLOAT: i64 = 1 << 53;

const fn integer(name: &'static str, least: i64, most: i64, format: &'static str) -> Integer {
    Integer {
        name,
        least,
        most,
        format,
    }
}

const I64: Integer = integer("i64", i64::MIN, i64::MAX, "int64");
const U64: Integer = integer("u64", 0, i64::MAX, "int64");
const I32: Integer = integer("i32", i32::MIN as i64, i32::MAX as i64, "int32");

/// The types of fewer than 64 bits, each with the format that names it.
const NARROW: [(&str, Integer); 6] = [
    ("uint8", integer("u8", 0, u8::MAX as i64, "int32")),
    (
        "int8",
        integer("i8", i8::MIN as i64, i8::MAX as i64, "int32"),
    ),
    ("uint16", integer("u16", 0, u16::MAX as i64, "int32")),
    (
        "int16",
        integer("i16", i16::MIN as i64, i16::MAX as i64, "int32"),
    ),
    ("uint32", integer("u32", 0, u32::MAX as i64, "int64")),
    ("int32", I32),
];

impl Types<'_> {
    pub(super) fn scalar(&self, schema: &Schema, remaining: &mut Keywords) -> Ty {
        match schema.ty {
            Some(Type::Boolean) => Ty::Bool,
            Some(Type::String) if schema.format.as_deref() == Some("date-time") => {
                self.implied(remaining, "format", json!("date-time"));
                Ty::Stored(StoredType::Time)
            }
            Some(Type::String) => Ty::String,
            Some(Type::Number) if is_within(schema, -EXACT_IN_FLOAT, EXACT_IN_FLOAT) => {
                self.implied(remaining, "format", json!("double"));
                Ty::Float
            }
            Some(Type::Number) => Ty::Number,
            Some(Type::Integer) => {
                let integer = integer_type(schema);
                self.implied(remaining, "format", json!(integer.format));
                drop_implied_bounds(schema, integer, remaining);
                Ty::Integer(integer)
            }
            _ if schema.int_or_string => self.int_or_string(schema, remaining),
            _ => {
                self.implied(remaining, KEEPS_UNKNOWN, json!(true));
                self.implied(remaining, "nullable", json!(true));
                Ty::Value
            }
        }
    }

    fn int_or_string(&self, schema: &Schema, remaining: &mut Keywords) -> Ty {
        self.implied(remaining, "x-kubernetes-int-or-string", json!(true));
        self.implied(
            remaining,
            "anyOf",
            json!([{"type": "integer"}, {"type": "string"}]),
        );
        if schema.pattern.as_deref() == Some(QUANTITY) {
            self.implied(remaining, "pattern", json!(QUANTITY));
            Ty::Stored(StoredType::Quantity)
        } else if is_within(schema, I32.least, I32.most) {
            drop_implied_bounds(schema, I32, remaining);
            Ty::IntOrString
        } else {
            Ty::Stored(StoredType::IntOrString)
        }
    }
}

fn is_within(schema: &Schema, least: i64, most: i64) -> bool {
    schema.minimum.is_some_and(|own| own >= least as f64)
        && schema.maximum.is_some_and(|own| own <= most as f64)
}

/// The type whose range the bounds spell out, as crdgen writes them, or else the type that the
/// format names, if the bounds keep every value in it. Otherwise a type of 64 bits.
fn integer_type(schema: &Schema) -> Integer {
    let format = schema.format.as_deref().unwrap_or_default();
    let narrow = NARROW.into_iter().find(|(name, integer)| {
        let range = (Some(integer.least as f64), Some(integer.most as f64));
        let is_spelt_out = format == integer.format && (schema.minimum, schema.maximum) == range;
        is_spelt_out || format == *name && is_within(schema, integer.least, integer.most)
    });
    match narrow {
        Some((_, integer)) => integer,
        None if format.starts_with("uint") && schema.minimum >= Some(0.0) => U64,
        None => I64,
    }
}

/// crdgen writes the range of an integer's type by itself, except at the limits of 64 bits.
fn drop_implied_bounds(schema: &Schema, integer: Integer, remaining: &mut Keywords) {
    for (keyword, limit, is_exclusive) in [
        ("minimum", integer.least, schema.exclusive_minimum),
        ("maximum", integer.most, schema.exclusive_maximum),
    ] {
        if !is_exclusive && remaining.get(keyword) == Some(&json!(limit)) {
            remaining.remove(keyword);
        }
    }
}
