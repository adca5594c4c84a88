//! A file's text, its parts, and places in them.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use super::floor_boundary;

/// The name of an input, as a path and as messages show it.
#[derive(Clone, Debug)]
pub struct FileName {
    shown: String,
    path: String,
}

impl FileName {
    /// Names a file by its path.
    pub fn new(path: impl Into<String>) -> Self {
        let path = path.into();
        Self {
            shown: path.clone(),
            path,
        }
    }

    /// The same path, which messages call `shown`.
    #[must_use]
    pub fn shown_as(self, shown: String) -> Self {
        Self { shown, ..self }
    }
}

impl fmt::Display for FileName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.shown)
    }
}

/// A file's text: UTF-8, without a byte-order mark, and with `\n` between lines.
struct FileText {
    name: FileName,
    text: String,
}

/// A stretch of a file, and the line and column of its start. Both count from 1.
#[derive(Clone)]
pub struct Location {
    source: Arc<FileText>,
    bytes: Range<usize>,
    /// The bytes of the file that a report may show. The file's other documents may be Secrets.
    quotable: Range<usize>,
    /// The line of the start.
    pub line: usize,
    /// The column of the start.
    pub column: usize,
}

/// A stretch within a [`Location`], as a parser of its text sees it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mark {
    pub start: usize,
    pub end: usize,
    pub line: usize,
    pub column: usize,
}

impl Location {
    /// Makes the location that covers all of `text`.
    pub fn whole(name: FileName, text: String) -> Self {
        Self {
            bytes: 0..text.len(),
            quotable: 0..0,
            source: Arc::new(FileText { name, text }),
            line: 1,
            column: 1,
        }
    }

    /// Makes the location of a text that starts at this line and column of a larger file.
    pub(crate) fn piece(name: FileName, text: String, (line, column): (usize, usize)) -> Self {
        Self {
            line,
            column,
            ..Self::whole(name, text)
        }
    }

    /// The `marked` bytes of one line, of a file that is not read whole. Reports may show that line.
    pub fn in_line(
        name: FileName,
        (line, column): (usize, usize),
        text: &str,
        marked: Range<usize>,
    ) -> Self {
        Self {
            bytes: marked,
            quotable: 0..text.len(),
            line,
            column,
            ..Self::whole(name, text.to_owned())
        }
    }

    /// The file as messages name it.
    pub fn file(&self) -> &str {
        &self.source.name.shown
    }

    /// The file's path in the working tree, whichever revision it was read from.
    pub fn path(&self) -> &str {
        &self.source.name.path
    }

    /// The text that the location covers.
    pub fn text(&self) -> &str {
        self.source.text.get(self.bytes.clone()).unwrap_or_default()
    }

    /// Splits the file's text at the start of this location.
    pub fn split_file(&self) -> (&str, &str) {
        let text = &self.source.text;
        text.split_at_checked(self.bytes.start).unwrap_or_default()
    }

    /// Splits the text that a report may show at this location. Returns `None` if there is no such
    /// text.
    pub fn split_quotable(&self) -> Option<(&str, &str)> {
        let Range { start, end } = self.quotable;
        let text = self.source.text.get(start..end)?;
        let parts = text.split_at_checked(self.bytes.start.checked_sub(start)?);
        if text.is_empty() { None } else { parts }
    }

    /// Lets reports show the text of `object`, with the indentation and line breaks around it.
    pub(crate) fn quoting(self, object: &Self) -> Self {
        let (text, Range { start, end }) = (&self.source.text, &object.bytes);
        let start = text[..*start].trim_end_matches([' ', '-']).len();
        let start = start - usize::from(text[..start].ends_with('\n'));
        let end = end + usize::from(text[*end..].starts_with('\n'));
        let quotable = start..end;
        Self { quotable, ..self }
    }

    /// The same place without its text, so that no report shows the text and it need not stay in memory.
    pub fn unquoted(self) -> Self {
        let name = self.source.name.clone();
        Self::piece(name, String::new(), (self.line, self.column))
    }

    pub(crate) fn take(&self, length: usize) -> Self {
        Self {
            bytes: self.bytes.start..self.bytes.end.min(self.bytes.start + length),
            ..self.clone()
        }
    }

    /// Drops the first `length` bytes, in time proportional to `length`.
    pub(crate) fn skip(&self, length: usize) -> Self {
        let text = self.text();
        let skipped = &text[..floor_boundary(text, length)];
        let last_line = skipped.rsplit('\n').next().unwrap_or_default();
        self.within(Mark {
            start: skipped.len(),
            end: text.len(),
            line: skipped.bytes().filter(|&byte| byte == b'\n').count() + 1,
            column: last_line.chars().count() + 1,
        })
    }

    pub(crate) fn within(&self, mark: Mark) -> Self {
        let offset = |offset| self.bytes.end.min(self.bytes.start + offset);
        Self {
            source: Arc::clone(&self.source),
            bytes: offset(mark.start)..offset(mark.end),
            quotable: 0..0,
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

impl PartialEq for Location {
    fn eq(&self, other: &Self) -> bool {
        (self.file(), self.line, self.column) == (other.file(), other.line, other.column)
    }
}

impl Eq for Location {}
