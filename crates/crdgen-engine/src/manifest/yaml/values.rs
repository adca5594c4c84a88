//! Nodes to values, with kubectl's keys, merges and numbers.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use serde_json::map::Entry;
use serde_json::{Map, Value};

use super::meaning::Scalar;
use super::{Collection, Content, Dialect, Fault, Node, Parser, Result};
use crate::manifest::meter::{Extent, Meter};
use crate::manifest::open_items::OpenItems;
use crate::manifest::{Cause, Error};
use crate::model::Location;

pub(in crate::manifest) struct Parsed {
    pub value: Value,
    /// The place of the document's first token.
    pub start: Location,
    /// The location of any text after the document. kubectl ignores that text.
    pub leftover: Option<Location>,
}

/// Parses the first document in `part`.
pub(in crate::manifest) fn parse(
    part: &Location,
    meter: &mut Meter,
) -> std::result::Result<Parsed, Error> {
    let mut parse = || {
        let mut parser = Parser::new(part.text(), Dialect::Kubectl)?;
        let root = parser.root()?;
        let start = part.within(root.mark);
        let mut builder = Builder {
            parser,
            anchors: HashMap::new(),
            items: OpenItems::default(),
            meter,
        };
        let value = builder.value(root, 0)?;
        let leftover = builder.parser.leftover()?.map(|mark| part.within(mark));
        Ok(Parsed {
            value,
            start,
            leftover,
        })
    };
    parse().map_err(|fault: Box<Fault>| fault.0.at(part.within(fault.1)))
}

struct Builder<'t, 'm, 'b> {
    parser: Parser<'t>,
    /// `None` while the anchor's value is being read.
    anchors: HashMap<Cow<'t, str>, Option<(Value, Extent)>>,
    items: OpenItems,
    meter: &'m mut Meter<'b>,
}

impl<'t> Builder<'t, '_, '_> {
    fn value(&mut self, node: Node<'t>, depth: usize) -> Result<Value> {
        let here = |cause| Box::new(Fault(cause, node.mark));
        self.meter.enter(depth).map_err(here)?;
        if let Some(anchor) = &node.anchor {
            self.anchors.insert(anchor.clone(), None);
        }
        let value = match node.content {
            Content::Map(map) => Value::Object(self.members(map, depth + 1)?),
            Content::List(mut list) => {
                let start = self.items.len();
                while let Some(item) = self.parser.item(&mut list)? {
                    let item = self.value(item, depth + 1)?;
                    self.items.push(item);
                }
                self.items.close(start)
            }
            Content::Alias(name) => self.alias(&name, depth).map_err(here)?,
            Content::Scalar {
                text,
                is_plain,
                tag,
            } => {
                self.meter.text(text.len());
                Scalar::new(text, is_plain, tag.as_deref())
                    .and_then(Scalar::into_value)
                    .map_err(here)?
            }
        };
        // A later anchor of the same name wins, even an anchor inside this value.
        if let Some(slot) = node
            .anchor
            .and_then(|anchor| self.anchors.get_mut(&anchor))
            .filter(|slot| slot.is_none())
        {
            let extent = Extent::of(&value);
            self.meter.copy(extent, 0).map_err(here)?;
            *slot = Some((value.clone(), extent));
        }
        Ok(value)
    }

    fn alias(&mut self, name: &str, depth: usize) -> std::result::Result<Value, Cause> {
        match self.anchors.get(name) {
            Some(Some((value, extent))) => self.meter.copy(*extent, depth).map(|()| value.clone()),
            Some(None) => Err(Cause::Yaml(
                "an alias stands inside its own anchor".to_owned(),
            )),
            // The name is left out, since it may be a password that starts with `*`.
            None => Err(Cause::Yaml(
                "no anchor for this alias stands before it in the document; put a value in quotes"
                    .to_owned(),
            )),
        }
    }

    fn members(&mut self, mut map: Collection, depth: usize) -> Result<Map<String, Value>> {
        let mut members = Map::new();
        // The keys that only a merge has set, which the object's own may replace.
        let mut inherited = HashSet::new();
        while let Some(key) = self.parser.key(&mut map)? {
            let mark = key.mark;
            let here = |cause| Box::new(Fault(cause, mark));
            let key = if is_merge(&key.content) {
                None
            } else {
                Some(self.key(key, depth)?)
            };
            self.meter
                .member(members.len(), key.as_ref().map_or(0, String::len));
            let value = self.parser.value(&map)?;
            let is_alias = matches!(value.content, Content::Alias(_));
            let value = self.value(value, depth)?;
            match key.map(|key| members.entry(key)) {
                None if is_alias && value.is_array() => return Err(here(no_source())),
                None => merge(&mut members, &mut inherited, value).map_err(here)?,
                Some(Entry::Vacant(entry)) => drop(entry.insert(value)),
                Some(Entry::Occupied(mut entry)) if inherited.remove(entry.key()) => {
                    drop(entry.insert(value))
                }
                Some(Entry::Occupied(entry)) => {
                    return Err(here(Cause::DuplicateKey(entry.key().clone())));
                }
            }
        }
        Ok(members)
    }

    fn key(&mut self, node: Node<'t>, depth: usize) -> Result<String> {
        let mark = node.mark;
        let key = if node.anchor.is_some() || matches!(node.content, Content::Alias(_)) {
            match self.value(node, depth)? {
                Value::String(key) => Ok(key),
                key @ (Value::Bool(_) | Value::Number(_)) => Ok(key.to_string()),
                _ => Err(not_a_key()),
            }
        } else {
            key(node.content)
        };
        key.map_err(|cause| Box::new(Fault(cause, mark)))
    }
}

pub(in crate::manifest) fn key(content: Content) -> std::result::Result<String, Cause> {
    match content {
        Content::Scalar {
            text,
            is_plain,
            tag,
        } => Scalar::new(text, is_plain, tag.as_deref())?.into_key(),
        _ => Err(not_a_key()),
    }
}

/// Applies a `<<` merge as kubectl does: it replaces earlier keys, and the first source wins.
fn merge(
    members: &mut Map<String, Value>,
    inherited: &mut HashSet<String>,
    sources: Value,
) -> std::result::Result<(), Cause> {
    let sources = match sources {
        Value::Array(sources) => sources,
        source => vec![source],
    };
    for source in sources.into_iter().rev() {
        let Value::Object(source) = source else {
            return Err(no_source());
        };
        for (key, value) in source {
            if members.insert(key.clone(), value).is_none() {
                inherited.insert(key);
            }
        }
    }
    Ok(())
}

fn is_merge(content: &Content) -> bool {
    matches!(content, Content::Scalar { text, is_plain, tag } if text == "<<" && tag.as_ref().map_or(*is_plain, |tag| tag == "merge"))
}

fn no_source() -> Cause {
    Cause::Yaml("`<<` takes a mapping, or a list of them".to_owned())
}

fn not_a_key() -> Cause {
    Cause::Yaml("a key must be a string, a number or a boolean".to_owned())
}
