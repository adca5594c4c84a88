//! CRDs from manifests, of which only a few are in memory at a time.
//!
//! A decoded CRD takes about seven times the room of its text. So if the input is large, each CRD is
//! kept without its schemas, and is parsed again whenever the schemas are needed.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use serde_json::Value;

use super::{Crds, Definition, Loaded, Outline, ReadError, drop_patches, is_meant_as_crd};
use crate::diff::{Change, Comparison};
use crate::manifest::{self, Document, Manifests, Piece, Unparsed};
use crate::model::{Crd, Location};
use crate::{Targets, threads};

/// About how much text the CRDs of one batch have together. A smaller input is parsed only once.
const BATCH_BYTES: usize = 8 << 20;

/// Changes a manifest before it is decoded, and gives warnings for the user.
pub type Edit = fn(&mut Value) -> Vec<String>;

/// CRDs that have the same key are always in the same batch.
pub type BatchKey<'k> = &'k (dyn Fn(&Crd) -> String + Sync);

/// Some CRDs, in the order of the input.
pub struct Shelf {
    entries: Vec<Entry>,
    edit: Edit,
    /// The files and documents that could not be read.
    pub errors: Vec<manifest::Error>,
    /// Text that kubectl would ignore.
    pub ignored: Vec<manifest::Error>,
    /// The warnings of the [`Edit`].
    pub warnings: Vec<String>,
}

struct Entry {
    /// With a `piece`, this lacks its schemas and its document.
    definition: Definition,
    piece: Option<Piece>,
    outline: Outline,
    file: Option<String>,
}

/// The CRDs whose keys lie in a range.
pub struct Batch<'k> {
    key: BatchKey<'k>,
    keys: RangeInclusive<String>,
}

impl Batch<'_> {
    /// Whether the CRD belongs to this batch.
    pub fn has(&self, crd: &Crd) -> bool {
        self.keys.contains(&(self.key)(crd))
    }
}

impl Shelf {
    /// Reads the CRDs in `files`, and skips other kinds.
    pub fn read(files: Unparsed) -> Self {
        Self::read_edited(files, |_| Vec::new())
    }

    /// As [`Self::read`], but `edit` may change each manifest before it is decoded.
    pub fn read_edited(files: Unparsed, edit: Edit) -> Self {
        let is_large = files.size() > BATCH_BYTES;
        let read = files.map(|mut document| {
            let warnings = edit(&mut document.value);
            let entry = is_meant_as_crd(&document).then(|| {
                let piece = document.piece.take_if(|_| is_large);
                Definition::load(document).map(|whole| Entry::new(whole, piece).into())
            });
            (entry, warnings)
        });
        let mut shelf = Self {
            entries: Vec::new(),
            edit,
            errors: read.errors,
            ignored: read.ignored,
            warnings: Vec::new(),
        };
        for (entry, warnings) in read.documents {
            shelf.warnings.extend(warnings);
            match entry {
                Some(Ok::<Box<Entry>, _>(entry)) => shelf.entries.push(*entry),
                Some(Err(error)) => shelf.errors.push(error),
                None => {}
            }
        }
        drop_patches(&mut shelf.entries, |entry| entry.outline.clone());
        shelf
    }

