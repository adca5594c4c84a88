//! The last step of all output. In a CI log, a line that starts with `::` is a command to the
//! runner, so only crdgen's own annotations may start one.

use std::borrow::Cow;

use anstream::adapter::strip_str;

/// GitHub's workflow commands, one a line, in which users' text is escaped.
pub(crate) struct Annotations(pub(super) String);

impl Annotations {
    pub(crate) fn as_str(&self) -> &str {
        &self.0
    }
}

/// Puts a backslash before a `::` that starts a line. The YAML and JSON that crdgen writes never
/// start a line with `::`, so they are unchanged.
pub(crate) fn without_commands(text: &str) -> Cow<'_, str> {
    if !text.contains("::") {
        return text.into();
    }
    let is_command = |line: &str| {
        line.contains("::") && strip_str(line).to_string().trim_start().starts_with("::")
    };
    let lines = text.split_inclusive(['\n', '\r']).map(|line| {
        if is_command(line) {
            line.replacen("::", "\\::", 1).into()
        } else {
            Cow::from(line)
        }
    });
    String::from_iter(lines).into()
}

/// `text` without the characters that a terminal would obey, or that reorder what it shows.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    let is_unsafe = |c: char| {
        c.is_control() && !matches!(c, '\n' | '\t')
            || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    if text.contains(is_unsafe) {
        text.replace(is_unsafe, "\u{fffd}").into()
    } else {
        text.into()
    }
}

/// Replaces the characters that are unsafe in a terminal, and escapes line breaks.
pub(crate) fn one_line(text: &str) -> String {
    printable(text).replace('\n', "\\n")
}
