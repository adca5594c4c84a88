//! The objects that updates replace.

use std::collections::HashMap;

use serde_json::Value;

/// Objects by group, kind and name.
#[derive(Default)]
pub struct Stored<'a>(HashMap<[&'a str; 3], ByNamespace<'a>>);

type ByNamespace<'a> = HashMap<Option<&'a str>, &'a Value>;

impl<'a> Stored<'a> {
    pub fn new(objects: impl IntoIterator<Item = &'a Value>) -> Self {
        let mut stored = Self::default();
        for object in objects {
            if let Some(identity) = identity(object) {
                stored
                    .0
                    .entry(identity)
                    .or_default()
                    .insert(namespace(object), object);
            }
        }
        stored
    }

    /// The object that `new` replaces. Files often leave the namespace to kubectl, so one without
    /// a namespace pairs with the only other of its name.
    pub fn replaced_by(&self, new: &Value) -> Option<&'a Value> {
        let by_identity: &HashMap<[&str; 3], _> = &self.0;
        let namesakes: &HashMap<Option<&str>, &'a Value> = by_identity.get(&identity(new)?)?;
        match namesakes.iter().next().filter(|_| namesakes.len() == 1) {
            Some((own, only)) if own.is_none() || namespace(new).is_none() => Some(only),
            _ => namesakes.get(&namespace(new)).copied(),
        }
    }
}

fn identity(object: &Value) -> Option<[&str; 3]> {
    let (group, _) = object["apiVersion"].as_str()?.split_once('/')?;
    Some([
        group,
        object["kind"].as_str()?,
        object["metadata"]["name"].as_str()?,
    ])
}

fn namespace(object: &Value) -> Option<&str> {
    object["metadata"]["namespace"]
        .as_str()
        .filter(|name| !name.is_empty())
}
