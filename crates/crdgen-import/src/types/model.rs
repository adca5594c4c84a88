//! Describes Rust types, their fields and their defaults. No type has a name yet.

use std::ops::Range;

use crdgen_core::toolkit::Identity;
use crdgen_engine::model::Schema;

use crate::kubernetes::Embedding;
use crate::syntax::marker::Marker;

/// A struct or an enum that the import defines.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum TypeId {
    Node(Identity),
    /// The enum for the `oneOf` of this struct. It is a flattened field of that struct.
    Choice(Identity),
}

/// The type of a field.
#[derive(Clone)]
pub(crate) enum Ty {
    Bool,
    Integer(Integer),
    Float,
    /// serde_json's `Number`, which holds both a float and an integer of 64 bits.
    Number,
    String,
    /// k8s-openapi's `IntOrString`, for an integer of 32 bits.
    IntOrString,
    Stored(StoredType),
    Value,
    /// The type of `metadata` in the root of a kind.
    ObjectMeta,
    Option(Box<Ty>),
    List(Box<Ty>),
    Map(Box<Ty>),
    Defined(TypeId),
    Kubernetes(Embedding),
}

/// A type in the module `stored`, which the import writes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum StoredType {
    Time,
    IntOrString,
    Quantity,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Integer {
    pub name: &'static str,
    pub least: i64,
    pub most: i64,
    /// The `format` that crdgen generates for this type.
    pub format: &'static str,
}

pub(crate) struct Definition<'c> {
    /// A schema node that has this type. The descriptions of the fields come from this node.
    pub schema: &'c Schema,
    pub markers: Vec<Marker>,
    pub body: Body<'c>,
    pub has_default: bool,
}

pub(crate) enum Body<'c> {
    Struct(Vec<Field<'c>>),
    /// An enum of strings: each variant's identifier and value.
    Values(Vec<(String, &'c str)>),
    /// An enum for an object in which exactly one field is set. Each field is a variant.
    Union(Vec<Field<'c>>),
    /// An enum for an object in which the value of the field `tag` decides which other fields are set.
    Tagged {
        tag: &'c str,
        variants: Vec<TaggedVariant<'c>>,
        /// The fields of all the variants, one variant after another.
        fields: Vec<Field<'c>>,
    },
}

pub(crate) struct TaggedVariant<'c> {
    pub identifier: String,
    /// The value of the tag.
    pub value: &'c str,
    /// Which of the enum's fields are this variant's.
    pub fields: Range<usize>,
}

pub(crate) struct Field<'c> {
    pub identifier: String,
    /// The field's name in JSON. It is empty for a flattened field.
    pub name: &'c str,
    pub description: Option<&'c str>,
    pub ty: Ty,
    pub presence: Presence,
    pub markers: Vec<Marker>,
}

pub(crate) enum Presence {
    /// serde always writes the field.
    Required,
    /// An `Option` whose `None` is left out.
    Optional,
    /// As `Optional`, but a null is kept, as `Some(None)` or `Some(Value::Null)`.
    OptionalOrNull,
    Default(Literal),
    Flattened,
    /// A flattened map of the fields that the schema does not name.
    Others,
}

/// A default value, in the terms of its Rust type.
pub(crate) enum Literal {
    /// The value that the type's `Default` gives: false, zero, or empty.
    Empty(Ty),
    /// A boolean or a number, as Rust source.
    Scalar(String),
    String(String),
    /// A call such as `IntOrString::Int(1)`: the type, the rest of the function's path, and the argument.
    Call(Ty, &'static str, Box<Literal>),
    Some(Box<Literal>),
    List(Vec<Literal>),
    Map(Vec<(String, Literal)>),
    Variant(TypeId, String),
    /// A struct, with the fields that the default names. Each other field has its own default, or
    /// is `None`.
    Struct(TypeId, Vec<(String, Literal)>),
}

impl Ty {
    /// The type inside all lists, maps and options: `T`, for `Option<Vec<T>>`.
    pub(crate) fn innermost(&self) -> &Self {
        match self {
            Self::Option(inner) | Self::List(inner) | Self::Map(inner) => inner.innermost(),
            _ => self,
        }
    }
}

impl StoredType {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Time => "Time",
            Self::IntOrString => "IntOrString",
            Self::Quantity => "Quantity",
        }
    }
}

impl<'c> Body<'c> {
    pub(crate) fn fields(&self) -> &[Field<'c>] {
        match self {
            Self::Struct(fields) | Self::Union(fields) | Self::Tagged { fields, .. } => fields,
            Self::Values(_) => &[],
        }
    }
}
