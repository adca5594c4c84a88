//! What crdgen knows of Kubernetes' own types. `make tables` refreshes the files beside this one.

use std::collections::HashMap;
use std::sync::LazyLock;

use serde_json::{Map, Value};

/// What the server's OpenAPI says of a type or a field, and k8s-openapi's schemas leave out.
pub(crate) struct Fact {
    /// Empty for the type itself.
    pub field: &'static str,
    pub keyword: &'static str,
    pub value: &'static str,
}

pub(crate) fn facts(type_name: &str) -> &'static [Fact] {
    static FACTS: LazyLock<HashMap<&str, Vec<Fact>>> = LazyLock::new(|| {
        let mut facts = HashMap::<_, Vec<_>>::new();
        for line in include_str!("topology.tsv").lines() {
            if let [name, field, keyword, value] = line.split('\t').collect::<Vec<_>>()[..] {
                facts.entry(name).or_default().push(Fact {
                    field,
                    keyword,
                    value,
                });
            }
        }
        facts
    });
    let facts = (type_name.strip_prefix("io.k8s.")).and_then(|name| FACTS.get(name));
    facts.map_or(&[], Vec::as_slice)
}

/// The OpenAPI components of these types, and of all that they refer to.
pub(crate) fn components(names: &[&str]) -> Map<String, Value> {
    static COMPONENTS: LazyLock<Value> = LazyLock::new(|| table(include_str!("components.json")));
    let mut found = Map::new();
    let mut pending: Vec<_> = names
        .iter()
        .map(|name| (Some(*name), &COMPONENTS[name]))
        .collect();
    while let Some((name, json)) = pending.pop() {
        if name.is_some_and(|name| found.insert(name.to_owned(), json.clone()).is_some()) {
            continue;
        }
        pending.extend(referred_name(json).map(|name| (Some(name), &COMPONENTS[name])));
        let members = json.as_object().into_iter().flat_map(Map::values);
        let children = members.chain(json.as_array().into_iter().flatten());
        pending.extend(children.map(|child| (None, child)));
    }
    found
}

/// A type's fields and their JSON types, without the rest of its schema.
#[derive(Clone, Copy)]
pub(crate) struct Shape(&'static Value);

static SHAPES: LazyLock<Value> = LazyLock::new(|| table(include_str!("shapes.json")));

impl Shape {
    /// The types that operators embed, and whose fields no other type has by chance; with their
    /// names and descriptions.
    pub(crate) fn recognisable() -> impl Iterator<Item = (&'static str, &'static str, Self)> {
        let all = SHAPES.as_object().into_iter().flatten();
        all.filter_map(|(name, shape)| {
            Some((name.as_str(), shape["description"].as_str()?, Self(shape)))
        })
    }

    pub(crate) fn json_type(self) -> Option<&'static str> {
        self.0["type"].as_str()
    }

    pub(crate) fn field_count(self) -> usize {
        self.0["properties"].as_object().map_or(0, Map::len)
    }

    pub(crate) fn field(self, name: &str) -> Option<Self> {
        self.0["properties"].get(name).map(Self::resolved)
    }

    pub(crate) fn items(self) -> Option<Self> {
        self.0.get("items").map(Self::resolved)
    }

    fn resolved(json: &'static Value) -> Self {
        Self(referred_name(json).map_or(json, |name| &SHAPES[name]))
    }
}

fn referred_name(json: &Value) -> Option<&str> {
    json.get("$ref")?.as_str()?.rsplit('/').next()
}

/// Parses a bundled table. A test checks that each table is valid JSON.
fn table(text: &str) -> Value {
    serde_json::from_str(text).unwrap_or_default()
}
