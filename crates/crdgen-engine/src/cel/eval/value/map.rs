//! Maps, from the object or built by an expression.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::Object;
use super::Val;
use super::compare::{all_equal, equal, same_json};
use crate::cel::eval::{Eval, Fault, Meter};

#[derive(Clone)]
pub(crate) enum Map<'a> {
    Data(Object<'a>),
    /// Keys and values, under a form of the key that can be ordered.
    Built(Rc<BTreeMap<Key, (Val<'a>, Val<'a>)>>),
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Key {
    Bool(bool),
    Whole(i128),
    Fraction(u64),
    String(String),
    Duration(i64),
    Timestamp(String),
}

impl Key {
    fn of(key: &Val) -> Option<Self> {
        if let Some(whole) = key.whole() {
            return Some(Self::Whole(whole));
        }
        Some(match key {
            Val::Bool(key) => Self::Bool(*key),
            Val::Double(key) => Self::Fraction(key.to_bits()),
            Val::String(key) => Self::String(key.to_string()),
            Val::Duration(key) => Self::Duration(*key),
            Val::Timestamp(key) => Self::Timestamp(key.to_string()),
            _ => return None,
        })
    }
}

impl<'a> Map<'a> {
    pub(crate) fn empty() -> Self {
        Self::Built(Rc::default())
    }

    pub(crate) fn len(&self) -> usize {
        match self {
            Self::Data(object) => object.members.len(),
            Self::Built(entries) => entries.len(),
        }
    }

    pub(crate) fn is_typed(&self) -> bool {
        matches!(self, Self::Data(object) if object.schema.is_some())
    }

    pub(crate) fn find(&self, key: &Val) -> Option<Eval<'a>> {
        match (self, key) {
            (Self::Data(object), Val::String(key)) => object.find(key),
            (Self::Data(_), _) => Some(Err(key.mismatch("a string key"))),
            (Self::Built(entries), _) => Some(Ok(entries.get(&Key::of(key)?)?.1.clone())),
        }
    }

    pub(crate) fn entries(&self) -> Box<dyn Iterator<Item = (Val<'a>, Eval<'a>)> + '_> {
        match self {
            Self::Data(object) => Box::new(
                (object.members.keys())
                    .filter_map(|name| Some((name.as_str().into(), object.find(name)?))),
            ),
            Self::Built(entries) => {
                Box::new((entries.values()).map(|(key, value)| (key.clone(), Ok(value.clone()))))
            }
        }
    }

    /// Adds an entry to a map that is being built. Returns false if the key was already there.
    pub(crate) fn insert(
        &mut self,
        key: Val<'a>,
        value: Val<'a>,
        meter: &Meter,
    ) -> Result<bool, Fault> {
        let (Self::Built(entries), Some(ordered)) = (self, Key::of(&key)) else {
            let message = format!("crdgen has no maps with keys of type {}", key.type_name());
            return Err(Fault::Unsupported(message));
        };
        meter.allocate(3 * size_of::<Val>() + key.size().unwrap_or(0))?;
        Ok(Rc::make_mut(entries)
            .insert(ordered, (key, value))
            .is_none())
    }

    pub(crate) fn equals(&self, other: &Self, meter: &Meter) -> Result<bool, Fault> {
        if self.len() != other.len() {
            return Ok(false);
        }
        let same = |ours: Option<Eval<'a>>, key: &Val| match (ours, other.find(key)) {
            (Some(ours), Some(theirs)) => equal(&ours?, &theirs?, meter),
            (ours, theirs) => Ok(ours.is_none() && theirs.is_none()),
        };
        match (self, other) {
            (Self::Data(ours), Self::Data(theirs)) if self.is_typed() => {
                all_equal(ours.members.iter().map(|(name, value)| {
                    meter.scan(name.len())?;
                    // The server compares an unknown field only if both sides have it.
                    match (ours.member_schema(name), theirs.members.get(name)) {
                        (Some(_), _) => same(ours.find(name), &name.as_str().into()),
                        (None, Some(theirs)) => same_json(value, theirs, meter),
                        (None, None) => Ok(true),
                    }
                }))
            }
            _ => all_equal(self.entries().map(|(key, value)| same(Some(value), &key))),
        }
    }
}
