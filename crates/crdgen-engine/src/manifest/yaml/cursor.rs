//! A position in the text, with its line and column.

use super::{Fault, Result, invalid};
use crate::manifest::Cause;
use crate::model::Mark;

#[derive(Clone, Copy, PartialEq)]
pub(in crate::manifest) enum Dialect {
    Kubectl,
    /// This mode also accepts JSON's escapes. It finds places in text that has been read already.
    Lenient,
}

pub(super) struct Cursor<'t> {
    pub text: &'t str,
    pub dialect: Dialect,
    /// The offset in bytes.
    pub at: usize,
    /// Lines count from 1.
    pub line: usize,
    /// Columns count characters, from 0.
    pub column: usize,
    /// The start of the current line, by YAML's own line breaks.
    pub line_start: usize,
    is_ascii: bool,
}

impl<'t> Cursor<'t> {
    pub(super) fn new(text: &'t str, dialect: Dialect) -> Self {
        Self {
            text,
            dialect,
            at: 0,
            line: 1,
            column: 0,
            line_start: 0,
            is_ascii: text.is_ascii(),
        }
    }

    /// Refuses the control characters, which YAML allows only as escapes.
    pub(super) fn check_characters(mut self) -> Result<Self> {
        let is_control = |byte: u8| byte < b' ' && byte != b'\n' && byte != b'\t' || byte == 0x7f;
        let is_forbidden = |c: char| {
            c.is_control() && !matches!(c, '\n' | '\t' | '\u{85}')
                || matches!(c, '\u{fffe}' | '\u{ffff}')
        };
        // Without a branch for each byte, the compiler tests many at once.
        let is_plain = self.is_ascii
            && !self
                .text
                .bytes()
                .fold(false, |found, byte| found | is_control(byte));
        if is_plain || self.dialect == Dialect::Lenient {
            return Ok(self);
        }
        let Some((end, letter)) = self.text.char_indices().find(|(_, c)| is_forbidden(*c)) else {
            return Ok(self);
        };
        while self.at < end {
            if self.take_break().is_none() {
                self.skip(self.rest().chars().next().map_or(1, char::len_utf8));
            }
        }
        invalid(
            format!(
                "it allows the control character U+{:04X} only as an escape in double quotes",
                u32::from(letter)
            ),
            self.here(),
        )
    }

    pub(super) fn rest(&self) -> &'t str {
        self.text.get(self.at..).unwrap_or_default()
    }

    /// The byte this far ahead, or 0 past the end.
    pub(super) fn peek(&self, ahead: usize) -> u8 {
        self.text
            .as_bytes()
            .get(self.at + ahead)
            .copied()
            .unwrap_or(0)
    }

    pub(super) fn is_at_end(&self) -> bool {
        self.at >= self.text.len()
    }

    pub(super) fn is_blank(&self) -> bool {
        matches!(self.peek(0), b' ' | b'\t')
    }

    /// The length of the line break this far ahead, or 0. YAML 1.1 has three beyond ASCII.
    pub(super) fn break_length(&self, ahead: usize) -> usize {
        match self.peek(ahead) {
            b'\n' => 1,
            0xc2 if self.peek(ahead + 1) == 0x85 => 2,
            0xe2 if self.peek(ahead + 1) == 0x80 && matches!(self.peek(ahead + 2), 0xa8 | 0xa9) => {
                3
            }
            _ => 0,
        }
    }

    /// Whether a blank, a line break or the end stands this far ahead.
    pub(super) fn is_space(&self, ahead: usize) -> bool {
        matches!(self.peek(ahead), b' ' | b'\t' | 0) || self.break_length(ahead) > 0
    }

    /// Whether the cursor is on a `---` or `...` that starts a line.
    pub(super) fn is_at_document_mark(&self) -> bool {
        self.column == 0
            && ["---", "..."]
                .iter()
                .any(|mark| self.rest().starts_with(mark))
            && self.is_space(3)
    }

    /// Skips and returns `length` bytes, which must hold no line break.
    pub(super) fn skip(&mut self, length: usize) -> &'t str {
        let skipped = self.text.get(self.at..self.at + length).unwrap_or_default();
        self.at += length;
        self.column += if self.is_ascii {
            length
        } else {
            skipped.chars().count()
        };
        skipped
    }

    /// Passes the bytes of this line for which `is_wanted` holds. It must treat all beyond ASCII alike.
    pub(super) fn take_while(&mut self, is_wanted: impl Fn(u8) -> bool) -> &'t str {
        let bytes = self.text.as_bytes().get(self.at..).unwrap_or_default();
        let is_end = |(ahead, &byte): (usize, &u8)| {
            !is_wanted(byte) || byte == b'\n' || byte >= 0xc2 && self.break_length(ahead) > 0
        };
        self.skip(
            bytes
                .iter()
                .enumerate()
                .position(is_end)
                .unwrap_or(bytes.len()),
        )
    }

    pub(super) fn take_blanks(&mut self) -> &'t str {
        self.take_while(|byte| byte == b' ' || byte == b'\t')
    }

    /// Passes a line break, and gives what stands for it in a scalar.
    pub(super) fn take_break(&mut self) -> Option<&'t str> {
        let length = Some(self.break_length(0)).filter(|&length| length > 0)?;
        let taken = self.skip(length);
        // Editors count only `\n`.
        self.line += usize::from(length == 1);
        (self.column, self.line_start) = (0, self.at);
        Some(if length == 3 { taken } else { "\n" })
    }

    pub(super) fn here(&self) -> Mark {
        Mark {
            start: self.at,
            end: self.at,
            line: self.line,
            column: self.column + 1,
        }
    }

    /// The text from `start` up to the cursor.
    pub(super) fn since(&self, start: Mark) -> Mark {
        Mark {
            end: self.at,
            ..start
        }
    }

    pub(super) fn tab<T>(&self) -> Result<T> {
        Err(Box::new(Fault(Cause::Tab, self.here())))
    }
}
