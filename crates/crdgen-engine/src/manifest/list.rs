//! Finds the items of a large `List` without parsing them, so that they can be parsed one by one.
//!
//! The cut goes by indentation or by brackets alone. If it is wrong, then the rest of the list or
//! one of the items does not parse, and the list is parsed as a whole after all.

use std::ops::ControlFlow;

use serde_json::json;

use super::document::ItemType;
use super::limits::{LARGE_DOCUMENT_BYTES, MAX_DOCUMENTS};
use super::meter::Budget;
use super::parse::{self, Syntax};
use super::split::is_comment;
use super::spool::Stretch;
use crate::model::{FileName, Location, Mark};

/// Takes the place of the items while the rest of the list is parsed.
const STAND_IN: &str = "the items";

/// What is needed to parse an item apart from its list.
pub(super) struct ListHead {
    pub item_type: ItemType,
    pub syntax: Syntax,
}

/// `None` unless the document is a `List` in the layout of `kubectl get`. It stops one item past the
/// limit on documents.
pub(super) fn cut(document: &Stretch, syntax: Syntax) -> Option<(ListHead, Vec<Mark>)> {
    let (items, end, stand_in) = match syntax {
        Syntax::Yaml => yaml_items(document)?,
        Syntax::Json => json_items(document)?,
    };
    let (start, whole) = (items.first()?.start, document.mark);
    let before = document.at(Mark {
        end: start,
        ..whole
    });
    let after = document.at(Mark {
        start: end,
        ..whole
    });
    if before.len() + after.len() > LARGE_DOCUMENT_BYTES {
        return None;
    }
    let (before, after) = (before.load().ok()?, after.load().ok()?);
    let text = [before.text(), &stand_in, after.text()].concat();
    let text = Location::whole(FileName::new(""), text);
    let head = parse::only_document(&text, syntax, &mut Budget::default().meter()).ok()?;
    let item_type = head.item_type()?;
    (head.value["items"] == json!([STAND_IN])).then_some((ListHead { item_type, syntax }, items))
}

/// The items, the offset at which the last item ends, and the text that stands in for them.
type Cut = (Vec<Mark>, usize, String);

/// Each item starts with its dash, and so parses as a list of one item.
fn yaml_items(document: &Stretch) -> Option<Cut> {
    let (mut items, mut end) = (Vec::<Mark>::new(), document.mark.end);
    let (mut is_below_key, mut list_indent) = (false, None);
    let scan = document.scan_lines(|text, line| {
        if !is_below_key {
            is_below_key = text.starts_with("items:") && text.trim_end() == "items:";
            return ControlFlow::Continue(());
        }
        let content = text.trim_start_matches(' ');
        let indent = text.len() - content.len();
        if is_comment(content) || indent > *list_indent.get_or_insert(indent) {
            return ControlFlow::Continue(());
        }
        if Some(indent) != list_indent || !(content.starts_with("- ") || content == "-\n") {
            end = line.start;
            return ControlFlow::Break(());
        }
        if items.len() <= MAX_DOCUMENTS {
            if let Some(last) = items.last_mut() {
                last.end = line.start;
            }
            items.push(line);
        }
        ControlFlow::Continue(())
    });
    scan.ok()?;
    items.last_mut()?.end = end;
    let indent = " ".repeat(list_indent?);
    Some((items, end, format!("{indent}- {STAND_IN}\n")))
}

fn json_items(document: &Stretch) -> Option<Cut> {
    let mut scanner = JsonScanner {
        here: document.mark,
        depth: 0,
        string: None,
        key: Vec::new(),
        is_in_items: false,
        item: None,
        items: Vec::new(),
        end: None,
    };
    let scan = document.scan(|window, _| window.bytes().try_for_each(|byte| scanner.take(byte)));
    scan.ok()?;
    Some((scanner.items, scanner.end?, json!(STAND_IN).to_string()))
}

#[derive(Clone, Copy, PartialEq)]
enum InString {
    Plain,
    AfterBackslash,
}

struct JsonScanner {
    /// The place of the next byte.
    here: Mark,
    /// The number of open brackets.
    depth: usize,
    string: Option<InString>,
    /// The start of the last string in the outermost object.
    key: Vec<u8>,
    is_in_items: bool,
    /// The start of the item that is being passed.
    item: Option<Mark>,
    items: Vec<Mark>,
    /// The offset of the bracket that closes `items`.
    end: Option<usize>,
}

impl JsonScanner {
    fn take(&mut self, byte: u8) -> ControlFlow<()> {
        const KEY: &[u8] = b"items";
        match (self.string, byte) {
            (Some(InString::Plain), b'"') => self.string = None,
            (Some(InString::Plain), b'\\') => self.string = Some(InString::AfterBackslash),
            (Some(_), _) => {
                self.string = Some(InString::Plain);
                if self.depth == 1 && self.key.len() <= KEY.len() {
                    self.key.push(byte);
                }
            }
            (None, b' ' | b'\t' | b'\n') => {}
            (None, b',' | b']') if self.is_in_items && self.depth == 2 => {
                let end = self.here.start;
                let start = self.item.take().unwrap_or(self.here);
                if self.items.len() <= MAX_DOCUMENTS {
                    self.items.push(Mark { end, ..start });
                }
                if byte == b']' {
                    self.end = Some(end);
                    return ControlFlow::Break(());
                }
            }
            (None, _) => {
                if self.is_in_items {
                    self.item.get_or_insert(self.here);
                }
                self.is_in_items |= byte == b'[' && self.depth == 1 && self.key == KEY;
                match byte {
                    b'{' | b'[' => self.depth += 1,
                    b'}' | b']' => self.depth = self.depth.saturating_sub(1),
                    b'"' => {
                        self.string = Some(InString::Plain);
                        self.key.clear();
                    }
                    _ => {}
                }
            }
        }
        self.here.start += 1;
        match byte {
            b'\n' => (self.here.line, self.here.column) = (self.here.line + 1, 1),
            // These bytes continue a character of UTF-8.
            0x80..0xC0 => {}
            _ => self.here.column += 1,
        }
        ControlFlow::Continue(())
    }
}
