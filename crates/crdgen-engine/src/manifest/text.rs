//! Bytes to text.

use std::borrow::Cow;
use std::io::Read;

use encoding_rs::Decoder;

use super::limits::MAX_FILE_BYTES;
use super::{Cause, Error};
use crate::model::{FileName, Location};

const CHUNK_BYTES: usize = 1 << 20;

/// Decodes UTF-8, or the encoding that a byte-order mark names, and turns line ends into `\n`. Also
/// gives whether any byte was invalid.
pub fn decode(bytes: &[u8]) -> (String, bool) {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    (with_plain_line_ends(text), is_malformed)
}

fn with_plain_line_ends(mut text: Cow<str>) -> String {
    // Files joined with `cat` have a byte-order mark at the start of each.
    for line_end in ["\r\n", "\r", "\n\u{feff}"] {
        if text.contains(line_end) {
            text = Cow::Owned(text.replace(line_end, "\n"));
        }
    }
    text.into_owned()
}

/// Whether `text` is what Git LFS keeps in a repository in place of a file.
pub fn is_lfs_pointer(text: &str) -> bool {
    text.starts_with("version https://git-lfs.github.com/spec/")
}

/// Decodes a file as [`decode`] does, one chunk at a time.
pub(super) struct Chunks<'i> {
    name: FileName,
    input: &'i mut dyn Read,
    decoder: Decoder,
    /// The line end that closed the last chunk. The next chunk may continue it, as `\n` continues `\r`.
    line_end: String,
    /// An empty location where the next chunk starts. `None` after the last chunk.
    next: Option<Location>,
    bytes_read: usize,
}

impl<'i> Chunks<'i> {
    pub(super) fn new(name: FileName, input: &'i mut dyn Read) -> Self {
        Self {
            next: Some(Location::whole(name.clone(), String::new())),
            name,
            input,
            decoder: encoding_rs::UTF_8.new_decoder(),
            line_end: String::new(),
            bytes_read: 0,
        }
    }

    fn read(&mut self, start: &Location) -> Result<Location, Error> {
        let mut bytes = Vec::new();
        let read = self.input.take(CHUNK_BYTES as u64).read_to_end(&mut bytes);
        self.bytes_read += read.map_err(|error| Cause::Io(error).in_file(&self.name))?;
        // A pipe may never end.
        if self.bytes_read > MAX_FILE_BYTES {
            return Err(Cause::TooLarge.in_file(&self.name));
        }
        let is_last = bytes.len() < CHUNK_BYTES;
        let mut text = std::mem::take(&mut self.line_end);
        let room = self.decoder.max_utf8_buffer_length(bytes.len());
        text.reserve(room.unwrap_or_default());
        let (_, _, is_malformed) = self.decoder.decode_to_string(&bytes, &mut text, is_last);
        let before_line_end = (text.strip_suffix("\r\n")).or(text.strip_suffix(['\r', '\n']));
        if !is_last && let Some(length) = before_line_end.map(str::len) {
            self.line_end = text.split_off(length);
        }
        let text = with_plain_line_ends(text.into());
        // YAML and JSON allow no NUL.
        let fault = if is_malformed {
            text.find(['\0', char::REPLACEMENT_CHARACTER])
        } else {
            text.find('\0')
        };
        let chunk = Location::piece(self.name.clone(), text, (start.line, start.column));
        if let Some(offset) = fault {
            return Err(Cause::Encoding.at(chunk.skip(offset).take(0)));
        }
        if self.bytes_read == bytes.len() && is_lfs_pointer(chunk.text()) {
            return Err(Cause::LfsPointer.in_file(&self.name));
        }
        self.next = (!is_last).then(|| chunk.skip(chunk.text().len()));
        Ok(chunk)
    }
}

impl Iterator for Chunks<'_> {
    type Item = Result<Location, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let start = self.next.take()?;
        Some(self.read(&start))
    }
}
