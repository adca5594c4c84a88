//! The values of `format` that the server knows.

use super::{Url, mail, names, net, time};
use crate::Target;
use crate::model::{Keyword, keywords};
use crate::server_version::Feature;

keywords! {
    /// A string format that the server checks. The server ignores every other format, even `int32`.
    Format {
        BsonObjectId = "bsonobjectid",
        Byte = "byte",
        Cidr = "cidr",
        CreditCard = "creditcard",
        Date = "date",
        DateTime = "date-time",
        Duration = "duration",
        Email = "email",
        HexColor = "hexcolor",
        Hostname = "hostname",
        Ipv4 = "ipv4",
        Ipv6 = "ipv6",
        Isbn = "isbn",
        Isbn10 = "isbn10",
        Isbn13 = "isbn13",
        LongName = "k8s-long-name",
        Mac = "mac",
        Password = "password",
        RgbColor = "rgbcolor",
        ShortName = "k8s-short-name",
        Ssn = "ssn",
        Uri = "uri",
        Uuid = "uuid",
        Uuid3 = "uuid3",
        Uuid4 = "uuid4",
        Uuid5 = "uuid5",
    }
}

/// Tests `text` against one of our own patterns.
fn fits(text: &str, pattern: &str) -> bool {
    super::pattern::is_match(pattern, text).is_ok_and(|found| found)
}

impl Format {
    /// The format that `name` stands for. The server ignores dashes in it.
    pub(crate) fn named(name: &str) -> Option<Self> {
        fn letters(name: &str) -> impl Iterator<Item = u8> {
            name.bytes().filter(|&byte| byte != b'-')
        }
        let same = |format: &Self| letters(format.as_str()).eq(letters(name));
        Self::ALL.iter().copied().find(same)
    }

    /// Whether the server checks this format in objects.
    pub(crate) fn is_enforced(self, target: Target) -> bool {
        !matches!(self, Self::ShortName | Self::LongName) || target.has(Feature::NameFormats)
    }

    /// Whether the server checks this format in a CRD's defaults.
    pub(crate) fn is_enforced_in_defaults(self, target: Target) -> bool {
        self.is_enforced(target) || target.has(Feature::NameFormatsInDefaults)
    }

    pub(crate) fn accepts(self, text: &str) -> bool {
        match self {
            Self::BsonObjectId => text.len() == 24 && is_hex(text),
            Self::Byte => is_base64(text),
            Self::Cidr => net::is_lax_cidr(text),
            Self::CreditCard => is_credit_card(text),
            Self::Date => time::parse_date(text).is_some(),
            Self::DateTime => time::is_date_time(text),
            Self::Duration => time::parse_lax_duration(text).is_some(),
            Self::Email => mail::is_address(text),
            Self::HexColor => {
                let digits = text.strip_prefix('#').unwrap_or(text);
                matches!(digits.len(), 3 | 6) && is_hex(digits)
            }
            Self::Hostname => is_hostname(text),
            Self::Ipv4 => text.contains('.') && net::parse_lax_ip(text).is_some(),
            Self::Ipv6 => text.parse::<std::net::Ipv6Addr>().is_ok(),
            Self::Isbn => is_isbn10(text) || is_isbn13(text),
            Self::Isbn10 => is_isbn10(text),
            Self::Isbn13 => is_isbn13(text),
            Self::LongName => names::dns_subdomain(text).is_ok(),
            Self::Mac => net::is_mac(text),
            Self::Password => true,
            Self::RgbColor => is_rgb_color(text),
            Self::ShortName => names::dns_label(text).is_ok(),
            Self::Ssn => fits(text, "^[0-9]{3}[- ][0-9]{2}[- ][0-9]{4}$"),
            Self::Uri => Url::parse_request(text).is_some(),
            Self::Uuid => uuid_marks(text).is_some(),
            Self::Uuid3 => matches!(uuid_marks(text), Some((3, _))),
            Self::Uuid4 => matches!(uuid_marks(text), Some((4, 8..=11))),
            Self::Uuid5 => matches!(uuid_marks(text), Some((5, 8..=11))),
        }
    }

    /// A value that the format accepts.
    pub(crate) fn example(self) -> &'static str {
        match self {
            Self::BsonObjectId => "507f1f77bcf86cd799439011",
            Self::Byte => "ZXhhbXBsZQ==",
            Self::Cidr => "192.0.2.0/24",
            Self::CreditCard => "4111111111111111",
            Self::Date => "2025-01-31",
            Self::DateTime => "2025-01-31T12:00:00Z",
            Self::Duration => "1h30m",
            Self::Email => "user@example.com",
            Self::HexColor => "#336699",
            Self::Hostname | Self::LongName => "example.com",
            Self::Ipv4 => "192.0.2.1",
            Self::Ipv6 => "2001:db8::1",
            Self::Isbn | Self::Isbn13 => "9780000000002",
            Self::Isbn10 => "000000006X",
            Self::Mac => "02:00:00:aa:bb:cc",
            Self::Password | Self::ShortName => "example",
            Self::RgbColor => "rgb(51,102,153)",
            Self::Ssn => "000-00-0000",
            Self::Uri => "https://example.com/path",
            Self::Uuid | Self::Uuid4 => "0a1b2c3d-4e5f-4abc-8def-0123456789ab",
            Self::Uuid3 => "0a1b2c3d-4e5f-3abc-8def-0123456789ab",
            Self::Uuid5 => "0a1b2c3d-4e5f-5abc-8def-0123456789ab",
        }
    }
}

