//! The text of plain, quoted and block scalars. One that stands on a line as it is meant is borrowed.

use std::borrow::Cow;

use super::cursor::{Cursor, Dialect};
use super::{Result, invalid};
use crate::model::Mark;

/// The white space between two words of a plain or quoted scalar.
#[derive(Default)]
struct Gap<'t> {
    blanks: &'t str,
    first_break: Option<&'t str>,
    further_breaks: String,
}

impl Gap<'_> {
    /// A single line break becomes a space, and of several the first is dropped.
    fn fold_into(&self, text: &mut String) {
        match self.first_break {
            None => text.push_str(self.blanks),
            Some("\n") if self.further_breaks.is_empty() => text.push(' '),
            Some("\n") => text.push_str(&self.further_breaks),
            Some(first) => text.extend([first, &self.further_breaks]),
        }
    }
}

impl<'t> Cursor<'t> {
    /// Gives the scalar, its place, and whether a line break follows it. `indent` is the least
    /// column of a further line.
    pub(super) fn plain(
        &mut self,
        indent: usize,
        is_in_flow: bool,
    ) -> Result<(Cow<'t, str>, Mark, bool)> {
        let mut mark = self.here();
        let (mut text, mut gap) = (Cow::Borrowed(""), Gap::default());
        while self.peek(0) != b'#' && !self.is_at_document_mark() {
            let word = self.plain_word(is_in_flow);
            if word.is_empty() {
                break;
            }
            mark = self.since(mark);
            match &mut text {
                Cow::Borrowed(_) if gap.first_break.is_none() => {
                    text = Cow::Borrowed(&self.text[mark.start..mark.end])
                }
                _ => {
                    gap.fold_into(text.to_mut());
                    text.to_mut().push_str(word);
                }
            }
            gap = self.gap(Gap::default(), indent)?;
            let is_over = gap.first_break.is_some() && !is_in_flow && self.column < indent;
            if is_over || self.at == mark.end {
                break;
            }
        }
        Ok((text, mark, gap.first_break.is_some()))
    }

