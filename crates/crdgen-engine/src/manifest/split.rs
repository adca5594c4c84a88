//! Cuts a file before each `---` line, as kubectl does before it parses anything.

use std::mem::take;
use std::ops::ControlFlow;

use super::limits::MAX_DOCUMENTS;
use super::spool::Stretch;
use super::{Cause, Error};
use crate::model::Mark;

/// The parts that hold more than comments. A line that only looks like a separator ends the file.
pub(super) fn parts(file: &Stretch) -> Result<(Vec<Stretch>, Option<Error>), Error> {
    let (mut parts, mut documents, mut false_separator) = (Vec::new(), 0, None);
    let (mut first_line, mut has_content) = (None, false);
    file.scan_lines(|text, line| {
        let first = *first_line.get_or_insert(line);
        let end = line.start;
        let part = || file.at(Mark { end, ..first });
        match text.strip_prefix("---") {
            Some(after) if !is_comment(after.trim_start()) => {
                parts.extend(take(&mut has_content).then(part));
                let end = line.start + text.trim_end().len();
                false_separator = Some(file.at(Mark { end, ..line }));
                return ControlFlow::Break(());
            }
            // kubectl drops the line, unless nothing stands before it.
            Some(_) if line.start > first.start => {
                parts.extend(has_content.then(part));
                documents += usize::from(take(&mut has_content));
                first_line = None;
            }
            Some(after) => has_content = after.starts_with('#'),
            None => {
                has_content = has_content || !is_comment(text);
                documents += usize::from(text.starts_with("...") && text.trim_end() == "...");
            }
        }
        if documents + usize::from(has_content) > MAX_DOCUMENTS {
            return ControlFlow::Break(());
        }
        ControlFlow::Continue(())
    })?;
    if documents + usize::from(has_content) > MAX_DOCUMENTS {
        return Err(Cause::TooManyDocuments.in_file(file.start().file()));
    }
    if has_content && let Some(first) = first_line {
        let end = file.mark.end;
        parts.push(file.at(Mark { end, ..first }));
    }
    let false_separator = false_separator.map(|line| line.load()).transpose()?;
    Ok((parts, false_separator.map(|line| Cause::Separator.at(line))))
}

/// Whether the line holds nothing, or only a comment.
pub(super) fn is_comment(line: &str) -> bool {
    matches!(
        line.trim_start_matches([' ', '\n']).as_bytes(),
        [] | [b'#', ..]
    )
}
