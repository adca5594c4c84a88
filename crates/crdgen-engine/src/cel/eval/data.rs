//! An object's JSON as CEL values. Lists and maps are views, so only what a rule reads is converted.

use std::sync::LazyLock;

use base64::Engine;
use base64::engine::{GeneralPurpose, GeneralPurposeConfig};
use serde_json::Value;

use super::list::List;
use super::map::Map;
use super::value::Val;
use super::{Eval, Fault};
use crate::go::time;
use crate::model::cel_name::unescape;
use crate::model::{Schema, Type};

/// The server checks `format: byte` with the standard alphabet, but decodes it with this one.
const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::URL_SAFE,
    GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true),
);

/// Starts a string that stands for a value that is not known yet. Reading it is [`Fault::Unknown`].
pub(crate) const UNKNOWN_MARK: &str = "\0unknown\0";

static STRING: LazyLock<Schema> = LazyLock::new(|| Schema::of(Type::String));
static METADATA: LazyLock<Schema> = LazyLock::new(|| Schema {
    properties: (["name", "generateName"].into_iter())
        .map(|name| (name.to_owned(), STRING.clone()))
        .collect(),
    ..Schema::of(Type::Object)
});

/// `value` with the type that `schema` gives it.
pub(super) fn typed<'a>(value: &'a Value, schema: &'a Schema, is_root: bool) -> Eval<'a> {
    let typed = match (value, schema.ty) {
        _ if is_unknown(value) => return Err(Fault::Unknown),
        (Value::Null, _) => schema.nullable.then_some(Val::Null),
        (Value::String(text), _) if schema.int_or_string => Some(text.as_str().into()),
        _ if schema.int_or_string => value.as_i64().map(Val::Int),
        (Value::Object(members), Some(Type::Object)) => Some(Val::Map(Map::Data(Object {
            members,
            schema: Some(schema),
            is_resource: is_root || schema.embedded_resource,
        }))),
        (Value::Array(items), Some(Type::Array)) => {
            Some(Val::List(List::data(items, Some(schema))))
        }
        (Value::String(text), Some(Type::String)) => return string(text, schema),
        (_, Some(Type::Number)) => value.as_f64().map(Val::Double),
        (_, Some(Type::Integer)) => value.as_i64().map(Val::Int),
        (_, Some(Type::Boolean)) => value.as_bool().map(Val::Bool),
        (_, None) => Some(Val::Opaque(value)),
        _ => None,
    };
    typed.ok_or_else(|| match value.as_f64() {
        Some(_) => Fault::Error(format!("invalid data: {value} is not an int")),
        None => Fault::error("invalid data: a value does not have its schema's type"),
    })
}

/// As [`typed`]. Without a schema, a value has the type that its JSON shows.
pub(super) fn view<'a>(value: &'a Value, schema: Option<&'a Schema>) -> Eval<'a> {
    Ok(match (value, schema) {
        (_, Some(schema)) => return typed(value, schema, false),
        _ if is_unknown(value) => return Err(Fault::Unknown),
        (Value::Null, _) => Val::Null,
        (Value::Bool(value), _) => Val::Bool(*value),
        (Value::Number(number), _) => (number.as_i64().map(Val::Int))
            .unwrap_or_else(|| Val::Double(number.as_f64().unwrap_or_default())),
        (Value::String(text), _) => text.as_str().into(),
        (Value::Array(items), _) => Val::List(List::data(items, None)),
        (Value::Object(members), _) => Val::Map(Map::Data(Object::untyped(members))),
    })
}

pub(super) fn is_unknown(value: &Value) -> bool {
    (value.as_str()).is_some_and(|text| text.starts_with(UNKNOWN_MARK))
}

fn string<'a>(text: &'a str, schema: &Schema) -> Eval<'a> {
    let format = schema.format.as_deref().unwrap_or_default();
    let value = match format {
        "duration" => time::parse_lax_duration(text).map(Val::Duration),
        "date" => time::parse_date(text).map(Val::Timestamp),
        "date-time" => time::parse_lax_timestamp(text).map(Val::Timestamp),
        "byte" => (BASE64.decode(text).ok()).map(|bytes| Val::Bytes(bytes.into())),
        _ => Some(text.into()),
    };
    value.ok_or_else(|| Fault::Error(format!("rules cannot read \"{text:.60}\" as `{format}`")))
}

/// A JSON object. Its schema makes it a map, or a struct whose field names are escaped in rules.
#[derive(Clone, Copy)]
pub(crate) struct Object<'a> {
    pub members: &'a serde_json::Map<String, Value>,
    pub schema: Option<&'a Schema>,
    is_resource: bool,
}

impl<'a> Object<'a> {
    pub(super) fn untyped(members: &'a serde_json::Map<String, Value>) -> Self {
        Self {
            members,
            schema: None,
            is_resource: false,
        }
    }

    fn is_struct(self) -> bool {
        self.is_resource || self.schema.is_some_and(|s| !s.properties.is_empty())
    }

    /// The schema of a member that rules can see.
    pub(super) fn member_schema(self, name: &str) -> Option<&'a Schema> {
        let schema = self.schema?;
        match name {
            "apiVersion" | "kind" if self.is_resource => Some(&STRING),
            "metadata" if self.is_resource && !describes_resource(schema) => Some(&METADATA),
            _ => schema.member(name),
        }
    }

    /// A struct's null field counts as absent.
    pub(super) fn find(self, key: &str) -> Option<Eval<'a>> {
        let is_struct = self.is_struct();
        let name = if is_struct {
            unescape(key)?
        } else {
            key.into()
        };
        let value = (self.members.get(&*name)).filter(|value| !is_struct || !value.is_null())?;
        Some(match self.schema {
            Some(_) => typed(value, self.member_schema(&name)?, false),
            None => view(value, None),
        })
    }
}

/// Whether a resource's schema declares all that the server would otherwise add to it.
fn describes_resource(schema: &Schema) -> bool {
    let declares = |schema: &Schema, names: [&str; 2]| {
        (names.iter()).all(|name| schema.properties.contains_key(*name))
    };
    declares(schema, ["apiVersion", "kind"])
        && (schema.properties.get("metadata"))
            .is_some_and(|m| declares(m, ["name", "generateName"]))
}
