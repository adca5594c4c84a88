//! Reads the line of Rust that a place names, so that a report can quote it.

use std::path::{Path, PathBuf};
use std::{env, fs};

use crdgen_engine::model::{FileName, Location};

use crate::generate::lower::RustPlace;

/// The compiler counts a tab as this many columns.
const TAB_WIDTH: usize = 4;

/// `package` is the folder of the crate that called `registry!`. If the source is not on this machine,
/// the location has the file's name, its line and its column, and no text.
pub(super) fn locate(place: &RustPlace, package: Option<&str>) -> Location {
    let path = find(&place.file, package);
    let text = path.as_ref().and_then(|path| fs::read_to_string(path).ok());
    let text = text.unwrap_or_default();
    let line = text
        .lines()
        .nth(place.line.saturating_sub(1))
        .unwrap_or_default();
    let start = offset_of(line, place.column);
    let marked = start..start + length_of_marker(&line[start..]);
    Location::in_line(
        name(&place.file, path),
        (place.line, place.column),
        line,
        marked,
    )
}

/// cargo names a file from the root of the workspace, unless the file is outside the workspace.
fn find(file: &str, package: Option<&str>) -> Option<PathBuf> {
    if Path::new(file).is_absolute() {
        return Path::new(file).canonicalize().ok();
    }
    let mut folders = Path::new(package?).ancestors();
    let workspace = folders.find(|folder| folder.join("Cargo.lock").exists())?;
    workspace.join(file).canonicalize().ok()
}

/// People get the path from the current folder, and GitHub gets the path from the top of the repository.
fn name(file: &str, path: Option<PathBuf>) -> FileName {
    let below = |folder: &Path| {
        let rest = path.as_ref()?.strip_prefix(folder).ok()?;
        Some(rest.to_str()?.replace(std::path::MAIN_SEPARATOR, "/"))
    };
    let here = env::current_dir()
        .and_then(|here| here.canonicalize())
        .unwrap_or_default();
    let top = here.ancestors().find(|folder| folder.join(".git").exists());
    let shown = below(&here).unwrap_or_else(|| file.to_owned());
    FileName::new(top.and_then(below).unwrap_or_else(|| shown.clone())).shown_as(shown)
}

/// The byte at which a column starts.
fn offset_of(line: &str, column: usize) -> usize {
    let mut current = 1;
    for (offset, letter) in line.char_indices() {
        if current >= column {
            return offset;
        }
        current += if letter == '\t' { TAB_WIDTH } else { 1 };
    }
    line.len()
}

/// How much to underline: a name, or a marker with its arguments, as far as the line has them.
fn length_of_marker(text: &str) -> usize {
    let is_name = |letter: char| letter.is_alphanumeric() || "_#".contains(letter);
    let after_name = text.trim_start_matches(is_name);
    if !["::", "(", "=", "."]
        .iter()
        .any(|next| after_name.trim_start().starts_with(next))
    {
        return text.len() - after_name.len();
    }
    let (mut depth, mut offset) = (0, 0);
    while let Some(letter) = text[offset..].chars().next() {
        match letter {
            '"' => offset += length_of_string(&text[..offset], &text[offset + 1..]),
            '(' | '[' | '{' => depth += 1,
            ',' | ';' | ')' | ']' | '}' if depth == 0 => break,
            ')' | ']' | '}' => depth -= 1,
            _ => {}
        }
        offset += letter.len_utf8();
    }
    text[..offset].trim_end().len()
}

/// The length of a string literal after its opening quote, which stands between the two texts.
fn length_of_string(before: &str, after: &str) -> usize {
    let prefix = before.trim_end_matches('#');
    if prefix.ends_with('r') {
        let end = format!("\"{}", &before[prefix.len()..]);
        return after.find(&end).map_or(after.len(), |at| at + end.len());
    }
    let mut is_escaped = false;
    let end = after.find(|letter| {
        let is_end = letter == '"' && !is_escaped;
        is_escaped = letter == '\\' && !is_escaped;
        is_end
    });
    end.map_or(after.len(), |at| at + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_or_one_whole_marker_is_underlined() {
        for (marked, rest) in [
            ("r#type", ": u8,"),
            ("CacheSpec", " {"),
            ("immutable", ", nullable)]"),
            ("max_length = 63", ")]"),
            (r#"rule("a, \") é", message = "(")"#, ", nullable)]"),
            (r##"pattern = r#"\",)"#"##, ")]"),
            (r#"marker::Enum(&["a", "b"])"#, ")]"),
            (r#"rule("the line ends"#, ""),
            ("", ""),
        ] {
            assert_eq!(
                length_of_marker(&format!("{marked}{rest}")),
                marked.len(),
                "{marked}"
            );
        }
    }

    #[test]
    fn a_place_whose_source_is_gone_keeps_its_file_and_line() {
        let place = RustPlace {
            file: "src/gone.rs".to_owned(),
            line: 7,
            column: 5,
        };
        let location = locate(&place, Some(env!("CARGO_MANIFEST_DIR")));
        assert_eq!(location.to_string(), "src/gone.rs:7:5");
        assert_eq!(location.split_quotable(), None);
    }
}
