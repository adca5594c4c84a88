//! What the storage version does to objects of the other versions. Without a webhook it prunes and
//! defaults them too, but does not check them.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::members::{SHALLOW, UNKNOWN, others};
use super::{Cause, Change, ChangeKind, Impact, Probe, UnprovenChange};
use crate::model::{Path, Schema, Step, Type, Version, same_value};

/// The same node in the served version, the old storage version and the new storage version.
type Nodes<'s> = [&'s Schema; 3];

struct Walk<'s> {
    storage: &'s str,
    /// Says which node above has another type in the storage version, if any has.
    other_type: Option<String>,
    found: Vec<UnprovenChange<'s>>,
}

/// What objects of `served` lose, now that they are stored by `after` and not by `before`.
pub(super) fn losses<'s>([served, before, after]: [&'s Version; 3]) -> Vec<UnprovenChange<'s>> {
    let mut walk = Walk {
        storage: &after.name,
        other_type: None,
        found: Vec::new(),
    };
    if let (Some(served), Some(before), Some(after)) =
        (&served.schema, &before.schema, &after.schema)
    {
        walk.node([served, before, after], &Path::root());
    }
    walk.found
}

impl<'s> Walk<'s> {
    fn add(&mut self, path: &Path, what: &str, probe: Probe<'s>) {
        self.found.push(self.change(path, what).probe(probe));
    }

    /// `what` is part of the id under which users accept the change, so its words must not change.
    fn change(&self, path: &Path, what: &str) -> Change {
        let event = format!("objects are now stored by the schema of {}", self.storage);
        let effect = self.other_type.as_deref().unwrap_or(what).to_owned();
        let message = format!("{event}, where {effect}");
        let kind = ChangeKind::StorageLosesData;
        Change {
            cause: Cause::OtherVersion { event, effect },
            ..Change::new(kind, Impact::Review, path.clone(), message).about(what)
        }
    }

    fn node(&mut self, nodes: Nodes<'s>, path: &Path) {
        let [served, before, after] = nodes;
        if before == after {
            return;
        }
        match served.ty.zip(after.ty) {
            Some((was, is)) if was != is && self.other_type.is_none() => {
                let (was, is) = (was.with_article(), is.with_article());
                self.other_type = Some(format!("`{path}` is {is}, not {was}"));
                self.contents(nodes, path);
                self.other_type = None;
            }
            _ => self.contents(nodes, path),
        }
    }

    fn contents(&mut self, nodes: Nodes<'s>, path: &Path) {
        let [served, before, after] = nodes;
        let may_be = |ty| served.is(ty) || served.ty.is_none() && !served.int_or_string;
        let has_items = nodes.iter().any(|list| list.items.is_some());
        if may_be(Type::Array)
            && served.max_items != Some(0)
            && (has_items || served.is(Type::Array))
        {
            let items =
                nodes.map(|list| list.items.as_deref().or(others(list)).unwrap_or(&SHALLOW));
            let path = path.with(Step::Items);
            if before.preserve_unknown_fields && !after.preserve_unknown_fields {
                self.add(&path, "unknown fields are no longer kept", Probe::Present);
            }
            self.part(items, &path);
        }
        if may_be(Type::Object) {
            self.members(nodes, path);
        }
    }

    fn members(&mut self, nodes: Nodes<'s>, path: &Path) {
        let [served, before, after] = nodes;
        let is_root = path.steps().is_empty();
        let keeps_resource = |node: &Schema| node.embedded_resource || others(node).is_some();
        if !is_root
            && before.embedded_resource
            && keeps_resource(served)
            && !after.embedded_resource
        {
            let is_kept = after.preserve_unknown_fields && after.properties.is_empty();
            if !is_kept {
                let labels = path.field("metadata").field("labels");
                let probe = Probe::Holding(labels, vec![Some(json!({"app": "example"}))]);
                self.add(path, "it is no longer a Kubernetes object", probe);
            }
        } else if !before.embedded_resource && after.embedded_resource {
            self.add(path, "its metadata is now pruned", Probe::Present);
        }
        let is_supplied = |name: &&String| {
            (is_root || after.embedded_resource)
                && matches!(&name[..], "apiVersion" | "kind" | "metadata")
        };
        let names = nodes.iter().flat_map(|node| node.properties.keys());
        for name in BTreeSet::from_iter(names.filter(|name| !is_supplied(name))) {
            let path = path.field(name);
            let kept = |node: &'s Schema| node.properties.get(name).or(others(node));
            let default = |node: &'s Schema| node.properties.get(name)?.default.as_ref();
            match nodes.map(kept) {
                [None, ..] | [_, None, _] => {}
                [.., None] => self.add(&path, "the field was removed", Probe::Present),
                [Some(value), Some(old), Some(new)] => {
                    let is_given = served.index().requires(name) || default(served).is_some();
                    if !is_given && !same_default(default(before), default(after)) {
                        let probe = Probe::Holding(path.clone(), vec![None]);
                        let change = self.change(&path, "the default is another");
                        self.found.push(change.replaced_by(new).probe(probe));
                    }
                    self.part([value, old, new], &path);
                }
            }
        }
        match nodes.map(others) {
            [None, ..] | [_, None, _] => {}
            [.., None] => {
                let probe = Probe::Holding(path.field(UNKNOWN), Vec::new());
                self.add(path, "unknown fields are no longer kept", probe);
            }
            [Some(value), Some(old), Some(new)] => {
                self.part([value, old, new], &path.with(Step::Values))
            }
        }
    }

    fn part(&mut self, nodes: Nodes<'s>, path: &Path) {
        let [served, before, after] = nodes;
        let is_item = path.steps().last() == Some(&Step::Items);
        let null = |node: &'s Schema| match (node.nullable, &node.default) {
            (false, Some(default)) => Some(default),
            (false, None) if !is_item => None,
            _ => Some(&Value::Null),
        };
        let may_be_null =
            null(served) == Some(&Value::Null) && (served.nullable || served.ty.is_none());
        if may_be_null && !same_default(null(before), null(after)) {
            let probe = Probe::Holding(path.clone(), vec![Some(Value::Null)]);
            self.add(path, "null is treated differently", probe);
        }
        self.node(nodes, path);
    }
}

fn same_default(a: Option<&Value>, b: Option<&Value>) -> bool {
    a.zip(b).map_or(a == b, |(a, b)| same_value(a, b))
}
