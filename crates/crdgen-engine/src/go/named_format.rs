//! The formats that a CEL rule can name, as in `format.dns1123Label()`.

use super::Format;
use super::names::{self, Checked};

pub(crate) struct NamedFormat {
    pub name: &'static str,
    /// The length of the server's pattern for this format, which sets the cost of a check.
    pub pattern_length: u64,
    check: fn(&str) -> Checked,
}

impl NamedFormat {
    /// The server's complaints name the standard that a DNS name breaks, and a rule can read that.
    pub(crate) fn complaint(&self, text: &str) -> Option<String> {
        let requirement = (self.check)(text).err()?;
        Some(
            match self.name.strip_prefix("dns").and_then(|name| name.get(..4)) {
                Some(number) => format!("{requirement} (RFC {number})"),
                None => requirement.to_owned(),
            },
        )
    }
}

const fn named(name: &'static str, pattern_length: u64, check: fn(&str) -> Checked) -> NamedFormat {
    NamedFormat {
        name,
        pattern_length,
        check,
    }
}

pub(crate) static NAMED_FORMATS: [NamedFormat; 13] = [
    named("dns1123Label", 30, names::dns_label),
    named("dns1123Subdomain", 60, names::dns_subdomain),
    named("dns1035Label", 30, names::dns_1035_label),
    named("dns1123LabelPrefix", 30, |text| {
        names::prefix(text, names::dns_label)
    }),
    named("dns1123SubdomainPrefix", 60, |text| {
        names::prefix(text, names::dns_subdomain)
    }),
    named("dns1035LabelPrefix", 30, |text| {
        names::prefix(text, names::dns_1035_label)
    }),
    named("qualifiedName", 60, names::qualified_name),
    named("labelValue", 40, names::label_value),
    named("uri", 1103, |text| is(Format::Uri, text, "invalid URI")),
    named("uuid", 70, |text| {
        is(Format::Uuid, text, "does not match the UUID format")
    }),
    named("byte", 84, |text| is(Format::Byte, text, "invalid base64")),
    named("date", 71, |text| is(Format::Date, text, "invalid date")),
    named("datetime", 71, |text| {
        is(Format::DateTime, text, "invalid datetime")
    }),
];

fn is(format: Format, text: &str, complaint: &'static str) -> Checked {
    format.accepts(text).then_some(()).ok_or(complaint)
}