fn is_hex(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

fn is_base64(text: &str) -> bool {
    let data = text.trim_end_matches('=');
    !text.is_empty()
        && text.len().is_multiple_of(4)
        && text.len() - data.len() <= 2
        && data
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"+/".contains(&byte))
}

/// Whether `text` is a `hostname`. A name without dots may have a dash only as its second
/// character. In a name with dots, the last label must be all letters.
fn is_hostname(text: &str) -> bool {
    let plain = |c: char| match c {
        _ if c.is_ascii() => c.is_ascii_alphanumeric() || "$+<=>^`|~".contains(c),
        _ => fits(c.encode_utf8(&mut [0; 4]), r"[\pS\pL]"),
    };
    let letter = |c: char| {
        c.is_ascii_alphabetic() || !c.is_ascii() && fits(c.encode_utf8(&mut [0; 4]), r"\pL")
    };
    let label = |label: &str| {
        label.starts_with(plain)
            && label.ends_with(plain)
            && label.chars().all(|c| c == '-' || plain(c))
    };
    if text.is_empty() || text.len() > 255 || text.split('.').any(|part| part.len() > 63) {
        return false;
    }
    match text.rsplit_once('.') {
        Some((labels, top)) => {
            labels.split('.').all(label) && top.chars().count() >= 2 && top.chars().all(letter)
        }
        None => (text.chars().enumerate()).all(|(at, c)| plain(c) || (at, c) == (1, '-')),
    }
}

/// The version and variant digits of a UUID, each of whose dashes is optional.
fn uuid_marks(text: &str) -> Option<(u32, u32)> {
    let mut rest = text;
    let mut first_digits = [0; 5];
    for (length, first) in [8, 4, 4, 4, 12].into_iter().zip(&mut first_digits) {
        if length != 8 {
            rest = rest.strip_prefix('-').unwrap_or(rest);
        }
        let (group, after) = rest.split_at_checked(length)?;
        *first = group.chars().next()?.to_digit(16)?;
        if !is_hex(group) {
            return None;
        }
        rest = after;
    }
    rest.is_empty()
        .then_some((first_digits[2], first_digits[3]))
}

fn isbn_digits(text: &str) -> Option<Vec<u32>> {
    text.chars()
        .filter(|&c| c != '-' && !c.is_ascii_whitespace())
        .map(|c| if c == 'X' { Some(10) } else { c.to_digit(10) })
        .collect()
}

fn is_isbn10(text: &str) -> bool {
    isbn_digits(text).is_some_and(|digits| {
        digits.len() == 10
            && !digits[..9].contains(&10)
            && (digits.iter().zip(1..).map(|(d, w)| d * w).sum::<u32>()).is_multiple_of(11)
    })
}

fn is_isbn13(text: &str) -> bool {
    isbn_digits(text).is_some_and(|digits| {
        let weighted = digits.iter().zip([1, 3].into_iter().cycle());
        digits.len() == 13
            && !digits.contains(&10)
            && (weighted.map(|(d, w)| d * w).sum::<u32>()).is_multiple_of(10)
    })
}

fn is_credit_card(text: &str) -> bool {
    const ISSUERS: &str = concat!(
        r"^(4\d{12}(\d{3})?|5[1-5]\d{14}|6(011|5\d\d)\d{12}|3[47]\d{13}",
        r"|3(0[0-5]|[68]\d)\d{11}|(2131|1800|35\d{3})\d{11})$"
    );
    let digits: String = text.chars().filter(char::is_ascii_digit).collect();
    let luhn = (digits.bytes().rev().zip([1, 2].into_iter().cycle()))
        .map(|(digit, weight)| u32::from(digit - b'0') * weight)
        .map(|product| product / 10 + product % 10);
    fits(&digits, ISSUERS) && luhn.sum::<u32>().is_multiple_of(10)
}

fn is_rgb_color(text: &str) -> bool {
    let channel = |part: &str| {
        let part = part.trim_ascii();
        part.parse::<u8>().is_ok_and(|n| n.to_string() == part)
    };
    (text.strip_prefix("rgb("))
        .and_then(|rest| rest.strip_suffix(')'))
        .is_some_and(|parts| parts.split(',').count() == 3 && parts.split(',').all(channel))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_format_accepts_its_example() {
        for format in Format::ALL {
            assert!(format.accepts(format.example()), "{format}");
        }
    }

    #[test]
    fn dashes_in_a_format_name_do_not_count() {
        assert_eq!(Format::named("datetime"), Some(Format::DateTime));
        assert_eq!(Format::named("ip-v4"), Some(Format::Ipv4));
        assert_eq!(Format::named("int32"), None);
    }
}
