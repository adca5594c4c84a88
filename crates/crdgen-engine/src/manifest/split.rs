//! Cuts a file before each `---` line, as kubectl does before it parses anything.

use super::limits::MAX_DOCUMENTS;
use super::{Cause, Error};
use crate::model::{Location, Mark};

/// The parts that hold more than comments. A line that only looks like a separator ends the file.
pub(super) fn parts(file: &Location) -> Result<(Vec<Location>, Option<Error>), Cause> {
    let (mut parts, mut documents) = (Vec::new(), 0);
    let mut part = Mark {
        start: 0,
        end: 0,
        line: 1,
        column: 1,
    };
    let mut has_content = false;
    for (line, text) in (1..).zip(file.text().split_inclusive('\n')) {
        let here = Mark {
            start: part.end,
            line,
            ..part
        };
        let is_comment = |text: &str| {
            matches!(
                text.trim_start_matches([' ', '\n']).as_bytes(),
                [] | [b'#', ..]
            )
        };
        match text.strip_prefix("---") {
            Some(after) if !is_comment(after.trim_start()) => {
                parts.extend(has_content.then(|| file.within(part)));
                return Ok((
                    parts,
                    Some(Cause::Separator.at(file.within(Mark {
                        end: here.start + text.trim_end().len(),
                        ..here
                    }))),
                ));
            }
            // kubectl drops the line, unless nothing stands before it.
            Some(_) if part.end > part.start => {
                parts.extend(has_content.then(|| file.within(part)));
                documents += usize::from(std::mem::take(&mut has_content));
                part = Mark {
                    start: part.end + text.len(),
                    line: line + 1,
                    ..part
                };
            }
            Some(after) => has_content = after.starts_with('#'),
            None => {
                has_content = has_content || !is_comment(text);
                documents += usize::from(text.starts_with("...") && text.trim_end() == "...");
            }
        }
        if documents + usize::from(has_content) > MAX_DOCUMENTS {
            return Err(Cause::TooManyDocuments);
        }
        part.end += text.len();
    }
    parts.extend(has_content.then(|| file.within(part)));
    Ok((parts, None))
}
