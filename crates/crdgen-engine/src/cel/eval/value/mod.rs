//! A CEL value, and how an object's JSON becomes a value. Lists and maps borrow from the object, so
//! only the parts that a rule reads are converted.

pub(super) mod compare;
mod list;
mod map;

use std::net::IpAddr;
use std::ops::Deref;
use std::rc::Rc;
use std::sync::LazyLock;

use base64::Engine;
use base64::engine::{GeneralPurpose, GeneralPurposeConfig};
use serde_json::Value;

use super::{Eval, Fault};
use crate::Target;
use crate::go::time::{self, Timestamp};
use crate::go::{Cidr, NamedFormat, Quantity, Url};
use crate::model::cel_name::unescape;
use crate::model::{Schema, Type};
use crate::server_version::Feature;

pub(super) use list::List;
pub(super) use map::Map;

#[derive(Clone, Default)]
pub(crate) enum Val<'a> {
    #[default]
    Null,
    Bool(bool),
    Int(i64),
    Uint(u64),
    Double(f64),
    String(Text<'a>),
    Bytes(Rc<[u8]>),
    /// A duration in nanoseconds.
    Duration(i64),
    Timestamp(Timestamp),
    List(List<'a>),
    Map(Map<'a>),
    Optional(Option<Rc<Val<'a>>>),
    Type(&'static str),
    Url(Rc<Url>),
    Ip(IpAddr),
    Cidr(Cidr),
    Quantity(Rc<Quantity>),
    Semver(Rc<semver::Version>),
    Format(&'static NamedFormat),
    /// A value whose schema has no type. It can only be compared.
    Opaque(&'a Value),
    /// The sum of an empty list. It becomes a zero of the type of the value that it is used with.
    Zero,
    /// The content of an optional whose value cannot be read. Unwrapping the optional fails.
    Unreadable,
}

/// The types that an expression can name.
pub(super) const TYPES: [&str; 15] = [
    "bool",
    "bytes",
    "double",
    "google.protobuf.Duration",
    "google.protobuf.Timestamp",
    "int",
    "list",
    "map",
    "net.CIDR",
    "net.IP",
    "null_type",
    "optional_type",
    "string",
    "type",
    "uint",
];

impl Val<'_> {
    pub(super) fn optional(value: Option<Self>) -> Self {
        Self::Optional(value.map(Rc::new))
    }

    /// A copy of the value that an optional holds.
    pub(super) fn taken_out(&self) -> Result<Self, Fault> {
        match self {
            Self::Unreadable => Err(Fault::error("the optional's value cannot be read")),
            value => Ok(value.clone()),
        }
    }

    /// The error for a call that needs a value of the `expected` type, and got this value.
    pub(super) fn mismatch(&self, expected: &str) -> Fault {
        let found = self.type_name();
        Fault::Error(format!(
            "no such overload: expected {expected}, found {found}"
        ))
    }

    pub(super) fn type_name(&self) -> &'static str {
        match self {
            Self::Null => "null_type",
            Self::Bool(_) => "bool",
            Self::Int(_) | Self::Zero => "int",
            Self::Uint(_) => "uint",
            Self::Double(_) => "double",
            Self::String(_) => "string",
            Self::Bytes(_) => "bytes",
            Self::Duration(_) => "google.protobuf.Duration",
            Self::Timestamp(_) => "google.protobuf.Timestamp",
            Self::List(_) => "list",
            Self::Map(_) => "map",
            Self::Optional(_) => "optional_type",
            Self::Type(_) => "type",
            Self::Url(_) => "kubernetes.URL",
            Self::Ip(_) => "net.IP",
            Self::Cidr(_) => "net.CIDR",
            Self::Quantity(_) => "kubernetes.Quantity",
            Self::Semver(_) => "kubernetes.Semver",
            Self::Format(_) => "kubernetes.NamedFormat",
            Self::Opaque(_) | Self::Unreadable => "unknown",
        }
    }

    /// Characters, bytes, items or entries.
    pub(super) fn size(&self) -> Option<usize> {
        match self {
            Self::String(text) => Some(text.chars().count()),
            Self::Bytes(bytes) => Some(bytes.len()),
            Self::List(list) => Some(list.len()),
            Self::Map(map) => Some(map.len()),
            _ => None,
        }
    }

    /// The number as an index or a key, if it is whole.
    pub(super) fn whole(&self) -> Option<i128> {
        match *self {
            Self::Int(number) => Some(number.into()),
            Self::Uint(number) => Some(number.into()),
            Self::Double(number) if number.fract() == 0.0 => Some(number as i128),
            Self::Zero => Some(0),
            _ => None,
        }
    }
}

impl From<bool> for Val<'_> {
    fn from(value: bool) -> Self {
        Self::Bool(value)
    }
}

impl From<usize> for Val<'_> {
    fn from(count: usize) -> Self {
        Self::Int(count as i64)
    }
}

impl From<String> for Val<'_> {
    fn from(text: String) -> Self {
        Self::String(Text::Shared(text.into()))
    }
}

impl<'a> From<&'a str> for Val<'a> {
    fn from(text: &'a str) -> Self {
        Self::String(Text::Borrowed(text))
    }
}

