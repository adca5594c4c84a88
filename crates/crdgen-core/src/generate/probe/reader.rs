//! Feeds a JSON value to a type as serde_json does, and notes what the type asks for.
//!
//! Its methods are compiled again for each of the author's types, so they stay thin.

use std::any::type_name;
use std::cell::RefCell;

use crdgen_engine::model::Step;
use serde::de::{self, DeserializeOwned, DeserializeSeed, Error as _, Unexpected, Visitor};
use serde::{Deserializer, Serialize};
use serde_json::{Error, Map, Value};

use super::key::Key;
use super::log::{Log, Names};
use crate::generate::panics;

/// Reads a type, and writes it as JSON text. The outer error is from reading.
pub(crate) type RoundTrip = fn(Reader) -> Result<Result<String, Error>, Error>;

pub(crate) fn round_trip<K: Serialize + DeserializeOwned>(
    reader: Reader,
) -> Result<Result<String, Error>, Error> {
    K::deserialize(reader).map(|object| serde_json::to_string(&object))
}

/// The object as its type writes it again, or why the type cannot.
///
/// Use this in place of `serde_json::from_value`. Each further deserializer compiles the author's
/// types once more, and the author waits for that after every edit.
pub(crate) fn rewritten(round_trip: RoundTrip, object: &Value) -> Result<Value, String> {
    let log = RefCell::default();
    let reader = Reader {
        value: object,
        log: &log,
    };
    let text = panics::catch(|| round_trip(reader))?.and_then(|written| written);
    text.and_then(|text| text.parse())
        .map_err(|error| error.to_string())
}

#[derive(Clone, Copy)]
pub(crate) struct Reader<'v> {
    pub(super) value: &'v Value,
    pub(super) log: &'v RefCell<Log>,
}

impl<'v> Reader<'v> {
    fn enter(self, step: Step, value: &'v Value, type_name: Option<&'static str>) -> Self {
        let mut log = self.log.borrow_mut();
        log.at.push(step);
        log.note(|asked| asked.type_name = type_name);
        Self { value, ..self }
    }

    fn leave(self) {
        self.log.borrow_mut().at.pop();
    }

    fn read<T: DeserializeSeed<'v>>(
        self,
        step: Step,
        value: &'v Value,
        seed: T,
    ) -> Result<T::Value, Error> {
        let read = seed.deserialize(self.enter(step, value, Some(type_name::<T::Value>())))?;
        self.leave();
        Ok(read)
    }

    fn note_names(self, fields: Option<Names>, variants: Option<Names>) {
        self.log
            .borrow_mut()
            .note(|asked| (asked.fields, asked.variants) = (fields, variants));
    }

    fn members(self, members: &'v Map<String, Value>) -> Members<'v> {
        let log = self.log.borrow();
        let next = (log.focus.steps().strip_prefix(log.at.steps())).and_then(<[Step]>::first);
        let mut pending: Vec<_> = members.iter().rev().collect();
        if let Some(Step::Field(next)) = next
            && let Some(index) = pending.iter().position(|(name, _)| *name == next)
        {
            pending[index..].rotate_left(1);
        }
        if !log.last.is_empty() {
            pending.sort_by_key(|(name, _)| !log.last.contains(name));
        }
        Members {
            reader: self,
            pending,
            current: None,
        }
    }

    fn mismatch(self, expected: &dyn de::Expected) -> Error {
        let found = match self.value {
            Value::Null => Unexpected::Unit,
            Value::Bool(value) => Unexpected::Bool(*value),
            Value::Number(number) => number
                .as_i64()
                .map_or(Unexpected::Other("number"), Unexpected::Signed),
            Value::String(text) => Unexpected::Str(text),
            Value::Array(_) => Unexpected::Seq,
            Value::Object(_) => Unexpected::Map,
        };
        Error::invalid_type(found, expected)
    }
}

macro_rules! forward_to_value {
    ($($method:ident)+) => {$(
        fn $method<V: Visitor<'v>>(self, visitor: V) -> Result<V::Value, Error> {
            self.value.$method(visitor)
        }
    )+};
}

