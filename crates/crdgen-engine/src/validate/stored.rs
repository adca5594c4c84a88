//! The objects that updates replace.

use std::collections::HashMap;

use serde_json::Value;

use crate::manifest::from_json;

/// Group, kind and name.
type Identity = [String; 3];

/// An object as JSON text, which takes a small part of the room of a `Value`.
pub struct StoredObject {
    identity: Identity,
    namespace: Option<String>,
    json: String,
}

impl StoredObject {
    /// `None` for an object that no update could name.
    pub fn new(object: &Value) -> Option<Self> {
        Some(Self {
            identity: identity(object)?,
            namespace: namespace(object),
            json: object.to_string(),
        })
    }
}

/// Each object's text, by its identity and then its namespace.
pub struct Stored(HashMap<Identity, HashMap<Option<String>, String>>);

impl Stored {
    pub fn new(objects: impl IntoIterator<Item = StoredObject>) -> Self {
        let mut all = HashMap::<_, HashMap<_, _>>::new();
        for object in objects {
            let namesakes = all.entry(object.identity).or_default();
            namesakes.insert(object.namespace, object.json);
        }
        Self(all)
    }

    /// The object that `new` replaces. Files often leave the namespace to kubectl, so one without
    /// a namespace pairs with the only other of its name.
    pub fn replaced_by(&self, new: &Value) -> Option<Value> {
        let (namesakes, namespace) = (self.0.get(&identity(new)?)?, namespace(new));
        let json = match namesakes.iter().next().filter(|_| namesakes.len() == 1) {
            Some((own, only)) if own.is_none() || namespace.is_none() => only,
            _ => namesakes.get(&namespace)?,
        };
        // It has been read once within the same limits.
        from_json(json.clone()).ok()
    }
}

fn identity(object: &Value) -> Option<Identity> {
    let (group, _) = object["apiVersion"].as_str()?.split_once('/')?;
    let (kind, name) = (&object["kind"], &object["metadata"]["name"]);
    Some([group, kind.as_str()?, name.as_str()?].map(str::to_owned))
}

fn namespace(object: &Value) -> Option<String> {
    let name = object["metadata"]["namespace"].as_str();
    name.filter(|name| !name.is_empty()).map(str::to_owned)
}
