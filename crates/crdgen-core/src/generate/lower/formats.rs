//! schemars' formats, as keywords that the server enforces.

use crdgen_engine::model::Type;

use super::draft::{Draft, Edit};
use super::settings::Lowering;
use super::tighten::Tighten;
use crate::marker::Addition;

const OCTET: &str = "(25[0-5]|2[0-4][0-9]|1[0-9]{2}|[1-9]?[0-9])";
const DATE: &str = "[0-9]{4}-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])";
const TIME: &str = r"([01][0-9]|2[0-3]):[0-5][0-9]:([0-5][0-9]|60)(\.[0-9]+)?";
const UUID: &str = "^([0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}|[0-9a-fA-F]{32})$";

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
    let matching = |pattern: String, base| Draft {
        pattern: Some(pattern),
        ..base
    };
    let ipv4 = || matching(format!(r"^{OCTET}(\.{OCTET}){{3}}$"), formatted("ipv4"));
    Some(match format {
        "ipv4" => ipv4(),
        "ip" => Draft {
            any_of: vec![ipv4(), formatted("ipv6")],
            ..Draft::default()
        },
        "uuid" => matching(UUID.to_owned(), formatted("uuid")),
        "uri" => {
            let mut url = matching("^[A-Za-z][A-Za-z0-9+.-]*:".to_owned(), formatted("uri"));
            url.forbid(matching(
                "^(?i:https?|wss?|ftp):/*([?#:]|$)".to_owned(),
                Draft::default(),
            ));
            url
        }
        "partial-date-time" => matching(format!("^{DATE}T{TIME}$"), Draft::default()),
        "partial-time" => matching(format!("^{TIME}$"), Draft::default()),
        _ => return None,
    })
}
