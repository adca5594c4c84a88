//! What serde's answers change in a schema.

use crdgen_engine::model::{Path, Step};
use serde_json::Value;

use super::place::{replace, value_at};
use crate::marker::Addition;

/// One edit of a schema node. Where a variant holds a `Path`, the edit is about one branch, and the
/// path leads from the node to that branch.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Change {
    Require(String, Option<Path>),
    MakeOptional(String, Option<Path>),
    AllowNull,
    RefuseNull,
    RemoveValue(Value),
    RemoveVariant(String),
    AliasValue {
        value: Value,
        alias: Value,
    },
    AliasField {
        field: String,
        aliases: Vec<String>,
    },
    /// The map takes only these keys.
    NameKeys(Vec<String>),
    /// A pattern, and the additions that it belongs to.
    AddPattern(&'static str, &'static [Addition]),
    /// The variant at this branch cannot have these fields, which belong to other variants.
    RefuseFields(Vec<String>, Path),
    /// The variant at this branch no longer refuses the field.
    AllowField(String, Path),
    EmbedResource,
    /// The object is meant to hold nothing.
    MarkEmpty,
}

impl Change {
    /// The change is made only where the author has left none of these additions out.
    pub(super) fn additions(&self) -> &'static [Addition] {
        match self {
            Self::AddPattern(_, additions) => additions,
            Self::RefuseFields(..) => &[Addition::VariantFields],
            _ => &[],
        }
    }

    /// The fields that the change is about. There are none if it is about the node itself.
    pub(super) fn fields(&self) -> &[String] {
        match self {
            Self::Require(name, _)
            | Self::MakeOptional(name, _)
            | Self::AllowField(name, _)
            | Self::RemoveVariant(name)
            | Self::AliasField { field: name, .. } => std::slice::from_ref(name),
            Self::RefuseFields(names, _) => names,
            _ => &[],
        }
    }

    /// The enum's value that the change is about.
    pub(super) fn value(&self) -> Option<&Value> {
        match self {
            Self::RemoveValue(value) | Self::AliasValue { value, .. } => Some(value),
            _ => None,
        }
    }

    /// The one branch that changes, if the others stay as they are.
    pub(super) fn branch(&self) -> Option<&Path> {
        match self {
            Self::Require(_, branch) | Self::MakeOptional(_, branch) => branch.as_ref(),
            Self::RefuseFields(_, branch) | Self::AllowField(_, branch) => Some(branch),
            _ => None,
        }
    }

    pub(super) fn removes_branches(&self) -> bool {
        matches!(self, Self::RemoveValue(_) | Self::RemoveVariant(_))
    }

    /// Whether probing the changed schema could find something new.
    pub(super) fn may_uncover_more(&self) -> bool {
        !matches!(self, Self::MarkEmpty | Self::RefuseFields(..))
    }

    /// `object` with the field or the value at `at` under each alias that this change declares.
    pub(super) fn with_aliases(&self, object: &Value, at: &Path) -> Vec<Value> {
        let mut owner = at.clone();
        owner.pop();
        let respelt = |to: &Path, value: &Value| {
            let mut object = object.clone();
            replace(&mut object, at, None);
            replace(&mut object, to, Some(value.clone()));
            object
        };
        match (self, value_at(object, at)) {
            (Self::AliasValue { value, alias }, Some(found)) if found == value => {
                vec![respelt(at, alias)]
            }
            (Self::AliasField { aliases, .. }, Some(found)) => (aliases.iter())
                .map(|alias| respelt(&owner.with(Step::Field(alias.clone())), found))
                .collect(),
            _ => Vec::new(),
        }
    }

    /// Whether the schema then refuses or drops something that it kept before.
    pub(super) fn narrows(&self) -> bool {
        match self {
            Self::Require(..)
            | Self::RefuseNull
            | Self::RemoveValue(_)
            | Self::RemoveVariant(_)
            | Self::NameKeys(_)
            | Self::AddPattern(..)
            | Self::RefuseFields(..)
            | Self::EmbedResource => true,
            Self::MakeOptional(..)
            | Self::AllowField(..)
            | Self::AllowNull
            | Self::AliasValue { .. }
            | Self::AliasField { .. }
            | Self::MarkEmpty => false,
        }
    }
}
