//! The last step of all output. In a CI log, a line that starts with `::` is a command to the
//! runner, so only crdgen's own annotations may start one.

use std::borrow::Cow;

use anstream::adapter::strip_str;

/// What a command can write to stdout or stderr.
pub(crate) trait Printed {
    fn printed(&self) -> Cow<'_, str>;
}

/// GitHub's workflow commands, one a line, in which users' text is escaped.
pub(crate) struct Annotations(pub(super) String);

impl Printed for Annotations {
    fn printed(&self) -> Cow<'_, str> {
        self.0.as_str().into()
    }
}

/// Puts a backslash before a `::` that starts a line. That leaves the YAML and JSON that crdgen
/// writes as they are, since those never start a line so.
impl<T: AsRef<str> + ?Sized> Printed for T {
    fn printed(&self) -> Cow<'_, str> {
        let text = self.as_ref();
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
}
