//! Escapes and classes: the parts of a pattern that match one character.

use std::fmt::Write;

use super::unicode::NOTHING;
use super::{SyntaxError, unicode};

const POSIX: [&str; 14] = [
    "alnum", "alpha", "ascii", "blank", "cntrl", "digit", "graph", "lower", "print", "punct",
    "space", "upper", "word", "xdigit",
];

/// The part of a pattern that is still to be read.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'p>(pub &'p str);

impl<'p> Cursor<'p> {
    pub(super) fn take(&mut self) -> Option<char> {
        let next = self.0.chars().next()?;
        self.0 = &self.0[next.len_utf8()..];
        Some(next)
    }

    pub(super) fn eat(&mut self, prefix: &str) -> bool {
        let rest = self.0.strip_prefix(prefix);
        self.0 = rest.unwrap_or(self.0);
        rest.is_some()
    }

    /// The text up to `end`, which is read too.
    pub(super) fn until(&mut self, end: &str) -> Option<&'p str> {
        let (before, after) = self.0.split_once(end)?;
        self.0 = after;
        Some(before)
    }

    /// What has been read since `start`.
    pub(super) fn since(self, start: Self) -> String {
        start.0[..start.0.len() - self.0.len()].to_owned()
    }

    fn digit(&mut self, radix: u32) -> Option<u32> {
        let digit = self.0.chars().next()?.to_digit(radix)?;
        self.take();
        Some(digit)
    }

    /// A character or its escape. Go allows surrogates, so this is not a `char`.
    pub(super) fn code_point(&mut self) -> Result<u32, SyntaxError> {
        let start = *self;
        let first = self.take().ok_or(SyntaxError::UnclosedClass)?;
        if first != '\\' {
            return Ok(first.into());
        }
        let code = match self.take() {
            Some(digit @ '0'..='9') => {
                let octal = digit == '0' || self.0.starts_with(|c: char| c.is_digit(8));
                let (true, Some(first)) = (octal, digit.to_digit(8)) else {
                    return Err(SyntaxError::Backreference(self.since(start)));
                };
                Some(
                    (0..2)
                        .map_while(|_| self.digit(8))
                        .fold(first, |code, digit| code * 8 + digit),
                )
            }
            Some('x') => self.hex(),
            Some('a') => Some(0x07),
            Some('t') => Some(0x09),
            Some('n') => Some(0x0a),
            Some('v') => Some(0x0b),
            Some('f') => Some(0x0c),
            Some('r') => Some(0x0d),
            other => other
                .filter(|c| c.is_ascii() && !c.is_ascii_alphanumeric())
                .map(u32::from),
        };
        code.ok_or_else(|| SyntaxError::UnknownEscape(self.since(start)))
    }

    fn hex(&mut self) -> Option<u32> {
        if !self.eat("{") {
            return Some(self.digit(16)? * 16 + self.digit(16)?);
        }
        let mut code = self.digit(16)?;
        while !self.eat("}") {
            code =
                Some(code * 16 + self.digit(16)?).filter(|&code| code <= u32::from(char::MAX))?;
        }
        Some(code)
    }

    /// Reads a class such as `\d` or `\pL`, if such a class is next. Go's `\d`, `\s` and `\w` are ASCII
    /// only.
    pub(super) fn named_class(&mut self) -> Result<Option<String>, SyntaxError> {
        let start = *self;
        let letter = match *self.0.as_bytes() {
            [b'\\', letter, ..] if b"dDsSwWpP".contains(&letter) => letter,
            _ => return Ok(None),
        };
        self.0 = &self.0[2..];
        let mut negated = letter.is_ascii_uppercase();
        let members = match letter.to_ascii_lowercase() {
            b'd' => Some("0-9".to_owned()),
            b's' => Some(r"\t\n\f\r ".to_owned()),
            b'w' => Some("0-9A-Za-z_".to_owned()),
            _ if self.eat("{") => {
                negated ^= self.eat("^");
                self.until("}").and_then(unicode::class)
            }
            _ => self
                .take()
                .and_then(|name| unicode::class(&name.to_string())),
        };
        let members = members.ok_or_else(|| SyntaxError::UnknownUnicodeClass(self.since(start)))?;
        Ok(Some(format!(
            "[{}{members}]",
            if negated { "^" } else { "" }
        )))
    }

    /// A class in brackets, whose `[` has been read. Go has no nested classes or set operations.
    pub(super) fn bracketed(&mut self, out: &mut String) -> Result<(), SyntaxError> {
        *out += if self.eat("^") { "[^" } else { "[" };
        loop {
            let start = *self;
            let posix = self
                .0
                .strip_prefix("[:")
                .and_then(|text| text.split_once(":]"));
            if let Some((name, rest)) = posix {
                self.0 = rest;
                if !POSIX.contains(&name.strip_prefix('^').unwrap_or(name)) {
                    return Err(SyntaxError::UnknownPosixClass(self.since(start)));
                }
                let _ = write!(out, "[[:{name}:]]");
            } else if let Some(class) = self.named_class()? {
                *out += &class;
            } else {
                let low = self.code_point()?;
                let is_range = !self.0.starts_with("-]") && self.eat("-");
                let high = if is_range { self.code_point()? } else { low };
                if high < low {
                    return Err(SyntaxError::ReversedRange(self.since(start)));
                }
                write_range(out, low, high);
            }
            if self.eat("]") {
                out.push(']');
                return Ok(());
            }
        }
    }
}

pub(super) fn write_char(out: &mut String, code: u32) {
    match char::from_u32(code) {
        Some(character) => {
            if regex_syntax::is_meta_character(character) || character == ':' {
                out.push('\\');
            }
            out.push(character);
        }
        None => *out += NOTHING,
    }
}

fn write_range(out: &mut String, low: u32, high: u32) {
    let skip_surrogates = |code, to| char::from_u32(code).map_or(to, u32::from);
    let (low, high) = (skip_surrogates(low, 0xE000), skip_surrogates(high, 0xD7FF));
    if high < low {
        *out += NOTHING;
        return;
    }
    write_char(out, low);
    if high > low {
        out.push('-');
        write_char(out, high);
    }
}
