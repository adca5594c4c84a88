//! A rule's `fieldPath`: `.spec.size`, `.labels['a.b']`.

use crate::model::{Path, Step};

/// The path below the rule's own place, if the text is well formed.
pub(crate) fn field_path(mut text: &str) -> Option<Path> {
    let mut path = Path::root();
    while !text.is_empty() {
        let name;
        (name, text) = match text.strip_prefix("['") {
            Some(rest) => quoted(rest)?,
            None => {
                let rest = text.strip_prefix('.').filter(|rest| !rest.is_empty())?;
                let (name, rest) = rest.split_at(rest.find(['.', '[', ']']).unwrap_or(rest.len()));
                (name.to_owned(), rest)
            }
        };
        path.push(Step::Field(name));
    }
    Some(path)
}

/// The name up to `']`, and what follows.
fn quoted(text: &str) -> Option<(String, &str)> {
    let mut name = String::new();
    let mut chars = text.chars();
    loop {
        name.push(match chars.next()? {
            '\'' => return Some((name, chars.as_str().strip_prefix(']')?)),
            '\\' => {
                let at = "abfnrtv'\\".find(chars.next()?)?;
                "\x07\x08\x0c\n\r\t\x0b'\\".chars().nth(at)?
            }
            plain => plain,
        });
    }
}
