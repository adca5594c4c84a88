//! What each node's rules and branches look at, by path, so that a change meets only those reads
//! that can concern it.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::ptr;

use crate::cel::reads::{Extent, Read, reads};
use crate::model::{Path, Rule, Schema, Step};

/// The kind of expression that reads a field.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reader {
    Rule,
    /// A rule with `dyn`, which can compare values of two types.
    DynamicRule,
    /// A branch of `allOf`, `anyOf`, `oneOf` or `not`.
    Branch,
}

#[derive(Default)]
pub(super) struct ReadIndex(RefCell<HashMap<*const Schema, ReadTree<Reader>>>);

impl ReadIndex {
    /// Whether one of `owner`'s reads on the way to `steps`, or below there, passes `test`.
    pub(super) fn any(
        &self,
        owner: &Schema,
        steps: &[Step],
        test: impl Fn(Reader, &Read) -> bool,
    ) -> bool {
        let mut trees = self.0.borrow_mut();
        let tree = (trees.entry(ptr::from_ref(owner))).or_insert_with(|| ReadTree::of(owner));
        tree.any(steps, &test)
    }
}

/// Some reads by their paths. Each read has a label `R`, which says what matters of its reader.
pub(super) struct ReadTree<R> {
    /// The reads of this very place, without repeats.
    here: Vec<(R, Read)>,
    /// The subtrees by field name. `None` stands for any index or key.
    below: HashMap<Option<String>, Self>,
    /// All of `below` merged into one tree. A rule may name a key of a map, and the schema of the map's
    /// values lies below every such key.
    under_any_key: OnceCell<Box<Self>>,
}

impl<R> Default for ReadTree<R> {
    fn default() -> Self {
        Self {
            here: Vec::new(),
            below: HashMap::new(),
            under_any_key: OnceCell::new(),
        }
    }
}

impl ReadTree<Reader> {
    fn of(owner: &Schema) -> Self {
        let mut tree = Self::of_rules(&owner.rules, |rule| {
            if rule.rule.contains("dyn") {
                Reader::DynamicRule
            } else {
                Reader::Rule
            }
        });
        for branch in owner.all_branches() {
            tree.add_branch(branch, &Path::root());
        }
        tree
    }

    fn add_branch(&mut self, branch: &Schema, at: &Path) {
        let mut add = |path, extent| self.add(Reader::Branch, Read { path, extent });
        let extent = match branch.min_properties.or(branch.max_properties) {
            _ if !branch.enum_values.is_empty() => Extent::Whole,
            Some(_) => Extent::Members,
            None => Extent::Presence,
        };
        add(at.clone(), extent);
        for name in &branch.required {
            add(at.field(name), Extent::Presence);
        }
        for (name, field) in &branch.properties {
            self.add_branch(field, &at.field(name));
        }
        if let Some(items) = &branch.items {
            self.add_branch(items, &at.with(Step::Items));
        }
        for inner in branch.all_branches() {
            self.add_branch(inner, at);
        }
    }
}

impl<R: Copy + PartialEq> ReadTree<R> {
    pub(super) fn of_rules(rules: &[Rule], label: impl Fn(&Rule) -> R) -> Self {
        let mut tree = Self::default();
        for rule in rules {
            for read in reads(rule) {
                tree.add(label(rule), read);
            }
        }
        tree
    }

    fn add(&mut self, reader: R, read: Read) {
        let steps = read.path.steps().iter();
        let tree = steps.fold(self, |tree, step| tree.below.entry(key(step)).or_default());
        tree.add_here(reader, read);
    }

    fn add_here(&mut self, reader: R, read: Read) {
        let is_same = |(by, known): &(R, Read)| (*by, known.extent) == (reader, read.extent);
        if !self.here.iter().any(is_same) {
            self.here.push((reader, read));
        }
    }

    fn merge(&mut self, other: &Self) {
        for (reader, read) in &other.here {
            self.add_here(*reader, read.clone());
        }
        for (key, tree) in &other.below {
            self.below.entry(key.clone()).or_default().merge(tree);
        }
    }

    fn under_any_key(&self) -> &Self {
        self.under_any_key.get_or_init(|| {
            let mut merged = Box::<Self>::default();
            self.below.values().for_each(|tree| merged.merge(tree));
            merged
        })
    }

    pub(super) fn any(&self, steps: &[Step], test: &dyn Fn(R, &Read) -> bool) -> bool {
        if self.here.iter().any(|(reader, read)| test(*reader, read)) {
            return true;
        }
        let passes = |tree: &Self| tree.any(steps.get(1..).unwrap_or_default(), test);
        match steps.first().map(key) {
            None => self.below.values().any(passes),
            Some(None) => passes(self.under_any_key()),
            Some(field) => ([field, None].iter())
                .filter_map(|key| self.below.get(key))
                .any(passes),
        }
    }
}

fn key(step: &Step) -> Option<String> {
    match step {
        Step::Field(name) => Some(name.clone()),
        _ => None,
    }
}