impl<'v> Deserializer<'v> for Reader<'v> {
    type Error = Error;

    forward_to_value! {
        deserialize_bool deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_i128
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_u128 deserialize_f32
        deserialize_f64 deserialize_char deserialize_str deserialize_string deserialize_bytes
        deserialize_byte_buf deserialize_unit deserialize_identifier deserialize_ignored_any
    }

    fn deserialize_any<V: Visitor<'v>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.value {
            Value::Null => visitor.visit_unit(),
            Value::Bool(value) => visitor.visit_bool(*value),
            Value::Number(number) => number.deserialize_any(visitor),
            Value::String(text) => visitor.visit_borrowed_str(text),
            Value::Array(_) => self.deserialize_seq(visitor),
            Value::Object(_) => self.deserialize_map(visitor),
        }
    }

    fn deserialize_option<V: Visitor<'v>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.value {
            Value::Null => visitor.visit_none(),
            _ => visitor.visit_some(self),
        }
    }

    fn deserialize_unit_struct<V: Visitor<'v>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.deserialize_unit(visitor)
    }

    fn deserialize_newtype_struct<V: Visitor<'v>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        // Only serde_json's own deserializer can feed a `RawValue`.
        if name.starts_with("$serde_json") {
            self.value.deserialize_newtype_struct(name, visitor)
        } else {
            visitor.visit_newtype_struct(self)
        }
    }

    fn deserialize_seq<V: Visitor<'v>>(self, visitor: V) -> Result<V::Value, Error> {
        let Value::Array(all) = self.value else {
            return Err(self.mismatch(&visitor));
        };
        let mut items = Items {
            reader: self,
            pending: all.iter().enumerate(),
        };
        let read = visitor.visit_seq(&mut items)?;
        match items.pending.len() {
            0 => Ok(read),
            _ => Err(Error::invalid_length(all.len(), &"fewer elements in array")),
        }
    }

    fn deserialize_tuple<V: Visitor<'v>>(self, _: usize, visitor: V) -> Result<V::Value, Error> {
        self.deserialize_seq(visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'v>>(
        self,
        _: &'static str,
        _: usize,
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.deserialize_seq(visitor)
    }

    fn deserialize_map<V: Visitor<'v>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.value {
            Value::Object(members) => visitor.visit_map(self.members(members)),
            _ => Err(self.mismatch(&visitor)),
        }
    }

    fn deserialize_struct<V: Visitor<'v>>(
        self,
        _: &'static str,
        fields: Names,
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.note_names(Some(fields), None);
        self.deserialize_map(visitor)
    }

    fn deserialize_enum<V: Visitor<'v>>(
        self,
        _: &'static str,
        variants: Names,
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.note_names(None, Some(variants));
        let mut members = self.value.as_object().into_iter().flatten();
        let (name, content) = match (self.value, members.next(), members.next()) {
            (Value::String(name), ..) => (name, None),
            (_, Some((name, content)), None) => (name, Some(content)),
            _ => return Err(self.mismatch(&"a string, or a map with a single key")),
        };
        visitor.visit_enum(Variant {
            reader: self,
            name,
            content,
        })
    }
}

struct Items<'v> {
    reader: Reader<'v>,
    pending: std::iter::Enumerate<std::slice::Iter<'v, Value>>,
}

impl<'v> de::SeqAccess<'v> for Items<'v> {
    type Error = Error;

    fn next_element_seed<T: DeserializeSeed<'v>>(
        &mut self,
        seed: T,
    ) -> Result<Option<T::Value>, Error> {
        match self.pending.next() {
            Some((index, item)) => self.reader.read(Step::Index(index), item, seed).map(Some),
            None => Ok(None),
        }
    }
}

struct Members<'v> {
    reader: Reader<'v>,
    /// The members still to be fed, in reverse order.
    pending: Vec<(&'v String, &'v Value)>,
    current: Option<(&'v String, &'v Value)>,
}

impl<'v> Members<'v> {
    fn advance(&mut self, key_type_name: &'static str) -> Option<Key<'v>> {
        (self.reader.log.borrow_mut()).note(|asked| asked.key_type_name = Some(key_type_name));
        self.current = self.pending.pop();
        self.current.map(|(name, _)| Key(name))
    }
}

impl<'v> de::MapAccess<'v> for Members<'v> {
    type Error = Error;

    fn next_key_seed<T: DeserializeSeed<'v>>(
        &mut self,
        seed: T,
    ) -> Result<Option<T::Value>, Error> {
        match self.advance(type_name::<T::Value>()) {
            Some(key) => seed.deserialize(key).map(Some),
            None => Ok(None),
        }
    }

    fn next_value_seed<T: DeserializeSeed<'v>>(&mut self, seed: T) -> Result<T::Value, Error> {
        match self.current {
            Some((name, value)) => self.reader.read(Step::Field(name.clone()), value, seed),
            None => Err(Error::custom("value is missing")),
        }
    }
}

struct Variant<'v> {
    reader: Reader<'v>,
    name: &'v str,
    content: Option<&'v Value>,
}

impl<'v> Variant<'v> {
    fn step(&self) -> Step {
        Step::Field(self.name.to_owned())
    }

    fn content(&self) -> Result<&'v Value, Error> {
        (self.content)
            .ok_or_else(|| Error::invalid_type(Unexpected::UnitVariant, &"a variant with data"))
    }

    fn read<T>(self, read: impl FnOnce(Reader<'v>) -> Result<T, Error>) -> Result<T, Error> {
        let read = read(self.reader.enter(self.step(), self.content()?, None))?;
        self.reader.leave();
        Ok(read)
    }
}

impl<'v> de::EnumAccess<'v> for Variant<'v> {
    type Error = Error;
    type Variant = Self;

    fn variant_seed<T: DeserializeSeed<'v>>(self, seed: T) -> Result<(T::Value, Self), Error> {
        Ok((seed.deserialize(Key(self.name))?, self))
    }
}

impl<'v> de::VariantAccess<'v> for Variant<'v> {
    type Error = Error;

    fn unit_variant(self) -> Result<(), Error> {
        self.content.map_or(Ok(()), de::Deserialize::deserialize)
    }

    fn newtype_variant_seed<T: DeserializeSeed<'v>>(self, seed: T) -> Result<T::Value, Error> {
        self.reader.read(self.step(), self.content()?, seed)
    }

    fn tuple_variant<V: Visitor<'v>>(self, _: usize, visitor: V) -> Result<V::Value, Error> {
        self.read(|content| content.deserialize_seq(visitor))
    }

    fn struct_variant<V: Visitor<'v>>(self, fields: Names, visitor: V) -> Result<V::Value, Error> {
        self.read(|content| content.deserialize_struct("", fields, visitor))
    }
}
