//! schemars' formats, as keywords that the server enforces.

use crdgen_engine::model::Type;

use super::draft::{Draft, Edit};
use super::settings::Lowering;
use super::tighten::Tighten;
use crate::generate::patterns::{IPV4, LOCAL_DATE_TIME, TIME_OF_DAY, URL_SCHEME, UUID};
use crate::marker::Addition;

pub(super) fn apply(format: Option<&str>, settings: &Lowering, schema: &mut Draft) {
    let Some(format) = format else { return };
    // Where an addition is left out, only the server's name for the format remains.
    let bare = |implied: Draft| Draft {
        format: implied.format,
        ..Draft::default()
    };
    let unless_left_out = |addition| {
        move |implied| {
            if settings.adds(addition) {
                implied
            } else {
                bare(implied)
            }
        }
    };
    let integer = || integer(format).map(unless_left_out(Addition::IntegerBounds));
    let implied = match schema.ty {
        Some(Type::Integer) => integer(),
        Some(Type::String) => string(format).map(unless_left_out(Addition::Patterns)),
        None if schema.int_or_string => Some(Draft {
            format: None,
            ..integer().unwrap_or_default()
        }),
        _ => None,
    };
    schema.tighten(implied.unwrap_or_else(|| formatted(format)));
}

fn formatted(format: &str) -> Draft {
    Draft {
        format: Some(format.to_owned()),
        ..Draft::default()
    }
}

/// The server does not enforce `int32`, so the schema gets the type's range. A 64-bit type gets no
/// range, because the server mishandles a bound of that size and refuses larger integers anyway.
fn integer(format: &str) -> Option<Draft> {
    let between = |format, least: i32, most: u32| Draft {
        minimum: Some(least.into()),
        maximum: Some(most.into()),
        ..formatted(format)
    };
    Some(match format {
        "int8" => between("int32", i8::MIN.into(), 0x7f),
        "uint8" => between("int32", 0, u8::MAX.into()),
        "int16" => between("int32", i16::MIN.into(), 0x7fff),
        "uint16" => between("int32", 0, u16::MAX.into()),
        "int32" => between("int32", i32::MIN, 0x7fff_ffff),
        "uint32" => between("int64", 0, u32::MAX),
        "int" | "int64" | "int128" => formatted("int64"),
        "uint" | "uint64" | "uint128" => Draft {
            minimum: Some(0.0),
            ..formatted("int64")
        },
        _ => return None,
    })
}

/// Go's parsers take more than Rust's, so a pattern narrows them.
fn string(format: &str) -> Option<Draft> {
    let matching = |pattern: &str, base| Draft {
        pattern: Some(pattern.to_owned()),
        ..base
    };
    let ipv4 = || matching(IPV4, formatted("ipv4"));
    Some(match format {
        "ipv4" => ipv4(),
        "ip" => Draft {
            any_of: vec![ipv4(), formatted("ipv6")],
            ..Draft::default()
        },
        "uuid" => matching(UUID, formatted("uuid")),
        "uri" => {
            let mut url = matching(URL_SCHEME, formatted("uri"));
            url.forbid(matching(
                "^(?i:https?|wss?|ftp):/*([?#:]|$)",
                Draft::default(),
            ));
            url
        }
        "partial-date-time" => matching(LOCAL_DATE_TIME, Draft::default()),
        "partial-time" => matching(TIME_OF_DAY, Draft::default()),
        _ => return None,
    })
}
