//! YAML to values. Built on the parser's events, since kubectl's keys, merges and numbers differ
//! from those of any serde reader.

use std::collections::{HashMap, HashSet};

use granit_parser::{ErrorKind, Event, Parser, ScalarStyle, ScanError, Span, StrInput, options};
use serde_json::map::Entry;
use serde_json::{Map, Value};

use super::limits::{AliasBytes, MAX_DEPTH, ValueCount};
use super::scalar::Scalar;
use super::{Cause, Error};
use crate::model::{Location, Mark};

/// The events of a piece of YAML.
pub(super) struct Events<'t>(Parser<'t, StrInput<'t>>);

/// A cause, and its place in the text being parsed.
pub(super) struct Fault(Cause, Mark);

impl<'t> Events<'t> {
    pub(super) fn new(text: &'t str) -> Self {
        let options = options! {
            flow_nesting_limit: MAX_DEPTH + 1,
            block_nesting_limit: MAX_DEPTH + 1,
        };
        Self(Parser::new_from_str_with_options(text, options))
    }

    pub(super) fn next(&mut self) -> Result<(Event<'t>, Span), Fault> {
        let end = || Ok((Event::stream_end(), Span::default()));
        self.0.next_event().unwrap_or_else(end).map_err(Fault::from)
    }

    /// The first event of the next document's value.
    pub(super) fn next_root(&mut self) -> Result<Option<(Event<'t>, Span)>, Fault> {
        loop {
            match self.next()? {
                (Event::StreamEnd { .. }, _) => return Ok(None),
                (event, span) if event.is_node() => return Ok(Some((event, span))),
                _ => {}
            }
        }
    }
}

impl From<ScanError> for Fault {
    fn from(error: ScanError) -> Self {
        let cause = match error.kind() {
            ErrorKind::RecursionLimitExceeded => Cause::TooDeep,
            ErrorKind::TabNotAllowed
            | ErrorKind::TabInBlockIndentation
            | ErrorKind::TabInIndentation
            | ErrorKind::TabInPlainScalar
            | ErrorKind::TabAtBlockScalarStart => Cause::Tab,
            _ => Cause::Yaml(error.info()),
        };
        Self(cause, Span::empty(*error.marker()).into())
    }
}

/// The documents in `part`, each with the place of its first token.
pub(super) fn parse(
    part: &Location,
    aliases: &AliasBytes,
) -> Result<Vec<(Value, Location)>, Error> {
    let mut builder = Builder {
        events: Events::new(part.text()),
        anchors: HashMap::new(),
        values: ValueCount::default(),
        aliases,
    };
    let mut documents = Vec::new();
    let locate = |Fault(cause, mark)| cause.at(part.within(mark));
    while let Some((event, span)) = builder.events.next_root().map_err(locate)? {
        let value = builder.value(event, span, 0).map_err(locate)?;
        documents.push((value, part.within(span.into())));
    }
    Ok(documents)
}

struct Builder<'t> {
    events: Events<'t>,
    anchors: HashMap<usize, (Value, Extent)>,
    values: ValueCount,
    aliases: &'t AliasBytes,
}

/// What a copy of a value would take.
#[derive(Clone, Copy)]
struct Extent {
    bytes: usize,
    depth: usize,
}

impl Extent {
    fn of(value: &Value) -> Self {
        const OBJECT_BYTES: usize = 640;
        let own = |bytes| Self {
            bytes: size_of::<Value>() + bytes,
            depth: 0,
        };
        let hold = |outer: Self, key: usize, inner: Self| Self {
            bytes: outer.bytes + key + inner.bytes,
            depth: outer.depth.max(inner.depth + 1),
        };
        match value {
            Value::String(text) => own(text.len() + size_of::<String>()),
            Value::Array(items) => items
                .iter()
                .fold(own(0), |list, item| hold(list, 0, Self::of(item))),
            Value::Object(members) => {
                members
                    .iter()
                    .fold(own(OBJECT_BYTES), |object, (key, member)| {
                        hold(object, key.len() + size_of::<String>(), Self::of(member))
                    })
            }
            _ => own(0),
        }
    }
}

