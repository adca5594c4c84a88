//! The schema tree: every keyword that a CRD may hold, and nothing else.

use std::collections::BTreeMap;
use std::ops::Not;

use serde::{Serialize, Serializer};
use serde_json::Value;

use super::{Derived, Junctor, Origin, keywords, number};

keywords! {
    /// A JSON type.
    Type {
        Object = "object",
        Array = "array",
        String = "string",
        Integer = "integer",
        Number = "number",
        Boolean = "boolean",
    }
}

keywords! {
    /// How server-side apply merges a list.
    ListType { Atomic = "atomic", Set = "set", Map = "map" }
}

keywords! {
    /// How server-side apply merges an object.
    MapType { Atomic = "atomic", Granular = "granular" }
}

keywords! {
    /// The machine-readable cause that a failed rule reports.
    Reason {
        Invalid = "FieldValueInvalid",
        Forbidden = "FieldValueForbidden",
        Required = "FieldValueRequired",
        Duplicate = "FieldValueDuplicate",
    }
}

/// One node of a schema. Fields stand in the order in which they are written.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Schema {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub additional_properties: Option<Additional>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub all_of: Vec<Schema>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub any_of: Vec<Schema>,
    /// Never `Some(Value::Null)`: the server reads `default: null` as no default.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub default: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    #[serde(rename = "enum", skip_serializing_if = "Vec::is_empty")]
    pub enum_values: Vec<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub example: Option<Value>,
    #[serde(skip_serializing_if = "Not::not")]
    pub exclusive_maximum: bool,
    #[serde(skip_serializing_if = "Not::not")]
    pub exclusive_minimum: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub external_docs: Option<Box<ExternalDocs>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub format: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub items: Option<Box<Schema>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_items: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_length: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_properties: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "bound")]
    pub maximum: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_items: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_length: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_properties: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "bound")]
    pub minimum: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "bound")]
    pub multiple_of: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub not: Option<Box<Schema>>,
    #[serde(skip_serializing_if = "Not::not")]
    pub nullable: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub one_of: Vec<Schema>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pattern: Option<String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub properties: BTreeMap<String, Schema>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub required: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub ty: Option<Type>,
    #[serde(
        rename = "x-kubernetes-embedded-resource",
        skip_serializing_if = "Not::not"
    )]
    pub embedded_resource: bool,
    #[serde(
        rename = "x-kubernetes-int-or-string",
        skip_serializing_if = "Not::not"
    )]
    pub int_or_string: bool,
    #[serde(
        rename = "x-kubernetes-list-map-keys",
        skip_serializing_if = "Vec::is_empty"
    )]
    pub list_map_keys: Vec<String>,
    #[serde(
        rename = "x-kubernetes-list-type",
        skip_serializing_if = "Option::is_none"
    )]
    pub list_type: Option<ListType>,
    #[serde(
        rename = "x-kubernetes-map-type",
        skip_serializing_if = "Option::is_none"
    )]
    pub map_type: Option<MapType>,
    #[serde(
        rename = "x-kubernetes-preserve-unknown-fields",
        skip_serializing_if = "Not::not"
    )]
    pub preserve_unknown_fields: bool,
    #[serde(
        rename = "x-kubernetes-validations",
        skip_serializing_if = "Vec::is_empty"
    )]
    pub rules: Vec<Rule>,
    #[serde(skip)]
    pub origin: Origin,
    /// See [`Schema::defaulted_fields`].
    #[serde(skip)]
    pub defaulted: Derived<Box<[String]>>,
}

/// `additionalProperties`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub(crate) enum Additional {
    Allowed(bool),
    Schema(Box<Schema>),
}

/// A link to more documentation.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub(crate) struct ExternalDocs {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
}

/// A CEL rule.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Rule {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub field_path: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message_expression: Option<String>,
    /// The server tells `false` from absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub optional_old_self: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<Reason>,
    pub rule: String,
}

impl Schema {
    pub(crate) fn of(ty: Type) -> Self {
        Self {
            ty: Some(ty),
            ..Self::default()
        }
    }

    pub(crate) fn is(&self, ty: Type) -> bool {
        self.ty == Some(ty)
    }

    pub(crate) fn requires(&self, name: &str) -> bool {
        self.required.iter().any(|required| required == name)
    }

    /// The fields that have a default. They are found once, so that an object of a wide schema
    /// costs only its own size; the schema must not change afterwards.
    pub(crate) fn defaulted_fields(&self) -> impl Iterator<Item = (&String, &Schema)> {
        let names = self.defaulted.get(|| {
            let fields = self
                .properties
                .iter()
                .filter(|(_, field)| field.default.is_some());
            fields.map(|(name, _)| name.clone()).collect()
        });
        names
            .iter()
            .filter_map(|name| self.properties.get_key_value(name))
    }

    /// The schema of a map's values.
    pub(crate) fn values(&self) -> Option<&Schema> {
        match &self.additional_properties {
            Some(Additional::Schema(values)) => Some(values),
            _ => None,
        }
    }

    pub(crate) fn values_mut(&mut self) -> Option<&mut Schema> {
        match &mut self.additional_properties {
            Some(Additional::Schema(values)) => Some(values),
            _ => None,
        }
    }

    /// The schema of an object's member, whether it is a property or a map's value.
    pub(crate) fn member(&self, name: &str) -> Option<&Schema> {
        self.properties.get(name).or_else(|| self.values())
    }

    pub(crate) fn branches(&self, junctor: Junctor) -> &[Schema] {
        match junctor {
            Junctor::AllOf => &self.all_of,
            Junctor::AnyOf => &self.any_of,
            Junctor::OneOf => &self.one_of,
        }
    }

    /// The allowed values. A nullable enum holds them as `anyOf: [{enum}]`, because the server
    /// refuses null beside a plain `enum`.
    pub(crate) fn allowed_values(&self) -> &[Value] {
        match self.any_of.as_slice() {
            [only] if self.enum_values.is_empty() => &only.enum_values,
            _ => &self.enum_values,
        }
    }
}

fn bound<S: Serializer>(value: &Option<f64>, serializer: S) -> Result<S::Ok, S::Error> {
    value.map(number).serialize(serializer)
}
