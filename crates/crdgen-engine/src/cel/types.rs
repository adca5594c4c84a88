//! The types that an expression can have.

use std::fmt;
use std::sync::Arc;

use super::view::{Role, View};
use crate::model::{Keyword, Type, keywords};

keywords! {
    /// A type that only a Kubernetes library can make or take apart.
    Opaque {
        Url = "URL",
        Quantity = "Quantity",
        Semver = "Semver",
        Format = "Format",
        Ip = "IP",
        Cidr = "CIDR",
        Authorizer = "Authorizer",
        PathCheck = "PathCheck",
        GroupCheck = "GroupCheck",
        ResourceCheck = "ResourceCheck",
        Decision = "Decision",
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Ty<'s> {
    /// The type is known only when the rule runs.
    Dyn,
    Null,
    Bool,
    Int,
    Uint,
    Double,
    String,
    Bytes,
    Duration,
    Timestamp,
    Opaque(Opaque),
    /// Each object in a schema is a type of its own, however alike two are.
    Object(View<'s>),
    /// `list<A>`, `map<A, B>`, `optional<A>` or `type<A>`, with its type arguments.
    Generic(Generic, Arc<[Ty<'s>]>),
    /// A type that is still to be inferred, such as the item type of `[]`.
    Variable(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Generic {
    List,
    Map,
    Optional,
    Type,
}

impl<'s> Ty<'s> {
    /// The scalar type that CEL calls `name`.
    pub(super) fn scalar(name: &str) -> Option<Self> {
        Some(match name {
            "bool" => Self::Bool,
            "int" => Self::Int,
            "uint" => Self::Uint,
            "double" => Self::Double,
            "string" => Self::String,
            "bytes" => Self::Bytes,
            "duration" => Self::Duration,
            "timestamp" => Self::Timestamp,
            _ => return None,
        })
    }

    pub(super) fn list(item: Self) -> Self {
        Self::Generic(Generic::List, Arc::new([item]))
    }

    pub(super) fn map(key: Self, value: Self) -> Self {
        Self::Generic(Generic::Map, Arc::new([key, value]))
    }

    pub(super) fn optional(held: Self) -> Self {
        Self::Generic(Generic::Optional, Arc::new([held]))
    }

    pub(super) fn type_of(described: Self) -> Self {
        Self::Generic(Generic::Type, Arc::new([described]))
    }

    pub(super) fn arguments(&self) -> &[Self] {
        match self {
            Self::Generic(_, arguments) => arguments,
            _ => &[],
        }
    }

    pub(super) fn is(&self, generic: Generic) -> bool {
        matches!(self, Self::Generic(own, _) if *own == generic)
    }

    /// The type of the value in an optional.
    pub(super) fn held(&self) -> Option<&Self> {
        match self {
            Self::Generic(Generic::Optional, arguments) => arguments.first(),
            _ => None,
        }
    }

    /// Whether the checker lets it be compared with `null`. `nullable` has no say in this.
    pub(super) fn admits_null(&self) -> bool {
        use Ty::{Duration, Null, Object, Opaque, Timestamp};
        matches!(self, Null | Duration | Timestamp | Opaque(_) | Object(_)) || self.held().is_some()
    }

    /// Whether every value has the size 1.
    pub(super) fn is_scalar(&self) -> bool {
        use Ty::{Bool, Double, Duration, Int, Timestamp, Uint};
        matches!(self, Bool | Int | Uint | Double | Duration | Timestamp)
            || self.held().is_some_and(Self::is_scalar)
    }
}

impl fmt::Display for Ty<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Dyn | Self::Variable(_) => "dyn",
            Self::Null => "null",
            Self::Bool => "bool",
            Self::Int => "int",
            Self::Uint => "uint",
            Self::Double => "double",
            Self::String => "string",
            Self::Bytes => "bytes",
            Self::Duration => "duration",
            Self::Timestamp => "timestamp",
            Self::Opaque(opaque) => opaque.as_str(),
            Self::Object(_) => "object",
            Self::Generic(Generic::List, _) => "list",
            Self::Generic(Generic::Map, _) => "map",
            Self::Generic(Generic::Optional, _) => "optional",
            Self::Generic(Generic::Type, _) => "type",
        })?;
        match self.arguments() {
            [] => Ok(()),
            [only] => write!(f, "<{only}>"),
            [key, .., value] => write!(f, "<{key}, {value}>"),
        }
    }
}

impl<'s> View<'s> {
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
            (Role::SuppliedString | Role::SuppliedName { .. }, ..) => Ty::String,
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
}
