//! One manifest, and the way back to its place in a file.

use std::sync::{Arc, OnceLock};

use serde_json::{Map, Value};

use super::outline::Outline;
use super::piece::Piece;
use crate::model::{Finding, Location, Path, Step};

/// A YAML or JSON document, or one item of a `List`. Never null, but not always an object.
#[derive(Clone)]
pub struct Document {
    /// The parsed value. A caller may take it, since [`Document::locate`] reads the text.
    pub value: Value,
    text: Arc<Text>,
    /// The path to this item, if the document is an item of a `List`.
    prefix: Path,
    /// The text from which this document can be parsed again, if that text holds no other document.
    pub(crate) piece: Option<Piece>,
}

/// The type that a list gives its items. The server's own lists, such as `CacheList`, may name it
/// only once.
pub(super) struct ItemType {
    /// This is empty for a plain `List`.
    pub kind: String,
    api_version: String,
}

/// The text of a whole document, which the items of a `List` share.
struct Text {
    part: Location,
    start: Location,
    outline: OnceLock<Option<Outline>>,
    /// The outline up to `metadata`. Findings about a whole CRD point there, and need not parse the
    /// schemas.
    head: OnceLock<Option<Outline>>,
}

impl Document {
    pub(super) fn new(value: Value, part: Location, start: Location) -> Self {
        Self {
            value,
            text: Arc::new(Text {
                part,
                start,
                outline: OnceLock::new(),
                head: OnceLock::new(),
            }),
            prefix: Path::root(),
            piece: None,
        }
    }

    /// The document's file, as messages name it.
    pub fn file(&self) -> &str {
        self.text.start.file()
    }

    /// The document's source text. For an item of a small `List`, this is the text of the whole list.
    pub fn text(&self) -> &str {
        self.text.part.text()
    }

    /// The document's `apiVersion`, or the empty string if it has none.
    pub fn api_version(&self) -> &str {
        self.value["apiVersion"].as_str().unwrap_or_default()
    }

    /// The document's `kind`, or the empty string if it has none.
    pub fn kind(&self) -> &str {
        self.value["kind"].as_str().unwrap_or_default()
    }

    /// The line on which the document starts. Cheap, but for the first item of a `List`.
    pub fn line(&self) -> usize {
        match self.prefix.steps() {
            [] => self.text.start.line,
            _ => self.locate(&Path::root()).line,
        }
    }

    /// Finds the value at `path`, or its nearest ancestor that the file spells out. Only the first call
    /// parses the document again.
    pub fn locate(&self, path: &Path) -> Location {
        let Text {
            part,
            start,
            outline,
            head,
        } = &*self.text;
        let (outline, last) = match self.prefix.steps().iter().chain(path.steps()).next() {
            Some(Step::Field(name)) if name == "metadata" => (head, Some("metadata")),
            _ => (outline, None),
        };
        match outline.get_or_init(|| Outline::parse(part.text(), last)) {
            Some(outline) => {
                let place = outline.find(self.prefix.steps().iter().chain(path.steps()));
                let object = outline.item_extent(self.prefix.steps(), part.text().len());
                part.within(place).quoting(&part.within(object))
            }
            None => start.clone(),
        }
    }

    /// Gives each finding its location in this document, and sorts the findings by location.
    pub fn place(&self, findings: &mut [Finding]) {
        for finding in &mut *findings {
            finding.location = Some(self.locate(finding.source.as_ref().unwrap_or(&finding.path)));
        }
        findings.sort_by_key(|finding| (finding.line(), finding.column()));
    }

    /// Adds this document to `documents`. For a list of objects, the items are added instead.
    pub(super) fn unwrap_into(mut self, documents: &mut Vec<Self>) {
        let Some(item_type) = self.item_type() else {
            documents.extend((!self.value.is_null()).then_some(self));
            return;
        };
        self.value = self
            .value
            .get_mut("items")
            .map(Value::take)
            .unwrap_or_default();
        self.prefix = self.prefix.field("items");
        self.unwrap_items_into(&item_type, documents);
    }

    /// Adds the items of this document, which is the `items` of a list.
    pub(super) fn unwrap_items_into(self, item_type: &ItemType, documents: &mut Vec<Self>) {
        let Value::Array(items) = self.value else {
            return;
        };
        for (index, value) in items.into_iter().enumerate() {
            let item = Self {
                value,
                text: Arc::clone(&self.text),
                prefix: self.prefix.index(index),
                piece: None,
            };
            item.unwrap_item_into(item_type, documents);
        }
    }

    /// Adds this document, which is an item of a list.
    pub(super) fn unwrap_item_into(mut self, item_type: &ItemType, documents: &mut Vec<Self>) {
        let ItemType { kind, api_version } = item_type;
        if !kind.is_empty()
            && let Some(item) = self.value.as_object_mut()
        {
            item.entry("kind").or_insert_with(|| kind.as_str().into());
            item.entry("apiVersion")
                .or_insert_with(|| api_version.as_str().into());
        }
        self.unwrap_into(documents);
    }

    /// `None` unless the document is a list. An object of a kind such as `AllowList` has a name, but
    /// a list has none.
    pub(super) fn item_type(&self) -> Option<ItemType> {
        let item_kind = self.kind().strip_suffix("List")?;
        let is_list = match &self.value["items"] {
            Value::Array(_) => item_kind.is_empty() || self.value["metadata"]["name"].is_null(),
            // Beside another key, `items` is more likely misspelt than left out.
            Value::Null => item_kind.is_empty() && self.has_only_keys_of_a_list(),
            _ => false,
        };
        is_list.then(|| ItemType {
            kind: item_kind.to_owned(),
            api_version: self.api_version().to_owned(),
        })
    }

    fn has_only_keys_of_a_list(&self) -> bool {
        let mut keys = self.value.as_object().into_iter().flat_map(Map::keys);
        keys.all(|key| ["apiVersion", "items", "kind", "metadata"].contains(&key.as_str()))
    }
}
