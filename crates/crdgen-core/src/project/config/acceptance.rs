//! Finds the entries of `accepted` that cover a change, in a time that does not depend on the
//! number of entries.

use std::collections::HashMap;

use crdgen_engine::Change;

use super::accepted::{Accepted, Key};

pub(crate) struct Acceptance<'c> {
    entries: &'c [Accepted],
    by_key: HashMap<Key, Matching>,
}

#[derive(Default)]
struct Matching {
    /// The indexes of the entries that have the key, in the order of the file.
    entries: Vec<usize>,
    is_used: bool,
}

impl<'c> Acceptance<'c> {
    pub(crate) fn new(entries: &'c [Accepted]) -> Self {
        let mut by_key = HashMap::<_, Matching>::new();
        for (index, entry) in entries.iter().enumerate() {
            for key in entry.keys() {
                by_key.entry(key).or_default().entries.push(index);
            }
        }
        Self { entries, by_key }
    }

    /// The first entry that covers `change`. Every entry that covers the change now counts as used.
    pub(crate) fn find(&mut self, change: &Change) -> Option<&'c Accepted> {
        if self.entries.is_empty() {
            return None;
        }
        let first = Key::covering(change).into_iter().filter_map(|key| {
            let matching = self.by_key.get_mut(&key)?;
            matching.is_used = true;
            matching.entries.first().copied()
        });
        self.entries.get(first.min()?)
    }

    /// The entries that have covered no change, each with its index.
    pub(crate) fn unused(&self) -> impl Iterator<Item = (usize, &'c Accepted)> {
        let mut is_used = vec![false; self.entries.len()];
        let used = self.by_key.values().filter(|matching| matching.is_used);
        for &index in used.flat_map(|matching| &matching.entries) {
            is_used[index] = true;
        }
        let entries = self.entries.iter().enumerate();
        entries.filter(move |(index, _)| !is_used[*index])
    }
}
