//! The Rust type of an integer.

use crdgen_engine::model::Schema;

use super::model::Integer;

const fn integer(name: &'static str, least: i64, most: i64, format: &'static str) -> Integer {
    Integer {
        name,
        least,
        most,
        format,
    }
}

const I64: Integer = integer("i64", i64::MIN, i64::MAX, "int64");
const I32: Integer = integer("i32", i32::MIN as i64, i32::MAX as i64, "int32");

/// For `u8` and `u16`, schemars generates a maximum, and for every unsigned type a minimum. So an
/// unsigned type is chosen only if the CRD has such bounds too.
pub(super) fn integer_type(schema: &Schema) -> Integer {
    let unsigned = [
        ("uint8", integer("u8", 0, u8::MAX.into(), "int32")),
        ("uint16", integer("u16", 0, u16::MAX.into(), "int32")),
        ("uint32", integer("u32", 0, u32::MAX.into(), "int64")),
        ("uint64", integer("u64", 0, i64::MAX, "int64")),
        ("uint", integer("u64", 0, i64::MAX, "int64")),
    ];
    let fits = |integer: &Integer| {
        let has_maximum = schema
            .maximum
            .is_some_and(|most| most <= integer.most as f64);
        schema.minimum >= Some(0.0) && (integer.format == "int64" || has_maximum)
    };
    match schema.format.as_deref() {
        Some("int32") => I32,
        format => (unsigned.into_iter())
            .find(|(name, integer)| format == Some(name) && fits(integer))
            .map_or(I64, |(_, integer)| integer),
    }
}
