//! The data that all other modules share: a CRD, its schema tree, a path, and a finding.
//!
//! Make a [`Crd`] from JSON with [`Crd::decode`], and visit a version's [`Schema`] with
//! [`SchemaOf::walk`]. Only the crate root is a stable interface.

mod across_targets;
mod built_in;
pub mod cel_name;
mod converter;
#[allow(missing_docs, reason = "the fields are Kubernetes' own")]
mod crd;
mod decode;
mod finding;
mod index;
mod json;
mod keyword;
mod lint_rule;
mod location;
mod memo;
mod object_meta;
mod object_rule;
mod origin;
mod path;
mod rule_id;
mod rule_manual;
mod schema;
mod suggest;
mod text;
mod walk;

pub(crate) use across_targets::across_targets;
pub use built_in::{BuiltInKind, BuiltInSubresource};
pub use converter::Converter;
pub(crate) use crd::lower_case;
pub use crd::{
    ClientConfig, Column, ColumnType, Conversion, Crd, Metadata, Names, Scale, Scope,
    SelectableField, Service, Strategy, Subresources, Version, Webhook,
};
pub use decode::{Decoded, Problem, ProblemKind};
pub use finding::{Finding, Severity};
pub(crate) use json::is_whole;
pub use json::{number, same_value, sorted};
pub use keyword::Keyword;
pub(crate) use keyword::keywords;
pub use lint_rule::LintRule;
pub(crate) use location::Mark;
pub use location::{FileName, Location};
pub use memo::Derived;
pub(crate) use memo::Memo;
pub(crate) use object_meta::{MetaType, OBJECT_META, RESOURCE_FIELDS, object_meta_fields};
pub use object_rule::ObjectRule;
pub use origin::{Attachment, Origin, Variant};
pub use path::{Junctor, Path, Step};
pub use rule_id::RuleId;
pub use rule_manual::{Consequence, Manual};
pub(crate) use schema::anything;
pub use schema::{
    Additional, ExternalDocs, ListType, MapType, Reason, Rule, Schema, SchemaOf, Type,
};
pub use suggest::nearest;
pub use text::{ceil_boundary, floor_boundary};
pub use walk::{Edge, Node};