    fn plain_word(&mut self, is_in_flow: bool) -> &'t str {
        let start = self.at;
        loop {
            self.take_while(|byte| match byte {
                b' ' | b'\t' | b':' => false,
                b',' | b'?' | b'[' | b']' | b'{' | b'}' => !is_in_flow,
                _ => true,
            });
            if self.peek(0) != b':' || self.is_space(1) {
                return &self.text[start..self.at];
            }
            self.skip(1);
        }
    }

    /// Reads blanks and line breaks, and refuses a tab before the column `indent`.
    fn gap(&mut self, mut gap: Gap<'t>, indent: usize) -> Result<Gap<'t>> {
        loop {
            if gap.first_break.is_some() {
                self.take_while(|byte| byte == b' ');
                if self.peek(0) == b'\t' && self.column < indent {
                    return self.tab();
                }
            }
            gap.blanks = self.take_blanks();
            match (self.take_break(), gap.first_break) {
                (None, _) => return Ok(gap),
                (Some(next), Some(_)) => gap.further_breaks.push_str(next),
                (first, None) => gap.first_break = first,
            }
        }
    }

    pub(super) fn quoted(&mut self) -> Result<Cow<'t, str>> {
        let (start, quote) = (self.here(), self.peek(0));
        let is_literal = |byte| byte != quote && (byte != b'\\' || quote == b'\'');
        self.skip(1);
        let (at, column) = (self.at, self.column);
        let line = self.take_while(is_literal);
        if self.peek(0) == quote && (quote == b'"' || self.peek(1) != quote) {
            self.skip(1);
            return Ok(line.into());
        }
        (self.at, self.column) = (at, column);
        let mut text = String::new();
        loop {
            if self.is_at_end() || self.is_at_document_mark() {
                return invalid("this quote is never closed", start);
            }
            text.push_str(
                self.take_while(|byte| is_literal(byte) && byte != b' ' && byte != b'\t'),
            );
            match self.peek(0) {
                b'\'' if quote == b'\'' && self.peek(1) == b'\'' => {
                    text.push_str(&self.skip(2)[1..])
                }
                next if next == quote => {
                    self.skip(1);
                    return Ok(text.into());
                }
                b'\\' if self.break_length(1) > 0 => {
                    self.skip(1);
                    self.take_break();
                    self.gap(
                        Gap {
                            first_break: Some(""),
                            ..Gap::default()
                        },
                        0,
                    )?
                    .fold_into(&mut text);
                }
                b'\\' => text.push(self.escape()?),
                _ => self.gap(Gap::default(), 0)?.fold_into(&mut text),
            }
        }
    }

    fn escape(&mut self) -> Result<char> {
        let start = self.here();
        let letter = match self.peek(1) {
            b'0' => '\0',
            b'a' => '\x07',
            b'b' => '\x08',
            b't' | b'\t' => '\t',
            b'n' => '\n',
            b'v' => '\x0b',
            b'f' => '\x0c',
            b'r' => '\r',
            b'e' => '\x1b',
            b'N' => '\u{85}',
            b'_' => '\u{a0}',
            b'L' => '\u{2028}',
            b'P' => '\u{2029}',
            same @ (b' ' | b'"' | b'\'' | b'\\') => same.into(),
            b'/' if self.dialect == Dialect::Lenient => '/',
            b'x' => return self.numbered_escape(2),
            b'u' => return self.numbered_escape(4),
            b'U' => return self.numbered_escape(8),
            _ => {
                return invalid(
                    "kubectl knows no such escape; write `\\\\` for a backslash, or use single quotes",
                    start,
                );
            }
        };
        self.skip(2);
        Ok(letter)
    }

    fn numbered_escape(&mut self, length: usize) -> Result<char> {
        let start = self.here();
        let digits = self
            .rest()
            .get(2..2 + length)
            .filter(|digits| digits.bytes().all(|digit| digit.is_ascii_hexdigit()));
        let Some(code) = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok()) else {
            return invalid(
                format!("this escape needs {length} hexadecimal digits"),
                start,
            );
        };
        self.skip(2 + length);
        match char::from_u32(code) {
            Some(letter) => Ok(letter),
            None if self.dialect == Dialect::Lenient => Ok(char::REPLACEMENT_CHARACTER),
            None => invalid(
                "this escape is no character; write a surrogate pair as one `\\U` escape",
                start,
            ),
        }
    }

    /// Reads a `|` or `>` scalar, whose lines start at the column `least` or later.
    pub(super) fn block(&mut self, least: usize) -> Result<String> {
        let is_folded = self.skip(1) == ">";
        let (chomping, increment) = self.block_header()?;
        let stated = increment.map(|increment| least.saturating_sub(1) + increment);
        let (mut text, mut breaks) = (String::new(), String::new());
        let deepest = self.block_breaks(stated, &mut breaks)?;
        let indent = stated.unwrap_or(deepest.max(least).max(1));
        let (mut last_break, mut was_indented) = ("", false);
        while self.column == indent && !self.is_at_end() {
            let folds = is_folded && last_break == "\n" && !was_indented && !self.is_blank();
            text.push_str(if !folds {
                last_break
            } else if breaks.is_empty() {
                " "
            } else {
                ""
            });
            text.extend(breaks.drain(..));
            was_indented = self.is_blank();
            text.push_str(self.take_while(|_| true));
            // kubectl ends the last line of a file too.
            last_break = self.take_break().unwrap_or("\n");
            self.block_breaks(Some(indent), &mut breaks)?;
        }
        match chomping {
            Some(b'-') => {}
            Some(_) => text.extend([last_break, &breaks]),
            None => text.push_str(last_break),
        }
        Ok(text)
    }

    /// The `+` or `-`, and the digit, in either order.
    fn block_header(&mut self) -> Result<(Option<u8>, Option<usize>)> {
        let (mut chomping, mut increment) = (None, None);
        loop {
            match self.peek(0) {
                sign @ (b'+' | b'-') if chomping.is_none() => chomping = Some(sign),
                digit @ b'1'..=b'9' if increment.is_none() => {
                    increment = Some(usize::from(digit - b'0'))
                }
                _ => break,
            }
            self.skip(1);
        }
        self.take_blanks();
        if self.peek(0) == b'#' {
            self.take_while(|_| true);
        }
        if self.take_break().is_none() && !self.is_at_end() {
            return invalid(
                "the text of a block scalar starts on the next line; or quote this value",
                self.here(),
            );
        }
        Ok((chomping, increment))
    }

    /// Passes empty lines, and the indentation of the next. Gives the deepest among them.
    fn block_breaks(&mut self, indent: Option<usize>, breaks: &mut String) -> Result<usize> {
        let (indent, mut deepest) = (indent.unwrap_or(usize::MAX), 0);
        loop {
            let start = self.at;
            while self.column < indent && self.peek(0) == b' ' {
                self.skip(1);
            }
            deepest = deepest.max(self.column);
            if self.column < indent && self.peek(0) == b'\t' {
                return self.tab();
            }
            match self.take_break() {
                Some(next) => breaks.push_str(next),
                None => {
                    let is_unended = self.is_at_end() && !self.text.ends_with('\n');
                    breaks.extend(
                        (is_unended && (self.at > start || self.column == 0)).then_some('\n'),
                    );
                    return Ok(deepest);
                }
            }
        }
    }
}
