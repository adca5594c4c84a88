//! A schema node as rules see it: its type, its fields and its size.

use std::borrow::Cow;
use std::{fmt, ptr};

use super::{Bounds, Ty};
use crate::Target;
use crate::model::{Edge, Node, Schema, Type, cel_name};
use crate::server_version::Feature;

/// The largest request that the server reads, in bytes.
pub(super) const MAX_REQUEST: u64 = 3 << 20;

const RESOURCE_FIELDS: [&str; 3] = ["apiVersion", "kind", "metadata"];
const METADATA_FIELDS: [&str; 2] = ["generateName", "name"];

/// A node that has a CEL type.
#[derive(Clone, Copy)]
pub(crate) struct View<'s> {
    /// For a field that the server supplies, such as `metadata`, the schema of its resource.
    schema: &'s Schema,
    role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Role {
    Declared,
    /// A resource whose `apiVersion`, `kind` and `metadata` the server replaces with its own.
    Resource,
    SuppliedMetadata,
    SuppliedString,
}

impl PartialEq for View<'_> {
    fn eq(&self, other: &Self) -> bool {
        ptr::eq(self.schema, other.schema) && self.role == other.role
    }
}

impl fmt::Debug for View<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} {:?}", self.role, self.schema.ty)
    }
}

fn has_type(schema: &Schema) -> bool {
    match schema.ty {
        _ if schema.int_or_string => true,
        Some(Type::Array) => schema.items.as_deref().is_some_and(has_type),
        Some(Type::Object) => schema.values().is_none_or(has_type),
        ty => ty.is_some(),
    }
}

fn declares_resource_fields(schema: &Schema) -> bool {
    let has = |owner: &Schema, name: &str, ty| owner.properties.get(name).is_some_and(|p| p.is(ty));
    let metadata = schema
        .properties
        .get("metadata")
        .filter(|m| m.is(Type::Object));
    has(schema, "apiVersion", Type::String)
        && has(schema, "kind", Type::String)
        && metadata.is_some_and(|m| {
            METADATA_FIELDS
                .iter()
                .all(|name| has(m, name, Type::String))
        })
}