impl<'a> FromIterator<Val<'a>> for Val<'a> {
    fn from_iter<I: IntoIterator<Item = Self>>(items: I) -> Self {
        Self::List(List::built(items.into_iter().collect()))
    }
}

/// A string that is cheap to clone.
#[derive(Clone)]
pub(crate) enum Text<'a> {
    Borrowed(&'a str),
    Shared(Rc<str>),
}

impl Deref for Text<'_> {
    type Target = str;

    fn deref(&self) -> &str {
        match self {
            Self::Borrowed(text) => text,
            Self::Shared(text) => text,
        }
    }
}

/// The server checks `format: byte` with the standard alphabet, but an older one decodes with the
/// alphabet for URLs.
fn decode_base64(text: &str, target: Target) -> Option<Vec<u8>> {
    const LAX: GeneralPurposeConfig =
        GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true);
    const STANDARD: GeneralPurpose = GeneralPurpose::new(&base64::alphabet::STANDARD, LAX);
    const FOR_URLS: GeneralPurpose = GeneralPurpose::new(&base64::alphabet::URL_SAFE, LAX);
    if text.contains(['+', '/', '-', '_']) && target.has(Feature::StandardBase64) {
        STANDARD.decode(text).ok()
    } else {
        FOR_URLS.decode(text).ok()
    }
}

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
pub(super) fn typed<'a>(
    value: &'a Value,
    schema: &'a Schema,
    is_root: bool,
    target: Target,
) -> Eval<'a> {
    let typed = match (value, schema.ty) {
        _ if is_unknown(value) => return Err(Fault::Unknown),
        (Value::Null, _) => schema.nullable.then_some(Val::Null),
        (Value::String(text), _) if schema.int_or_string => Some(text.as_str().into()),
        _ if schema.int_or_string => value.as_i64().map(Val::Int),
        (Value::Object(members), Some(Type::Object)) => Some(Val::Map(Map::Data(Object {
            members,
            schema: Some(schema),
            is_resource: is_root || schema.embedded_resource,
            target,
        }))),
        (Value::Array(items), Some(Type::Array)) => {
            Some(Val::List(List::typed(items, schema, target)))
        }
        (Value::String(text), Some(Type::String)) => return string(text, schema, target),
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

/// `value` with the type that its JSON shows.
fn plain(value: &Value) -> Eval<'_> {
    Ok(match value {
        _ if is_unknown(value) => return Err(Fault::Unknown),
        Value::Null => Val::Null,
        Value::Bool(value) => Val::Bool(*value),
        Value::Number(number) => (number.as_i64().map(Val::Int))
            .unwrap_or_else(|| Val::Double(number.as_f64().unwrap_or_default())),
        Value::String(text) => text.as_str().into(),
        Value::Array(items) => Val::List(List::data(items)),
        Value::Object(members) => Val::Map(Map::Data(Object::untyped(members))),
    })
}

pub(super) fn is_unknown(value: &Value) -> bool {
    (value.as_str()).is_some_and(|text| text.starts_with(UNKNOWN_MARK))
}

fn string<'a>(text: &'a str, schema: &Schema, target: Target) -> Eval<'a> {
    let format = schema.format.as_deref().unwrap_or_default();
    let value = match format {
        "duration" => time::parse_lax_duration(text).map(Val::Duration),
        "date" => time::parse_date(text).map(Val::Timestamp),
        "date-time" => time::parse_lax_timestamp(text).map(Val::Timestamp),
        "byte" => decode_base64(text, target).map(|bytes| Val::Bytes(bytes.into())),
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
    /// The server that gives the members their types.
    target: Target,
}

impl<'a> Object<'a> {
    pub(super) fn untyped(members: &'a serde_json::Map<String, Value>) -> Self {
        Self {
            members,
            schema: None,
            is_resource: false,
            target: Target::default(),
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
            Some(_) => typed(value, self.member_schema(&name)?, false, self.target),
            None => plain(value),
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
