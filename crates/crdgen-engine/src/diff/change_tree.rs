//! Finds changes by their paths.

use std::collections::{BTreeSet, HashMap};

use serde_json::Value;

use crate::model::{Path, Step};

/// The indexes of the changes at a place in a schema, and those of the changes below it.
#[derive(Default)]
pub(super) struct ChangeTree {
    here: Vec<usize>,
    fields: HashMap<String, Self>,
    /// The subtrees for the steps other than fields.
    others: HashMap<Step, Self>,
}

impl ChangeTree {
    pub(super) fn add(&mut self, path: &Path, index: usize) {
        let node = path.steps().iter().fold(self, |node, step| match step {
            Step::Field(name) => node.fields.entry(name.clone()).or_default(),
            step => node.others.entry(step.clone()).or_default(),
        });
        node.here.push(index);
    }

    /// The changes at, above and below a place in an object.
    pub(super) fn in_line_with(&self, place: &Path) -> Vec<usize> {
        let mut found = Vec::new();
        self.collect_along(place.steps(), &mut found);
        found
    }

    fn collect_along(&self, steps: &[Step], found: &mut Vec<usize>) {
        found.extend(&self.here);
        let Some((step, rest)) = steps.split_first() else {
            for child in self.fields.values().chain(self.others.values()) {
                child.collect_along(&[], found);
            }
            return;
        };
        let children = match step {
            Step::Field(name) => [self.fields.get(name), self.others.get(&Step::Values)],
            Step::Index(_) => [self.others.get(step), self.others.get(&Step::Items)],
            _ => [self.others.get(step), None],
        };
        for child in children.into_iter().flatten() {
            child.collect_along(rest, found);
        }
    }

    /// The changes at the places where `object` has a value.
    pub(super) fn at_values_of(&self, object: &Value) -> BTreeSet<usize> {
        let (mut found, mut pending) = (BTreeSet::new(), vec![(self, object)]);
        while let Some((node, value)) = pending.pop() {
            found.extend(&node.here);
            for (name, member) in value.as_object().into_iter().flatten() {
                let children = [node.fields.get(name), node.others.get(&Step::Values)];
                pending.extend(children.into_iter().flatten().map(|child| (child, member)));
            }
            if let (Some(child), Value::Array(items)) = (node.others.get(&Step::Items), value) {
                pending.extend(items.iter().map(|item| (child, item)));
            }
        }
        found
    }
}
