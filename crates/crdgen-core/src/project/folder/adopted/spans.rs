//! Where the members of a map and the items of a list stand in the text of a document.

use std::ops::Range;

use serde::de::IgnoredAny;

/// A member of a map, an item of a list, or a whole document.
pub(super) struct Entry {
    /// From its key or its dash to the end of its value.
    pub span: Range<usize>,
    pub key: Option<String>,
    /// Where its value starts. In YAML, blank space and comments may come first.
    pub value_start: usize,
}

/// The entries of the object or array at `start`.
pub(super) fn json_entries(text: &str, start: usize) -> Option<Vec<Entry>> {
    let after = |at: usize, signs: &[char]| {
        let rest = text[at..].trim_start_matches(|c: char| c.is_whitespace() || signs.contains(&c));
        text.len() - rest.len()
    };
    let end_of_value = |at: usize| {
        let mut values = serde_json::Deserializer::from_str(&text[at..]).into_iter::<IgnoredAny>();
        values.next()?.ok().map(|_| at + values.byte_offset())
    };
    let open = after(start, &[]);
    let (mut entries, mut at) = (Vec::new(), after(open + 1, &[]));
    while !text[at..].starts_with(['}', ']']) {
        let (mut key, mut value_start) = (None, at);
        if text[open..].starts_with('{') {
            let key_end = end_of_value(at)?;
            key = Some(serde_json::from_str(&text[at..key_end]).ok()?);
            value_start = after(key_end, &[':']);
        }
        let span = at..end_of_value(value_start)?;
        at = after(span.end, &[',']);
        entries.push(Entry {
            span,
            key,
            value_start,
        });
    }
    Some(entries)
}

/// The entries of the map or list in `range`, if it is in block style. They all start in one
/// column, and each takes the lines after it that are indented further. An action of a Helm
/// template on a line of its own counts as a comment.
pub(super) fn yaml_entries(text: &str, range: Range<usize>) -> Option<Vec<Entry>> {
    let mut entries: Vec<Entry> = Vec::new();
    let (mut line_start, mut own_column) = (range.start, None);
    for line in text[range].split_inclusive('\n') {
        let start = line_start + line.len() - line.trim_start().len();
        let end = line_start + line.trim_end_matches('\n').len();
        line_start += line.len();
        if start >= end {
            continue;
        }
        let (content, column) = (&text[start..end], column(text, start));
        let is_deeper = own_column.is_some_and(|own| column > own);
        if !is_deeper && (content.starts_with('#') || content.starts_with("{{")) {
            continue;
        }
        let is_item = content == "-" || content.starts_with("- ");
        match entries.last_mut() {
            // The items of a list may stand in the same column as its key.
            Some(last) if is_deeper || is_item && last.key.is_some() => last.span.end = end,
            _ => {
                let (key, length) = if is_item { (None, 1) } else { key(content)? };
                own_column = Some(column);
                entries.push(Entry {
                    span: start..end,
                    key,
                    value_start: start + length,
                });
            }
        }
    }
    Some(entries)
}

/// The key that a line starts with, and its length with the colon.
fn key(line: &str) -> Option<(Option<String>, usize)> {
    let key = line.split_once(": ").map(|(key, _)| key);
    let key = key.or(line.strip_suffix(':'))?;
    let is_plain = !key.starts_with(['{', '[', '&', '*', '!', '?']);
    is_plain.then(|| {
        (
            Some(key.trim_matches(['"', '\'']).to_owned()),
            key.len() + 1,
        )
    })
}

pub(super) fn column(text: &str, at: usize) -> usize {
    at - text[..at].rfind('\n').map_or(0, |end| end + 1)
}
