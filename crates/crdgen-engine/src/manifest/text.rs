//! Bytes to text.

use std::borrow::Cow;

use super::{Cause, Error};
use crate::model::{FileName, Location};

/// Decodes UTF-8, or the encoding that a byte-order mark names, and turns line ends into `\n`. Also
/// gives whether any byte was invalid.
pub fn decode(bytes: &[u8]) -> (String, bool) {
    let (mut text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    // Files joined with `cat` have a byte-order mark at the start of each.
    for line_end in ["\r\n", "\r", "\n\u{feff}"] {
        if text.contains(line_end) {
            text = Cow::Owned(text.replace(line_end, "\n"));
        }
    }
    (text.into_owned(), is_malformed)
}

/// Whether `text` is what Git LFS keeps in a repository in place of a file.
pub fn is_lfs_pointer(text: &str) -> bool {
    text.starts_with("version https://git-lfs.github.com/spec/")
}

/// The whole of a file. YAML and JSON allow no NUL.
pub(super) fn file(name: FileName, bytes: Vec<u8>) -> Result<Location, Error> {
    let (text, is_malformed) = decode(&bytes);
    drop(bytes);
    let is_fault = |c| c == '\0' || c == char::REPLACEMENT_CHARACTER;
    let fault = if is_malformed {
        text.find(is_fault)
    } else {
        text.find('\0')
    };
    let whole = Location::whole(name, text);
    match fault {
        Some(offset) => Err(Cause::Encoding.at(whole.skip(offset).take(0))),
        None if is_lfs_pointer(whole.text()) => Err(Cause::LfsPointer.in_file(whole.file())),
        None => Ok(whole),
    }
}
