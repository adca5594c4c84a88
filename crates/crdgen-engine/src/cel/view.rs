//! A schema node as rules see it: its fields and its elements.

use std::borrow::Cow;
use std::{fmt, ptr};

use crate::model::{Edge, Node, RESOURCE_FIELDS, Schema, Type, cel_name};

const METADATA_FIELDS: [&str; 2] = ["generateName", "name"];

/// A node that has a CEL type.
#[derive(Clone, Copy)]
pub(crate) struct View<'s> {
    /// For a field that the server supplies, such as `metadata`, this is the schema of the field's
    /// resource.
    pub(super) schema: &'s Schema,
    pub(super) role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Role {
    Declared,
    /// A resource whose `apiVersion`, `kind` and `metadata` the server replaces with its own.
    Resource,
    SuppliedMetadata,
    SuppliedString,
    /// `metadata.name` or `metadata.generateName`.
    SuppliedName {
        is_prefix: bool,
    },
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

    pub(super) fn is_object(self) -> bool {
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
            (Role::SuppliedMetadata, "name" | "generateName") => Role::SuppliedName {
                is_prefix: name != "name",
            },
            _ => return Self::typed(self.schema()?.properties.get(name)?, false),
        };
        Some(Self { role, ..self })
    }

    pub(super) fn field(self, field: &str) -> Option<Self> {
        // A name in backticks can have these characters, but no field's spelling does.
        if field.contains(['-', '.', '/', ' ']) {
            return None;
        }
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
}