impl<'s> View<'s> {
    /// The `self` of the rules at `node`, or else the node that has no type. Below another rule,
    /// the server takes it from that rule's `self`, so every node on the way needs a type too.
    pub(crate) fn of(node: &Node<'s, '_>) -> Result<Self, &'s Schema> {
        let lineage: Vec<_> = node.lineage().collect();
        let outermost = lineage
            .iter()
            .rposition(|node| !node.schema.rules.is_empty());
        let mut view: Option<Self> = None;
        for node in lineage[..=outermost.unwrap_or(0)].iter().rev() {
            let inherited = match (view, node.edge()) {
                (Some(parent), Some(Edge::Field(name))) => parent.property(name),
                _ => None,
            };
            let own = || Self::typed(node.schema, node.parent.is_none());
            view = Some(inherited.or_else(own).ok_or(node.schema)?);
        }
        view.ok_or(node.schema)
    }

    /// The view of a schema on its own, unless it has no type.
    pub(crate) fn typed(schema: &'s Schema, is_root: bool) -> Option<Self> {
        has_type(schema).then(|| Self::new(schema, is_root))
    }

    fn new(schema: &'s Schema, is_root: bool) -> Self {
        let supplied = (is_root || schema.embedded_resource) && !declares_resource_fields(schema);
        let role = if supplied {
            Role::Resource
        } else {
            Role::Declared
        };
        Self { schema, role }
    }

    /// The node, unless the server supplies this part itself.
    pub(crate) fn schema(self) -> Option<&'s Schema> {
        matches!(self.role, Role::Declared | Role::Resource).then_some(self.schema)
    }

    fn is_object(self) -> bool {
        self.schema()
            .map_or(self.role == Role::SuppliedMetadata, |schema| {
                schema.is(Type::Object) && !schema.int_or_string && schema.values().is_none()
            })
    }

    /// A list's items or a map's values.
    pub(crate) fn element(self) -> Option<Self> {
        let schema = self.schema().filter(|schema| !schema.int_or_string)?;
        let element = match schema.ty? {
            Type::Array => schema.items.as_deref(),
            Type::Object => schema.values(),
            _ => None,
        };
        Some(Self::new(element?, false))
    }

    pub(super) fn is_map(self) -> bool {
        self.element().is_some() && self.schema.is(Type::Object)
    }

    /// The field with this name on the wire.
    pub(crate) fn property(self, name: &str) -> Option<Self> {
        let role = match (self.role, name) {
            _ if !self.is_object() => return None,
            (Role::Resource, "metadata") => Role::SuppliedMetadata,
            (Role::Resource, "apiVersion" | "kind") => Role::SuppliedString,
            (Role::SuppliedMetadata, "name" | "generateName") => Role::SuppliedString,
            _ => return Self::typed(self.schema()?.properties.get(name)?, false),
        };
        Some(Self { role, ..self })
    }

    /// What `.field` selects.
    pub(super) fn field(self, field: &str) -> Option<Self> {
        self.property(&cel_name::unescape(field)?)
    }

    /// The fields that a rule can select, as it spells them.
    pub(super) fn fields(self) -> impl Iterator<Item = Cow<'s, str>> {
        let supplied: &[&str] = match self.role {
            Role::Resource => &RESOURCE_FIELDS,
            Role::SuppliedMetadata => &METADATA_FIELDS,
            _ => &[],
        };
        let declared = self.schema().into_iter().flat_map(|s| s.properties.keys());
        let declared = declared
            .map(String::as_str)
            .filter(|name| !supplied.contains(name));
        (supplied.iter().copied().chain(declared))
            .filter(move |name| self.property(name).is_some())
            .filter_map(cel_name::escape)
    }

    pub(super) fn ty(self) -> Ty<'s> {
        if let Some(element) = self.element() {
            return if self.is_map() {
                Ty::map(Ty::String, element.ty())
            } else {
                Ty::list(element.ty())
            };
        }
        match (self.role, self.schema.ty, self.schema.format.as_deref()) {
            _ if self.is_object() => Ty::Object(self),
            (Role::SuppliedString, ..) => Ty::String,
            _ if self.schema.int_or_string => Ty::Dyn,
            (_, Some(Type::Boolean), _) => Ty::Bool,
            (_, Some(Type::Integer), _) => Ty::Int,
            (_, Some(Type::Number), _) => Ty::Double,
            (.., Some("byte")) => Ty::Bytes,
            (.., Some("duration")) => Ty::Duration,
            (.., Some("date" | "date-time")) => Ty::Timestamp,
            _ => Ty::String,
        }
    }

    pub(crate) fn is_string(self) -> bool {
        self.ty() == Ty::String
    }

    fn is_date(self) -> bool {
        self.schema.format.as_deref() == Some("date")
    }

    /// The fewest bytes that a value takes as JSON.
    pub(super) fn min_bytes(self) -> u64 {
        if self.element().is_some() || self.schema().is_none() {
            return 2;
        }
        match self.ty() {
            Ty::Dyn | Ty::Int | Ty::Double => 1,
            Ty::Duration => 3,
            Ty::Bool => 4,
            Ty::Timestamp if self.is_date() => 12,
            Ty::Timestamp => 21,
            Ty::Object(_) => {
                let mut required: Vec<_> = self.schema.required.iter().collect();
                required.sort_unstable();
                required.dedup();
                let entries = required.into_iter().filter_map(|name| {
                    let value = self.property(name)?;
                    let defaulted = value.schema().is_some_and(|s| s.default.is_some());
                    (!defaulted).then(|| name.len() as u64 + value.min_bytes() + 4)
                });
                2 + entries.sum::<u64>()
            }
            _ => 2,
        }
    }

    /// The most items, entries or bytes that the estimate allows for.
    pub(super) fn max_size(self, bounds: &Bounds, target: Target) -> u64 {
        let room = MAX_REQUEST - 2;
        let bound = self.schema().and_then(|schema| bounds.of(schema));
        if let Some(element) = self.element() {
            let punctuation = if self.is_map() { 6 } else { 1 };
            return bound.unwrap_or_else(|| room / (element.min_bytes() + punctuation));
        }
        let values = self.schema().map_or(&[][..], |schema| &schema.enum_values);
        match (self.ty(), bound) {
            (Ty::Dyn, _) if !target.has(Feature::IntOrStringLength) => room,
            (Ty::String | Ty::Dyn, Some(characters)) => characters.wrapping_mul(4),
            (Ty::String, None) if !values.is_empty() => {
                let lengths = values
                    .iter()
                    .filter_map(|value| value.as_str())
                    .map(str::len);
                lengths.max().unwrap_or(0) as u64
            }
            (Ty::String | Ty::Dyn | Ty::Bytes, _) => bound.unwrap_or(room),
            (Ty::Timestamp, _) if self.is_date() => 12,
            (Ty::Timestamp | Ty::Duration, _) => 32,
            _ => 0,
        }
    }
}
