//! Kubernetes' kinds of name. Each check gives the requirement that the text does not meet, worded
//! to follow the name: "`A` must be ...".

use super::pattern;

/// `Err` holds the requirement that the name fails.
pub type Checked = Result<(), &'static str>;

fn require(holds: bool, requirement: &'static str) -> Checked {
    if holds { Ok(()) } else { Err(requirement) }
}

/// Whether `text` starts and ends with an `edge` character, and has only `edge` or `inner` characters
/// between.
fn is_word(text: &str, edge: fn(char) -> bool, inner: &str) -> bool {
    text.starts_with(edge)
        && text.ends_with(edge)
        && text.chars().all(|c| edge(c) || inner.contains(c))
}

fn is_label(text: &str) -> bool {
    is_word(text, |c| matches!(c, 'a'..='z' | '0'..='9'), "-")
}

/// An RFC 1123 label, such as a namespace.
pub fn dns_label(text: &str) -> Checked {
    require(text.len() <= 63, "must be at most 63 characters")?;
    require(
        is_label(text),
        "must be lower-case letters, digits and `-`, with a letter or digit at each end",
    )
}

/// An RFC 1035 label, which starts with a letter.
pub(crate) fn dns_1035_label(text: &str) -> Checked {
    dns_label(text)?;
    require(
        text.starts_with(|c: char| c.is_ascii_lowercase()),
        "must start with a letter",
    )
}

/// An RFC 1123 subdomain, such as an object's name or an API group.
pub fn dns_subdomain(text: &str) -> Checked {
    require(text.len() <= 253, "must be at most 253 characters")?;
    require(
        text.split('.').all(is_label),
        "must be lower-case letters, digits, `-` and `.`, with a letter or digit at each end \
         and around each `.`",
    )
}

/// The start of a name, as in `generateName`, which may end in a dash.
pub(crate) fn prefix(text: &str, check: fn(&str) -> Checked) -> Checked {
    // The server overlooks the character before the dash too.
    match text.as_bytes() {
        [start @ .., _, b'-'] => check(&format!("{}a", String::from_utf8_lossy(start))),
        _ => check(text),
    }
}

/// A label's or annotation's key, or a finalizer: a name with an optional `domain/` before it.
pub fn qualified_name(text: &str) -> Checked {
    let name = match text.split_once('/') {
        Some((domain, name)) => {
            require(
                dns_subdomain(domain).is_ok(),
                "must have a lower-case DNS name, such as `example.com`, before the `/`",
            )?;
            name
        }
        None => text,
    };
    require(!name.is_empty(), "must have a name that is not empty")?;
    label_value(name)
}

/// Checks the value of a label.
pub fn label_value(text: &str) -> Checked {
    require(text.len() <= 63, "must be at most 63 characters")?;
    require(
        text.is_empty() || is_word(text, |c| c.is_ascii_alphanumeric(), "-_."),
        "must be letters, digits, `-`, `_` and `.`, with a letter or digit at each end",
    )
}

/// A name that can stand in a URL's path, which is all that an embedded resource needs.
pub fn path_segment(text: &str) -> Checked {
    require(!matches!(text, "." | ".."), "must not be `.` or `..`")?;
    require(!text.contains(['/', '%']), "must not contain `/` or `%`")
}

/// Works like Go's `unicode.IsPrint`.
pub(crate) fn is_printable(c: char) -> bool {
    if c.is_ascii() {
        return !c.is_ascii_control();
    }
    pattern::is_match(r"[\pL\pM\pN\pP\pS]", c.encode_utf8(&mut [0; 4])).is_ok_and(|found| found)
}
