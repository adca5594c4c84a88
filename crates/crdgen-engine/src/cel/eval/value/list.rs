//! Lists. Those that a schema calls sets or maps compare and join by their items' identity.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use serde_json::Value;

use super::Val;
use super::compare::{all_equal, equal};
use super::map::Map;
use crate::Target;
use crate::cel::eval::{Eval, Fault, Meter};
use crate::model::cel_name::escape;
use crate::model::{ListType, Schema, Type};
use crate::server_version::Feature;

#[derive(Clone)]
pub(crate) struct List<'a> {
    items: Items<'a>,
    /// A list has a schema if it comes from the object, or was made by adding to such a list.
    schema: Option<&'a Schema>,
    /// The server that applies the schema.
    target: Target,
}

#[derive(Clone)]
enum Items<'a> {
    Data(&'a [Value]),
    Built(Rc<Vec<Val<'a>>>),
}

impl<'a> List<'a> {
    pub(crate) fn typed(items: &'a [Value], schema: &'a Schema, target: Target) -> Self {
        Self {
            items: Items::Data(items),
            schema: Some(schema),
            target,
        }
    }

    pub(crate) fn data(items: &'a [Value]) -> Self {
        Self::without_schema(Items::Data(items))
    }

    pub(crate) fn built(items: Vec<Val<'a>>) -> Self {
        Self::without_schema(Items::Built(Rc::new(items)))
    }

    fn without_schema(items: Items<'a>) -> Self {
        Self {
            items,
            schema: None,
            target: Target::default(),
        }
    }

    pub(crate) fn untyped(&self) -> Self {
        Self::without_schema(self.items.clone())
    }

    pub(crate) fn take(&mut self) -> Self {
        std::mem::replace(self, Self::data(&[]))
    }

    pub(crate) fn is_typed(&self) -> bool {
        self.schema.is_some()
    }

    pub(crate) fn len(&self) -> usize {
        match &self.items {
            Items::Data(items) => items.len(),
            Items::Built(items) => items.len(),
        }
    }

    pub(crate) fn get(&self, index: usize) -> Option<Eval<'a>> {
        Some(match &self.items {
            Items::Data(items) => match self.item_schema() {
                Some(schema) => super::typed(items.get(index)?, schema, false, self.target),
                None => super::plain(items.get(index)?),
            },
            Items::Built(items) => Ok(items.get(index)?.clone()),
        })
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = Eval<'a>> {
        (0..).map_while(|index| self.get(index))
    }

    pub(crate) fn contains(&self, value: &Val<'a>, meter: &Meter) -> Result<bool, Fault> {
        let mut first_fault = None;
        for item in self.iter() {
            let same = item.and_then(|item| {
                if self.is_typed() {
                    equal(&item, value, meter)
                } else {
                    equal(value, &item, meter)
                }
            });
            match same {
                Ok(true) => return Ok(true),
                Err(fault) if fault.is_final() => return Err(fault),
                Err(Fault::Unknown) => first_fault = Some(Fault::Unknown),
                Err(fault) if self.is_typed() => _ = first_fault.get_or_insert(fault),
                _ => {}
            }
        }
        first_fault.map_or(Ok(false), Err)
    }

    /// The left list's type decides whether order matters.
    pub(crate) fn equals(&self, other: &Self, meter: &Meter) -> Result<bool, Fault> {
        if self.len() != other.len() {
            return Ok(false);
        }
        let positions = self.positions(self, meter)?;
        let mut matched = HashSet::new();
        let are_all_found = all_equal(other.iter().enumerate().map(|(index, theirs)| {
            let theirs = theirs?;
            let index = match &positions {
                Some(positions) => positions.get(&self.identity(&theirs, meter)?).copied(),
                None => Some(index),
            };
            if positions.is_some() {
                matched.insert(index);
            }
            match index.and_then(|index| self.get(index)) {
                Some(_) if self.kind() == ListType::Set => Ok(true),
                Some(ours) => equal(&ours?, &theirs, meter),
                None => Ok(false),
            }
        }))?;
        // An older server overlooks that a repeat on the right leaves one of our items unmatched.
        let is_one_missed = positions.is_some_and(|all| matched.len() < all.len());
        Ok(are_all_found && !(is_one_missed && self.has_typed_keys()))
    }

    /// `+`: a union for a set, and a merge in which the right side wins for a map list.
    pub(crate) fn join(self, other: &Self, meter: &Meter) -> Result<Self, Fault> {
        if self.len() == 0 && !self.is_typed() {
            return Ok(other.clone());
        }
        let blank = Self {
            items: Items::Built(Rc::default()),
            ..self
        };
        let positions = self.positions(&blank, meter)?;
        let mut added = HashSet::new();
        let mut items = self.into_items(meter)?;
        meter.allocate(other.len() * size_of::<Val>())?;
        for item in other.iter() {
            let item = item?;
            let Some(positions) = &positions else {
                items.push(item);
                continue;
            };
            let identity = blank.identity(&item, meter)?;
            match positions.get(&identity).and_then(|&at| items.get_mut(at)) {
                Some(place) => *place = item,
                None if blank.kind() == ListType::Map || added.insert(identity) => items.push(item),
                None => {}
            }
        }
        Ok(Self {
            items: Items::Built(Rc::new(items)),
            ..blank
        })
    }

    /// Copies nothing if no one else holds the items, so that a macro appends in constant time.
    fn into_items(self, meter: &Meter) -> Result<Vec<Val<'a>>, Fault> {
        let size = self.len() * size_of::<Val>();
        match self.items {
            Items::Built(items) => {
                Rc::try_unwrap(items).or_else(|items| meter.allocate(size).map(|()| items.to_vec()))
            }
            Items::Data(_) => meter.allocate(size).and_then(|()| self.iter().collect()),
        }
    }

    fn kind(&self) -> ListType {
        (self.schema.and_then(|list| list.list_type)).unwrap_or(ListType::Atomic)
    }

    fn item_schema(&self) -> Option<&'a Schema> {
        self.schema?.items.as_deref()
    }

    fn has_typed_keys(&self) -> bool {
        self.target.has(Feature::TypedListKeys)
    }

    /// The index of each item by the identity that it has in `within`, unless order matters.
    fn positions(
        &self,
        within: &Self,
        meter: &Meter,
    ) -> Result<Option<HashMap<String, usize>>, Fault> {
        if self.kind() == ListType::Atomic {
            return Ok(None);
        }
        // An older server indexes a set by its JSON, and then looks typed values up in that. So a set
        // of times, or of whole doubles, differs from itself.
        let is_converted = |items: &Schema| {
            items.is(Type::Number) || items.is(Type::String) && items.format.is_some()
        };
        let list = match self.kind() {
            ListType::Set
                if self.item_schema().is_some_and(is_converted) && !self.has_typed_keys() =>
            {
                &self.untyped()
            }
            _ => self,
        };
        (list.iter().enumerate())
            .map(|(index, item)| Ok((within.identity(&item?, meter)?, index)))
            .collect::<Result<_, _>>()
            .map(Some)
    }

    /// The server looks for a key under its escaped name, and so misses `namespace`. A newer server
    /// does that only in a list as the object has it.
    fn looked_up_as<'k>(&self, key: &'k str) -> Cow<'k, str> {
        let is_joined = matches!(self.items, Items::Built(_));
        match escape(key) {
            Some(escaped) if escaped != key && !(is_joined && self.has_typed_keys()) => escaped,
            _ => key.into(),
        }
    }

    fn identity(&self, item: &Val, meter: &Meter) -> Result<String, Fault> {
        let keys = self.schema.map_or(&[][..], |list| &list.list_map_keys);
        let identity = match (self.kind(), item) {
            (ListType::Map, Val::Map(Map::Data(object))) => (keys.iter())
                .map(|key| object.members.get(&*self.looked_up_as(key)))
                .map(|part| match part.unwrap_or(&Value::Null) {
                    part if super::is_unknown(part) => super::UNKNOWN_MARK.to_owned(),
                    // An older server joins more than three keys with spaces, so two items can collide.
                    Value::String(text) if keys.len() > 3 && !self.has_typed_keys() => {
                        format!("{text} ")
                    }
                    part => format!("{part} "),
                })
                .collect(),
            (ListType::Map, _) => String::new(),
            (_, Val::String(text)) => format!("'{}", &**text),
            (_, Val::Int(number)) => number.to_string(),
            (_, Val::Double(number)) => format!("{:?}", number + 0.0),
            (_, Val::Bool(value)) => value.to_string(),
            (_, Val::Duration(nanos)) => format!("{nanos}ns"),
            (_, Val::Timestamp(time)) => time.to_string(),
            (_, Val::Bytes(bytes)) if self.has_typed_keys() => format!("{bytes:?}"),
            (_, Val::Null) if self.has_typed_keys() => "null".to_owned(),
            (_, other) => {
                let items = other.type_name();
                return Err(Fault::Error(format!(
                    "the server cannot compare or join sets whose items are of type {items}"
                )));
            }
        };
        if identity.contains(super::UNKNOWN_MARK) {
            return Err(Fault::Unknown);
        }
        meter.allocate(identity.len() + size_of::<String>())?;
        Ok(identity)
    }
}