impl<'t> Builder<'t> {
    fn value(&mut self, event: Event<'t>, span: Span, depth: usize) -> Result<Value, Fault> {
        let here = |cause| Fault(cause, span.into());
        self.values.add(depth).map_err(here)?;
        let anchor = event.anchor_id();
        let value = match event {
            Event::MappingStart { .. } => Value::Object(self.members(depth + 1)?),
            Event::SequenceStart { .. } => Value::Array(self.items(depth + 1)?),
            Event::Alias { anchor_id, .. } => self.alias(anchor_id, depth).map_err(here)?,
            event => scalar(event).and_then(Scalar::into_value).map_err(here)?,
        };
        if let Some(anchor) = anchor {
            let extent = Extent::of(&value);
            self.aliases.add(extent.bytes).map_err(here)?;
            self.anchors.insert(anchor, (value.clone(), extent));
        }
        Ok(value)
    }

    fn alias(&mut self, anchor: usize, depth: usize) -> Result<Value, Cause> {
        let circular = || Cause::Yaml("an alias stands inside its own anchor".to_owned());
        let (value, extent) = self.anchors.get(&anchor).ok_or_else(circular)?;
        self.values.add(depth + extent.depth)?;
        self.aliases.add(extent.bytes)?;
        Ok(value.clone())
    }

    fn items(&mut self, depth: usize) -> Result<Vec<Value>, Fault> {
        let mut items = Vec::new();
        loop {
            match self.events.next()? {
                (Event::SequenceEnd { .. }, _) => return Ok(items),
                (event, span) => items.push(self.value(event, span, depth)?),
            }
        }
    }

    fn members(&mut self, depth: usize) -> Result<Map<String, Value>, Fault> {
        let mut members = Map::new();
        // The keys that only a merge has set, which the object's own may replace.
        let mut inherited = HashSet::new();
        loop {
            let (event, span) = self.events.next()?;
            if matches!(event, Event::MappingEnd { .. }) {
                return Ok(members);
            }
            let key = if is_merge(&event) {
                None
            } else {
                Some(self.key(event, span, depth)?)
            };
            let (event, value_span) = self.events.next()?;
            let value = self.value(event, value_span, depth)?;
            let here = |cause| Fault(cause, span.into());
            match key.map(|key| members.entry(key)) {
                None => merge(&mut members, &mut inherited, value).map_err(here)?,
                Some(Entry::Vacant(entry)) => drop(entry.insert(value)),
                Some(Entry::Occupied(mut entry)) if inherited.remove(entry.key()) => {
                    entry.insert(value);
                }
                Some(Entry::Occupied(entry)) => {
                    return Err(here(Cause::DuplicateKey(entry.key().clone())));
                }
            }
        }
    }

    fn key(&mut self, event: Event<'t>, span: Span, depth: usize) -> Result<String, Fault> {
        let key = if event.is_alias() || event.anchor_id().is_some() {
            match self.value(event, span, depth)? {
                Value::String(key) => Ok(key),
                key @ (Value::Bool(_) | Value::Number(_)) => Ok(key.to_string()),
                _ => Err(not_a_key()),
            }
        } else {
            scalar(event).and_then(Scalar::into_key)
        };
        key.map_err(|cause| Fault(cause, span.into()))
    }
}

/// As in kubectl, a merge replaces the keys before it, and the first of several sources wins.
fn merge(
    members: &mut Map<String, Value>,
    inherited: &mut HashSet<String>,
    sources: Value,
) -> Result<(), Cause> {
    let sources = match sources {
        Value::Array(sources) => sources,
        source => vec![source],
    };
    for source in sources.into_iter().rev() {
        let Value::Object(source) = source else {
            return Err(Cause::Yaml(
                "`<<` takes a mapping, or a list of them".to_owned(),
            ));
        };
        for (key, value) in source {
            if members.insert(key.clone(), value).is_none() {
                inherited.insert(key);
            }
        }
    }
    Ok(())
}

pub(super) fn is_merge(event: &Event) -> bool {
    matches!(event.scalar(), Some(("<<", ScalarStyle::Plain { .. })))
}

pub(super) fn scalar(event: Event<'_>) -> Result<Scalar<'_>, Cause> {
    match event {
        Event::Scalar {
            value, style, tag, ..
        } => Scalar::new(
            value,
            matches!(style, ScalarStyle::Plain { .. }),
            tag.as_deref(),
        ),
        _ => Err(not_a_key()),
    }
}

fn not_a_key() -> Cause {
    Cause::Yaml("a key must be a string, a number or a boolean".to_owned())
}

impl From<Span> for Mark {
    fn from(span: Span) -> Self {
        Self {
            start: span.start.byte_offset().unwrap_or_default(),
            end: span.end.byte_offset().unwrap_or_default(),
            line: span.start.line(),
            column: span.start.col() + 1,
        }
    }
}