    /// Whether the input had neither a CRD nor an error.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty() && self.errors.is_empty()
    }

    /// The CRDs, which may lack their schemas.
    pub fn heads(&self) -> impl Iterator<Item = &Crd> + Clone {
        self.entries.iter().map(|entry| &entry.definition.crd)
    }

    /// A copy of each CRD without its schemas, sorted by name and without repeats.
    pub fn without_schemas(&self) -> Vec<Crd> {
        let by_name = BTreeMap::from_iter(self.heads().map(|crd| (crd.name(), crd)));
        by_name.into_values().map(Crd::without_schemas).collect()
    }

    /// The file of each CRD, as messages name it.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.entries
            .iter()
            .filter_map(|entry| entry.file.as_deref())
    }

    /// Keeps only some of the CRDs.
    pub fn retain(&mut self, is_kept: impl Fn(&Crd) -> bool) {
        self.entries.retain(|entry| is_kept(&entry.definition.crd));
    }

    /// Sets [`Crd::has_patched_webhook`] on the CRDs for which `is_patched` holds.
    pub fn mark_webhooks(&mut self, is_patched: impl Fn(&Crd) -> bool) {
        for Entry { definition, .. } in &mut self.entries {
            definition.crd.has_patched_webhook |= is_patched(&definition.crd);
        }
    }

    /// Divides the CRDs of all the shelves into batches, in the order of their keys.
    pub fn batches<'k>(shelves: &[&Self], key: BatchKey<'k>) -> Vec<Batch<'k>> {
        let mut sizes = BTreeMap::<_, usize>::new();
        for entry in shelves.iter().flat_map(|shelf| &shelf.entries) {
            *sizes.entry(key(&entry.definition.crd)).or_default() +=
                entry.piece.as_ref().map_or(0, Piece::len);
        }
        let (mut ranges, mut used) = (Vec::<(String, String)>::new(), 0);
        for (next, size) in sizes {
            used += size;
            match ranges.last_mut() {
                Some((_, last)) if used <= BATCH_BYTES => *last = next,
                _ => {
                    ranges.push((next.clone(), next));
                    used = size;
                }
            }
        }
        let batch = |(first, last)| Batch {
            key,
            keys: first..=last,
        };
        ranges.into_iter().map(batch).collect()
    }

    /// Brings some of the CRDs into memory, as in [`Crds::distinct`].
    pub fn load(&self, is_wanted: impl Fn(&Crd) -> bool) -> Result<Crds, ReadError> {
        Crds::distinct(self.definitions(is_wanted)?)
    }

    /// Brings all the CRDs into memory, repeats included.
    pub fn into_definitions(self) -> Result<Vec<Definition>, ReadError> {
        if self.entries.iter().any(|entry| entry.piece.is_some()) {
            return self.definitions(|_| true);
        }
        Ok(self
            .entries
            .into_iter()
            .map(|entry| entry.definition)
            .collect())
    }

    fn definitions(&self, is_wanted: impl Fn(&Crd) -> bool) -> Result<Vec<Definition>, ReadError> {
        let entries = self.entries.iter();
        let wanted = entries.filter(|entry| is_wanted(&entry.definition.crd));
        let loaded = threads::map(wanted, |entry| {
            let Some(piece) = &entry.piece else {
                return Ok(entry.definition.clone());
            };
            let mut document = only_document(piece.parse_again())?;
            (self.edit)(&mut document.value);
            let mut whole = Definition::load(document).map_err(|error| vec![error])?;
            whole.crd.has_patched_webhook = entry.definition.crd.has_patched_webhook;
            Ok(whole)
        });
        let definitions = loaded.into_iter().collect::<Result<_, _>>();
        definitions.map_err(ReadError::unreadable)
    }

    /// What changes from these CRDs to `new`, as in [`Crds::diff`].
    pub fn diff(&self, new: &Self, targets: Targets) -> Result<Vec<Change>, ReadError> {
        let [old_heads, new_heads] = [self, new].map(Self::without_schemas);
        let mut comparison = Comparison::new(&old_heads, &new_heads, targets);
        for batch in Self::batches(&[self, new], &|crd| crd.name().to_owned()) {
            let load = |shelf: &Self| shelf.load(|crd| batch.has(crd));
            let (old, new) = threads::join(|| load(self), || load(new));
            comparison.add(&old?.sides(), &new?.sides());
        }
        Ok(comparison.finish())
    }

    /// Finds the line of each change in the files of these CRDs.
    pub fn locate(&self, changes: &[&Change]) -> Vec<Option<Location>> {
        let entries = self.entries.iter().rev();
        let by_name = BTreeMap::from_iter(entries.map(|entry| (entry.definition.name(), entry)));
        let of_each_crd = changes.chunk_by(|a, b| a.resource == b.resource);
        threads::flat_map(of_each_crd, |changes| {
            let entry = by_name.get(changes[0].resource());
            let document = entry.and_then(|entry| match &entry.piece {
                Some(piece) => only_document(piece.parse_again()).ok(),
                None => entry.definition.document.clone(),
            });
            let locate = |change: &&Change| Some(change.locate_in(document.as_ref()?).unquoted());
            Vec::from_iter(changes.iter().map(locate))
        })
    }
}

fn only_document(mut read: Manifests) -> Result<Document, Vec<manifest::Error>> {
    read.documents.pop().ok_or(read.errors)
}

impl Entry {
    fn new(mut definition: Definition, piece: Option<Piece>) -> Self {
        let outline = definition.outline();
        let file = (definition.document.as_ref()).map(|document| document.file().to_owned());
        if piece.is_some() {
            definition = definition.crd.without_schemas().into();
        }
        Self {
            definition,
            piece,
            outline,
            file,
        }
    }
}

impl From<Loaded> for Shelf {
    fn from(loaded: Loaded) -> Self {
        let definitions = loaded.definitions.into_iter();
        Self {
            entries: definitions.map(|whole| Entry::new(whole, None)).collect(),
            edit: |_| Vec::new(),
            errors: loaded.errors,
            ignored: Vec::new(),
            warnings: Vec::new(),
        }
    }
}

impl From<Vec<Definition>> for Shelf {
    fn from(definitions: Vec<Definition>) -> Self {
        let errors = Vec::new();
        Loaded {
            definitions,
            errors,
        }
        .into()
    }
}
