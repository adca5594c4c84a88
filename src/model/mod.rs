//! A CRD, its schema tree, a path into it, and a finding. Every other module speaks in these.

pub(crate) mod cel_name;
mod crd;
mod decode;
mod finding;
mod json;
mod keyword;
mod memo;
mod origin;
mod path;
mod schema;
mod suggest;
mod walk;

pub(crate) use crd::{
    ClientConfig, Column, ColumnType, Conversion, Crd, Metadata, Names, Scale, Scope,
    SelectableField, Service, Strategy, Subresources, Version, Webhook, lower_case,
};
pub(crate) use decode::{Problem, ProblemKind};
pub use finding::{Finding, Severity};
pub(crate) use json::{number, same_value, sorted};
pub(crate) use keyword::{Keyword, keywords};
pub(crate) use memo::{Derived, Memo};
pub(crate) use origin::{Note, Origin, Variant};
pub(crate) use path::{Junctor, Path, Step};
pub(crate) use schema::{Additional, ExternalDocs, ListType, MapType, Reason, Rule, Schema, Type};
pub(crate) use suggest::nearest;
pub(crate) use walk::{Edge, Node};
