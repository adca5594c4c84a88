//! A path of fields, as a rule's `fieldPath` and a selectable field have it: `.spec.size`,
//! `.labels['a.b']`.

use std::iter;

use crate::model::{Path, Step};

/// The path below the rule's own place, if the text is well formed.
pub(crate) fn field_path(text: &str) -> Option<Path> {
    parse(text, true)
}

/// Parses a path like [`field_path`], but does not allow brackets.
pub(crate) fn dotted_path(text: &str) -> Option<Path> {
    parse(text, false)
}

/// The server takes whatever token follows a dot as a name, even a delimiter or a quoted text.
fn parse(text: &str, allows_brackets: bool) -> Option<Path> {
    let mut tokens = tokens(text);
    let mut path = Path::root();
    while let Some(token) = tokens.next() {
        path.push(Step::Field(match token {
            "." => tokens.next()?.to_owned(),
            "[" if allows_brackets => {
                let name = unquote(tokens.next()?)?;
                tokens.next().filter(|&close| close == "]").map(|_| name)?
            }
            _ => return None,
        }));
    }
    Some(path)
}

/// Delimiters, quoted texts, and what stands between. A quote after any backslash closes nothing.
fn tokens(mut text: &str) -> impl Iterator<Item = &str> {
    iter::from_fn(move || {
        let end = if text.chars().next()? == '\'' {
            let closes = |pair: &[u8]| pair[0] != b'\\' && pair[1] == b'\'';
            text.as_bytes().windows(2).position(closes).map(|at| at + 2)
        } else {
            text.find(['.', '[', ']']).map(|at| at.max(1))
        };
        let token;
        (token, text) = text.split_at(end.unwrap_or(text.len()));
        Some(token)
    })
}

fn unquote(token: &str) -> Option<String> {
    let mut chars = token.strip_prefix('\'')?.strip_suffix('\'')?.chars();
    let mut name = String::new();
    while let Some(next) = chars.next() {
        name.push(match next {
            '\\' => {
                let at = "abfnrtv'\\".find(chars.next()?)?;
                "\x07\x08\x0c\n\r\t\x0b'\\".chars().nth(at)?
            }
            plain => plain,
        });
    }
    Some(name)
}
