//! A file's text, its parts, and places in them.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use serde_saphyr::granit_parser::Span;

use super::{Cause, Error};

/// A file's text: UTF-8, without a byte-order mark, and with `\n` between lines.
struct Source {
    name: String,
    text: String,
}

/// A stretch of a file, and the line and column of its start. Both count from 1.
#[derive(Clone)]
pub(crate) struct Location {
    source: Arc<Source>,
    bytes: Range<usize>,
    pub line: usize,
    pub column: usize,
}

/// A stretch within a [`Location`], as a parser of its text sees it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mark {
    pub start: usize,
    pub end: usize,
    pub line: usize,
    pub column: usize,
}

impl From<Span> for Mark {
    fn from(span: Span) -> Self {
        Self {
            start: span.start.byte_offset().unwrap_or_default(),
            end: span.end.byte_offset().unwrap_or_default(),
            line: span.start.line(),
            column: span.start.col() + 1,
        }
    }
}

impl Location {
    /// Stands for a file as a whole.
    pub(crate) fn start_of(name: &str) -> Option<Self> {
        Self::decode(name, Vec::new()).ok()
    }

    /// The whole of a file.
    pub(super) fn decode(name: &str, bytes: Vec<u8>) -> Result<Self, Error> {
        let utf16 = utf16_units(&bytes).map(from_utf16);
        let (text, fault) = utf16.unwrap_or_else(|| from_utf8(bytes));
        let name = name.to_owned();
        let text = normalize(text);
        let whole = Self {
            bytes: 0..text.len(),
            source: Arc::new(Source { name, text }),
            line: 1,
            column: 1,
        };
        let text = whole.text();
        match text.find('\0').or(fault.then_some(text.len())) {
            Some(offset) => Err(Cause::Encoding.at(whole.skip(offset).take(0))),
            None => Ok(whole),
        }
    }

    pub(crate) fn file(&self) -> &str {
        &self.source.name
    }

    pub(crate) fn text(&self) -> &str {
        self.source.text.get(self.bytes.clone()).unwrap_or_default()
    }

    /// The file's text before this stretch, and from its start on.
    pub(crate) fn split_file(&self) -> (&str, &str) {
        let text = &self.source.text;
        text.split_at_checked(self.bytes.start).unwrap_or_default()
    }

    /// The first `length` bytes.
    pub(super) fn take(&self, length: usize) -> Self {
        Self {
            bytes: self.bytes.start..self.bytes.end.min(self.bytes.start + length),
            ..self.clone()
        }
    }

    /// All but the first `length` bytes. Takes time in proportion to them.
    pub(super) fn skip(&self, length: usize) -> Self {
        let text = self.text();
        let skipped = &text[..text.floor_char_boundary(length)];
        let last_line = skipped.rsplit('\n').next().unwrap_or_default();
        self.within(Mark {
            start: skipped.len(),
            end: text.len(),
            line: skipped.bytes().filter(|&byte| byte == b'\n').count() + 1,
            column: last_line.chars().count() + 1,
        })
    }

    pub(super) fn within(&self, mark: Mark) -> Self {
        let offset = |offset| self.bytes.end.min(self.bytes.start + offset);
        Self {
            source: Arc::clone(&self.source),
            bytes: offset(mark.start)..offset(mark.end),
            line: self.line + mark.line.saturating_sub(1),
            column: mark.column + if mark.line > 1 { 0 } else { self.column - 1 },
        }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file(), self.line, self.column)
    }
}

impl fmt::Debug for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Without a byte-order mark, UTF-16 shows in the zero half of a manifest's first character.
fn utf16_units(bytes: &[u8]) -> Option<impl Iterator<Item = u16> + use<'_>> {
    let unit = match bytes {
        [0xff, 0xfe, ..] | [1..=255, 0, ..] => u16::from_le_bytes,
        [0xfe, 0xff, ..] | [0, 1..=255, ..] => u16::from_be_bytes,
        _ => return None,
    };
    Some(bytes.as_chunks().0.iter().copied().map(unit))
}

/// The text up to the first fault, and whether there is one.
fn from_utf16(units: impl Iterator<Item = u16>) -> (String, bool) {
    let mut fault = false;
    let text = char::decode_utf16(units)
        .map_while(|decoded| decoded.inspect_err(|_| fault = true).ok())
        .collect();
    (text, fault)
}

/// As [`from_utf16`].
fn from_utf8(bytes: Vec<u8>) -> (String, bool) {
    match String::from_utf8(bytes) {
        Ok(text) => (text, false),
        Err(error) => {
            let valid = error.as_bytes().utf8_chunks().next();
            (valid.map_or("", |chunk| chunk.valid()).to_owned(), true)
        }
    }
}

/// Files joined with `cat` have a byte-order mark at the start of each.
fn normalize(mut text: String) -> String {
    if text.starts_with('\u{feff}') {
        text.remove(0);
    }
    for odd in ["\r\n", "\r", "\n\u{feff}"] {
        if text.contains(odd) {
            text = text.replace(odd, "\n");
        }
    }
    text
}
