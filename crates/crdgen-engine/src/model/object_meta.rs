//! The fields of `metadata`, which has the same shape in every Kubernetes object.

use super::Type;

#[derive(Clone, Copy)]
pub(crate) enum MetaType {
    /// A string that is left out when empty.
    OptionalString,
    /// A string that is always there.
    String,
    Integer,
    Boolean,
    Time,
    Any,
    List(&'static MetaType),
    /// A map from names to strings.
    Map,
    Struct(&'static [(&'static str, MetaType)]),
}

const OWNER_REFERENCE: &[(&str, MetaType)] = &[
    ("apiVersion", MetaType::String),
    ("blockOwnerDeletion", MetaType::Boolean),
    ("controller", MetaType::Boolean),
    ("kind", MetaType::String),
    ("name", MetaType::String),
    ("uid", MetaType::String),
];

const MANAGED_FIELDS: &[(&str, MetaType)] = &[
    ("apiVersion", MetaType::OptionalString),
    ("fieldsType", MetaType::OptionalString),
    ("fieldsV1", MetaType::Any),
    ("manager", MetaType::OptionalString),
    ("operation", MetaType::OptionalString),
    ("subresource", MetaType::OptionalString),
    ("time", MetaType::Time),
];

pub(crate) const OBJECT_META: &[(&str, MetaType)] = &[
    ("annotations", MetaType::Map),
    ("creationTimestamp", MetaType::Time),
    ("deletionGracePeriodSeconds", MetaType::Integer),
    ("deletionTimestamp", MetaType::Time),
    ("finalizers", MetaType::List(&MetaType::String)),
    ("generateName", MetaType::OptionalString),
    ("generation", MetaType::Integer),
    ("labels", MetaType::Map),
    (
        "managedFields",
        MetaType::List(&MetaType::Struct(MANAGED_FIELDS)),
    ),
    ("name", MetaType::OptionalString),
    ("namespace", MetaType::OptionalString),
    (
        "ownerReferences",
        MetaType::List(&MetaType::Struct(OWNER_REFERENCE)),
    ),
    ("resourceVersion", MetaType::OptionalString),
    ("selfLink", MetaType::OptionalString),
    ("uid", MetaType::OptionalString),
];

pub(crate) fn object_meta_fields<'a>() -> impl Iterator<Item = &'a str> {
    OBJECT_META.iter().map(|&(name, _)| name)
}

impl MetaType {
    pub(crate) fn json_type(self) -> Type {
        match self {
            Self::OptionalString | Self::String | Self::Time => Type::String,
            Self::Integer => Type::Integer,
            Self::Boolean => Type::Boolean,
            Self::List(_) => Type::Array,
            Self::Map | Self::Struct(_) | Self::Any => Type::Object,
        }
    }
}

/// The fields that every resource has, whatever its schema says.
pub(crate) const RESOURCE_FIELDS: [&str; 3] = ["apiVersion", "kind", "metadata"];
