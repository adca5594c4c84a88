//! Keeps the text of the input, so that it can be read more than once even if it came through a pipe.
//!
//! The first few megabytes stay in memory. Further text goes into a temporary file that has no name,
//! and that the system removes when the program ends.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::limits::MAX_DOCUMENT_BYTES;
use super::text::Chunks;
use super::{Cause, Error};
use crate::model::{FileName, Location, Mark};

const MEMORY_BYTES: usize = 24 << 20;
/// How much of the temporary file a scan reads at once.
const WINDOW_BYTES: usize = 1 << 20;

/// The text of some files.
#[derive(Default)]
pub(super) struct Spool {
    bytes_seen: AtomicUsize,
    /// `None` if no temporary file can be made. All text then stays in memory.
    file: OnceLock<Option<Arc<Mutex<File>>>>,
}

/// A range of one file's text.
#[derive(Clone)]
pub(super) struct Stretch {
    source: Arc<Source>,
    pub mark: Mark,
}

enum Source {
    InMemory(Location),
    Spooled {
        name: FileName,
        file: Arc<Mutex<File>>,
        /// Where the text starts in the temporary file.
        offset: u64,
    },
}

impl Spool {
    /// Makes a spool for text that is in memory already.
    pub(super) fn in_memory() -> Self {
        Self {
            file: None.into(),
            ..Self::default()
        }
    }

    /// Reads and decodes a whole file.
    pub(super) fn add(&self, name: FileName, input: &mut dyn Read) -> Result<Stretch, Error> {
        let (mut chunks, mut text) = (Chunks::new(name.clone(), input), String::new());
        while let Some(chunk) = chunks.next().transpose()? {
            text += chunk.text();
            let length = chunk.text().len();
            if self.bytes_seen.fetch_add(length, Ordering::Relaxed) + length > MEMORY_BYTES
                && let Some(file) = self.temporary_file()
            {
                return append(file, name, text, chunks);
            }
        }
        let length = text.len();
        let source = Source::InMemory(Location::whole(name, text));
        Ok(Stretch::whole(source, length))
    }

    fn temporary_file(&self) -> Option<&Arc<Mutex<File>>> {
        let create = || Some(Arc::new(Mutex::new(tempfile::tempfile().ok()?)));
        self.file.get_or_init(create).as_ref()
    }
}

/// The lock is held to the end of the input, so that its text is not mixed with another file's.
fn append(
    file: &Arc<Mutex<File>>,
    name: FileName,
    start: String,
    rest: Chunks,
) -> Result<Stretch, Error> {
    let failed = |error| Cause::Spool(error).in_file(&name);
    let mut writer = file.lock().unwrap_or_else(PoisonError::into_inner);
    let offset = writer.seek(SeekFrom::End(0)).map_err(failed)?;
    writer.write_all(start.as_bytes()).map_err(failed)?;
    let mut length = start.len();
    drop(start);
    for chunk in rest {
        let chunk = chunk?;
        writer.write_all(chunk.text().as_bytes()).map_err(failed)?;
        length += chunk.text().len();
    }
    let file = Arc::clone(file);
    Ok(Stretch::whole(
        Source::Spooled { name, file, offset },
        length,
    ))
}

impl Stretch {
    fn whole(source: Source, length: usize) -> Self {
        let mark = Mark {
            start: 0,
            end: length,
            line: 1,
            column: 1,
        };
        let source = Arc::new(source);
        Self { source, mark }
    }

    /// Another range of the same file. `mark` counts from the start of the file.
    pub(super) fn at(&self, mark: Mark) -> Self {
        let source = Arc::clone(&self.source);
        Self { source, mark }
    }

    pub(super) fn len(&self) -> usize {
        self.mark.end - self.mark.start
    }

    /// An empty location at the start of the range.
    pub(super) fn start(&self) -> Location {
        match &*self.source {
            Source::InMemory(whole) => whole.within(self.mark).take(0),
            Source::Spooled { name, .. } => {
                let place = (self.mark.line, self.mark.column);
                Location::piece(name.clone(), String::new(), place)
            }
        }
    }

    /// Brings the text into memory.
    pub(super) fn load(&self) -> Result<Location, Error> {
        if self.len() > MAX_DOCUMENT_BYTES {
            return Err(Cause::DocumentTooLarge.at(self.start()));
        }
        match &*self.source {
            Source::InMemory(whole) => Ok(whole.within(self.mark)),
            Source::Spooled { name, file, offset } => {
                let text = read_text(file, offset + self.mark.start as u64, self.len());
                let text = text.map_err(|error| Cause::Spool(error).in_file(name))?;
                let place = (self.mark.line, self.mark.column);
                Ok(Location::piece(name.clone(), text, place))
            }
        }
    }

    /// Hands over the text in windows, each with its offset in the file. A window ends with a line,
    /// unless that line is longer than a window.
    pub(super) fn scan(
        &self,
        mut visit: impl FnMut(&str, usize) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        if let Source::InMemory(whole) = &*self.source {
            let _ = visit(whole.within(self.mark).text(), self.mark.start);
            return Ok(());
        }
        let mut rest = self.mark;
        while rest.start < rest.end {
            let end = rest.end.min(rest.start + WINDOW_BYTES);
            let window = self.at(Mark { end, ..rest }).load()?;
            let text = match window.text().rfind('\n') {
                Some(last) if end < rest.end => &window.text()[..=last],
                _ => window.text(),
            };
            if text.is_empty() || visit(text, rest.start).is_break() {
                break;
            }
            rest.start += text.len();
        }
        Ok(())
    }

    /// Hands over each line with its place. Of a very long line, only the start is handed over.
    pub(super) fn scan_lines(
        &self,
        mut visit: impl FnMut(&str, Mark) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let (mut line, mut is_line_start) = (self.mark.line, true);
        self.scan(|window, mut start| {
            for text in window.split_inclusive('\n') {
                let (end, column) = (start + text.len(), 1);
                if is_line_start {
                    visit(
                        text,
                        Mark {
                            start,
                            end,
                            line,
                            column,
                        },
                    )?;
                }
                is_line_start = text.ends_with('\n');
                (start, line) = (end, line + usize::from(is_line_start));
            }
            ControlFlow::Continue(())
        })
    }
}

/// Reads `length` bytes, or a few less if those end inside a character.
fn read_text(file: &Mutex<File>, offset: u64, length: usize) -> io::Result<String> {
    let mut bytes = vec![0; length];
    let mut reader = file.lock().unwrap_or_else(PoisonError::into_inner);
    reader.seek(SeekFrom::Start(offset))?;
    reader.read_exact(&mut bytes)?;
    drop(reader);
    String::from_utf8(bytes).or_else(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        Ok(String::from_utf8_lossy(valid).into_owned())
    })
}
