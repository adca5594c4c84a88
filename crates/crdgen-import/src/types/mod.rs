//! The Rust types for some kinds, before they have names.

mod build;
mod defaults;
mod define;
mod integers;
mod markers;
mod root;

use crdgen_core::__private::Shape;
use crdgen_engine::model::Schema;

use crate::kubernetes::Embedding;
pub(crate) use build::{Types, is_opaque};
pub(crate) use defaults::Literal;
pub(crate) use markers::Marker;
pub(crate) use root::{Root, RootForm};

/// A struct or an enum that the import defines.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum TypeId {
    Shape(Shape),
    /// The enum that is flattened into the struct of this shape.
    Choice(Shape),
}

/// The type of a field.
#[derive(Clone)]
pub(crate) enum Ty {
    Bool,
    Integer(Integer),
    Float,
    String,
    Time,
    Quantity,
    IntOrString,
    Value,
    /// Of a root's `metadata`.
    ObjectMeta,
    Option(Box<Ty>),
    List(Box<Ty>),
    Map(Box<Ty>),
    Defined(TypeId),
    Kubernetes(Embedding),
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Integer {
    pub name: &'static str,
    pub least: i64,
    pub most: i64,
    /// The one that crdgen generates for it.
    pub format: &'static str,
}

pub(crate) struct Definition<'c> {
    /// The first node of this shape.
    pub schema: &'c Schema,
    pub markers: Vec<Marker>,
    pub body: Body<'c>,
    pub has_default: bool,
}

pub(crate) enum Body<'c> {
    Struct(Vec<Field<'c>>),
    /// An enum of strings: each variant's identifier and value.
    Values(Vec<(String, &'c str)>),
    /// An enum whose variants are the fields of which an object has one.
    Union(Vec<Field<'c>>),
}

pub(crate) struct Field<'c> {
    pub identifier: String,
    /// On the wire. Empty for a flattened field.
    pub name: &'c str,
    pub description: Option<&'c str>,
    pub ty: Ty,
    pub presence: Presence,
    pub markers: Vec<Marker>,
}

pub(crate) enum Presence {
    /// serde always writes it.
    Required,
    /// An `Option` whose `None` is left out.
    Optional,
    Default(Literal),
    Flattened,
    /// A flattened map of the fields that the schema does not name.
    Others,
}

impl Ty {
    /// What a list, a map or an option holds in the end.
    pub(crate) fn innermost(&self) -> &Self {
        match self {
            Self::Option(inner) | Self::List(inner) | Self::Map(inner) => inner.innermost(),
            _ => self,
        }
    }
}

impl<'c> Body<'c> {
    pub(crate) fn fields(&self) -> &[Field<'c>] {
        match self {
            Self::Struct(fields) | Self::Union(fields) => fields,
            Self::Values(_) => &[],
        }
    }
}
