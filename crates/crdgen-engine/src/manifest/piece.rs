//! The text of one or a few documents, which can be parsed as often as it is needed.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::list::ListHead;
use super::meter::{Budget, Meter};
use super::parse::{self, Syntax};
use super::spool::Stretch;
use super::{Document, Manifests};

/// A part of a file between two `---` lines, or an item of a large `List`.
#[derive(Clone)]
pub(crate) struct Piece {
    pub(super) text: Stretch,
    pub(super) list: Option<Arc<ListHead>>,
}

impl Piece {
    /// The length of the text in bytes.
    pub(crate) fn len(&self) -> usize {
        self.text.len()
    }

    /// kubectl takes a file for JSON only by its start.
    pub(super) fn syntax(&self) -> Syntax {
        let mut syntax = Syntax::Yaml;
        if self.text.mark.start == 0 {
            // If the text cannot be read, `parse` reports that.
            let _ = self.text.scan(|window, _| {
                match window.trim_start().chars().next() {
                    None => return ControlFlow::Continue(()),
                    Some('{') => syntax = Syntax::Json,
                    Some(_) => {}
                }
                ControlFlow::Break(())
            });
        }
        syntax
    }

    pub(super) fn parse(&self, meter: &mut Meter) -> Manifests {
        let parsed = self.text.load().and_then(|text| match &self.list {
            None => Ok(parse::part(&text, self.syntax(), meter)),
            Some(list) => Ok(Manifests {
                documents: parse::item(&text, &list.item_type, list.syntax, meter)?,
                ..Manifests::default()
            }),
        });
        let mut manifests = parsed.unwrap_or_else(Manifests::from);
        if let [only] = &mut manifests.documents[..] {
            only.piece = Some(self.clone());
        }
        manifests
    }

    /// Parses the piece of a [`Document`] again.
    pub(crate) fn parse_again(&self) -> Manifests<Document> {
        self.parse(&mut Budget::default().meter())
    }
}
