//! The patterns that crdgen writes by itself, and what each one means to a reader.

/// A number, then a binary or decimal suffix or an exponent.
pub const QUANTITY: &str = r"^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$";

/// The base64 text that k8s-openapi decodes. It replaces `format: byte`, which refuses an empty
/// string.
pub(crate) const BASE64: &str =
    "^([A-Za-z0-9+/]{4})*([A-Za-z0-9+/][AQgw]==|[A-Za-z0-9+/]{2}[AEIMQUYcgkosw048]=)?$";

/// What kube's `Duration` reads, with so few digits that it cannot overflow.
pub(crate) const DURATION: &str =
    r"^[-+]?(0|(([0-9]{1,15}(\.[0-9]*)?|\.[0-9]+)(ns|us|µs|μs|ms|s|m|h))+)$";

/// What is left of the server's `date-time` in RFC 3339, which chrono reads.
pub(crate) const RFC_3339: &str = r"^.{19}(\.[0-9]+)?([Zz]|[+-]([01][0-9]|2[0-3]):[0-5][0-9])$";

/// The times that `Time` and `MicroTime` read, among those that `format: date-time` lets in. A
/// second has at most nine digits, and an offset is under a day. jiff's range ends at
/// `9999-12-30T22:00:00Z`, so a time in that last year must be in UTC and no later.
pub(crate) const TIMESTAMP: &str = concat!(
    r"^(([0-8]...|9[0-8]..|99[0-8].|999[0-8]).{15}(\.[0-9]{1,9})?([Zz]|[+-]([01][0-9]|2[0-3]):[0-5][0-9])",
    r"|9999-(0.{13}|1[01].{12}|12-([0-2].{10}|30T([01].{7}|2[01].{6}|22:00:00)))(\.[0-9]{1,9})?Z)$",
);

pub(crate) const IPV4: &str = concat!(
    "^(25[0-5]|2[0-4][0-9]|1[0-9]{2}|[1-9]?[0-9])",
    r"(\.(25[0-5]|2[0-4][0-9]|1[0-9]{2}|[1-9]?[0-9])){3}$",
);

pub(crate) const UUID: &str =
    "^([0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}|[0-9a-fA-F]{32})$";

pub(crate) const URL_SCHEME: &str = "^[A-Za-z][A-Za-z0-9+.-]*:";

pub(crate) const LOCAL_DATE_TIME: &str = concat!(
    "^[0-9]{4}-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])",
    r"T([01][0-9]|2[0-3]):[0-5][0-9]:([0-5][0-9]|60)(\.[0-9]+)?$",
);

pub(crate) const TIME_OF_DAY: &str = r"^([01][0-9]|2[0-3]):[0-5][0-9]:([0-5][0-9]|60)(\.[0-9]+)?$";

/// What the reference says in place of the pattern, and an example of such a value.
pub(crate) fn meaning(pattern: &str) -> Option<(&'static str, &'static str)> {
    Some(match pattern {
        QUANTITY => ("a quantity", "512Mi"),
        BASE64 => ("base64 text", "aGVsbG8="),
        DURATION => ("a duration", "1h30m"),
        RFC_3339 | TIMESTAMP => ("a time", "2026-01-31T09:30:00Z"),
        IPV4 => ("an IPv4 address", "192.0.2.1"),
        UUID => ("a UUID", "123e4567-e89b-12d3-a456-426614174000"),
        URL_SCHEME => ("a URL", "https://example.com"),
        LOCAL_DATE_TIME => ("a time without a zone", "2026-01-31T09:30:00"),
        TIME_OF_DAY => ("a time of day", "09:30:00"),
        _ => return None,
    })
}
