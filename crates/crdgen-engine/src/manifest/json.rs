//! JSON to values, without duplicate keys and within the limits.

use std::fmt;

use serde::Serialize;
use serde::de::{self, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::map::Entry;
use serde_json::{Map, Number, Value};

use super::meter::{Budget, Meter};
use super::open_items::OpenItems;
use super::{Cause, Error};
use crate::model::{FileName, Location};
use crate::threads;

/// The first document in `rest`, and its length in bytes.
pub(super) fn parse(rest: &Location, meter: &mut Meter) -> Result<(Value, usize), Error> {
    let mut reader = serde_json::Deserializer::from_str(rest.text());
    reader.disable_recursion_limit();
    let mut state = State {
        meter,
        items: OpenItems::default(),
        saw_digits: false,
        cause: None,
    };
    let builder = Builder {
        state: &mut state,
        depth: 0,
    };
    let error = match builder.deserialize(&mut reader) {
        Ok(value) => return Ok((value, reader.into_iter::<IgnoredAny>().byte_offset())),
        Err(error) => error,
    };
    let lines = rest.text().split_inclusive('\n');
    let line_start: usize = lines
        .take(error.line().saturating_sub(1))
        .map(str::len)
        .sum();
    let place = rest.skip(line_start + error.column().saturating_sub(1));
    let cause = state.cause.unwrap_or_else(|| {
        let message = error.to_string();
        let reason = message.split(" at line ").next().unwrap_or_default();
        Cause::Json(reason.to_owned())
    });
    Err(cause.at(place.take(0)))
}

/// What the server reads when a client sends `value`. Unlike `serde_json::to_value`, this writes
/// an `f32` as its shortest text, and reads an integer beyond int64 as a float.
pub fn as_sent(value: &impl Serialize) -> Result<Value, Cause> {
    let text = serde_json::to_string(value).map_err(|error| Cause::Json(error.to_string()))?;
    from_json(text)
}

/// Parses JSON as the server does, within the same limits as a file.
pub fn from_json(text: String) -> Result<Value, Cause> {
    let text = Location::whole(FileName::new(""), text);
    let parsed = threads::on_deep_stack(|| parse(&text, &mut Budget::default().meter()));
    parsed.map(|(value, _)| value).map_err(|error| error.cause)
}

/// With `arbitrary_precision`, which any crate in an operator's build can turn on, serde_json
/// gives a float as an object with this one key, and its digits as an owned string. A string in
/// the input is only ever lent.
const NUMBER_KEY: &str = "$serde_json::private::Number";

struct State<'m, 'b> {
    meter: &'m mut Meter<'b>,
    items: OpenItems,
    /// Whether the last string was the digits of a number. See [`NUMBER_KEY`].
    saw_digits: bool,
    /// Why the builder stopped, which serde's own error can carry only as text.
    cause: Option<Cause>,
}

impl State<'_, '_> {
    fn stop<E: de::Error>(&mut self, cause: Cause) -> E {
        E::custom(self.cause.insert(cause))
    }
}

struct Builder<'s, 'm, 'b> {
    state: &'s mut State<'m, 'b>,
    depth: usize,
}

impl<'m, 'b> Builder<'_, 'm, 'b> {
    fn inner(&mut self) -> Builder<'_, 'm, 'b> {
        Builder {
            state: self.state,
            depth: self.depth + 1,
        }
    }
}

impl<'de> DeserializeSeed<'de> for Builder<'_, '_, '_> {
    type Value = Value;

    fn deserialize<D: de::Deserializer<'de>>(self, reader: D) -> Result<Value, D::Error> {
        match self.state.meter.enter(self.depth) {
            Ok(()) => reader.deserialize_any(self),
            Err(cause) => Err(self.state.stop(cause)),
        }
    }
}

impl<'de> Visitor<'de> for Builder<'_, '_, '_> {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_i64<E>(self, value: i64) -> Result<Value, E> {
        Ok(value.into())
    }

    /// The server has no integers beyond int64.
    fn visit_u64<E>(self, value: u64) -> Result<Value, E> {
        Ok(i64::try_from(value).map_or_else(|_| (value as f64).into(), Value::from))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_str<E>(self, value: &str) -> Result<Value, E> {
        self.state.meter.text(value.len());
        Ok(value.into())
    }

    fn visit_string<E: de::Error>(self, digits: String) -> Result<Value, E> {
        self.state.saw_digits = true;
        let number = digits.parse().ok().and_then(Number::from_f64);
        (number.map(Value::Number)).ok_or_else(|| E::custom("number out of range"))
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Value, A::Error> {
        let start = self.state.items.len();
        while let Some(item) = list.next_element_seed(self.inner())? {
            self.state.items.push(item);
        }
        Ok(self.state.items.close(start))
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut object: A) -> Result<Value, A::Error> {
        let mut members = Map::new();
        while let Some(key) = object.next_key::<String>()? {
            if key == NUMBER_KEY && members.is_empty() {
                let value = object.next_value_seed(self.inner())?;
                if std::mem::take(&mut self.state.saw_digits) {
                    return Ok(value);
                }
                members.insert(key, value);
                continue;
            }
            self.state.meter.member(members.len(), key.len());
            match members.entry(key) {
                Entry::Vacant(entry) => entry.insert(object.next_value_seed(self.inner())?),
                Entry::Occupied(entry) => {
                    return Err(self.state.stop(Cause::DuplicateKey(entry.key().clone())));
                }
            };
        }
        Ok(Value::Object(members))
    }
}
