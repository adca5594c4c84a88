//! Writes a changed document, copying the text of every part that has not changed.

use crdgen_engine::manifest;
use serde_json::{Value, json};

use super::merge::partners;
use super::spans::{self, Entry};
use crate::generate::render::stream::Syntax;

/// `text` is the document `old`. Gives `None` if its outermost map has no layout that is known here.
pub(super) fn document(text: &str, syntax: Syntax, old: &Value, new: &Value) -> Option<String> {
    let whole = Entry {
        span: 0..text.len(),
        key: None,
        value_start: 0,
    };
    Document { text, syntax }.edited(&whole, old, new)
}

struct Document<'t> {
    text: &'t str,
    syntax: Syntax,
}

/// An entry of the new map or list.
struct Child<'v> {
    key: Option<&'v str>,
    value: &'v Value,
    /// The position of the entry that it carries on, and that entry's value.
    old: Option<(usize, &'v Value)>,
}

impl Document<'_> {
    /// The new text of an entry, or `None` if the entry must be written afresh.
    fn edited(&self, entry: &Entry, old: &Value, new: &Value) -> Option<String> {
        if old == new {
            return Some(self.text[entry.span.clone()].to_owned());
        }
        let entries = match self.syntax {
            _ if !old.is_object() && !old.is_array() => None,
            Syntax::Json => spans::json_entries(self.text, entry.value_start),
            Syntax::Yaml => spans::yaml_entries(self.text, entry.value_start..entry.span.end),
        }?;
        let (first, last) = (entries.first()?, entries.last()?);
        let children = children(&entries, old, new).filter(|children| !children.is_empty())?;
        let opening = &self.text[entry.span.start..first.span.start];
        let line_break = self.line_break(opening, first);
        let mut text = opening.to_owned();
        for (position, child) in children.iter().enumerate() {
            match child.old {
                _ if position == 0 => {}
                // The text between two entries may hold comments.
                Some((index, _)) if index > 0 => {
                    text += &self.text[entries[index - 1].span.end..entries[index].span.start];
                }
                _ if self.syntax == Syntax::Json => text += &format!(",{line_break}"),
                _ => text += &line_break,
            }
            let kept =
                (child.old).and_then(|(index, old)| self.edited(&entries[index], old, child.value));
            text += &kept.unwrap_or_else(|| self.fresh(child, &line_break));
        }
        Some(text + &self.text[last.span.end..entry.span.end])
    }

    /// The blank space that starts an entry beside `first`. JSON on one line may have none.
    fn line_break(&self, opening: &str, first: &Entry) -> String {
        match self.syntax {
            Syntax::Json => opening[opening.trim_end().len()..].to_owned(),
            Syntax::Yaml => format!(
                "\n{}",
                " ".repeat(spans::column(self.text, first.span.start))
            ),
        }
    }

    fn fresh(&self, child: &Child, line_break: &str) -> String {
        let Child { key, value, .. } = child;
        let text = match (self.syntax, key) {
            (Syntax::Yaml, Some(key)) => manifest::to_yaml(&json!({*key: value})),
            (Syntax::Yaml, None) => manifest::to_yaml(&json!([value])),
            (Syntax::Json, None) => self.json(value, line_break),
            (Syntax::Json, Some(key)) => {
                let space = if line_break.is_empty() { "" } else { " " };
                format!("{}:{space}{}", json!(key), self.json(value, line_break))
            }
        };
        let mut lines = text.lines();
        let first = lines.next().unwrap_or_default().to_owned();
        lines.fold(first, |text, line| {
            text + if line.is_empty() { "\n" } else { line_break } + line
        })
    }

    /// The value, indented in the same steps as the document.
    fn json(&self, value: &Value, line_break: &str) -> String {
        if !line_break.contains('\n') {
            return value.to_string();
        }
        let second_line = self.text.lines().nth(1).unwrap_or_default();
        let step = &second_line[..second_line.len() - second_line.trim_start().len()];
        let indented = |line: &str| {
            let content = line.trim_start();
            step.repeat((line.len() - content.len()) / 2) + content + "\n"
        };
        manifest::to_json(value).lines().map(indented).collect()
    }
}

/// The entries of `new`. A map keeps the order of the text, and gets each new key in sorted order
/// as far as the text has that.
fn children<'v>(entries: &[Entry], old: &'v Value, new: &'v Value) -> Option<Vec<Child<'v>>> {
    match (old, new) {
        (Value::Array(old), Value::Array(new)) if old.len() == entries.len() => {
            let child = |(value, partner): (_, Option<usize>)| Child {
                key: None,
                value,
                old: partner.map(|index| (index, &old[index])),
            };
            Some(new.iter().zip(partners(old, new)).map(child).collect())
        }
        (Value::Object(old), Value::Object(new)) if old.len() == entries.len() => {
            let mut children = Vec::new();
            for (index, entry) in entries.iter().enumerate() {
                let (key, old) = old.get_key_value(entry.key.as_ref()?)?;
                children.extend(new.get(key).map(|value| Child {
                    key: Some(key),
                    value,
                    old: Some((index, old)),
                }));
            }
            for (key, value) in new.iter().filter(|(key, _)| !old.contains_key(*key)) {
                let (key, old) = (Some(key.as_str()), None);
                let before = children.iter().rposition(|child| child.key < key);
                children.insert(before.map_or(0, |at| at + 1), Child { key, value, old });
            }
            Some(children)
        }
        _ => None,
    }
}
