//! The schema tree: every keyword that a CRD may hold, and nothing else.

use std::collections::{BTreeMap, HashSet};
use std::ops::Not;
use std::sync::{LazyLock, OnceLock};

use serde::{Serialize, Serializer};
use serde_json::{Map, Value};

use super::{Derived, Junctor, Origin, is_whole, keywords, number, sorted};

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

/// One node of a finished schema.
pub type Schema = SchemaOf<()>;

/// One node of a schema. Fields stand in the order in which they are written. Whoever builds a
/// schema can keep notes of type `N` on each node meanwhile.
#[allow(missing_docs, reason = "the fields are Kubernetes' own keywords")]
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase", bound = "")]
pub struct SchemaOf<N> {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub additional_properties: Option<Additional<N>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub all_of: Vec<SchemaOf<N>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub any_of: Vec<SchemaOf<N>>,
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
    pub items: Option<Box<SchemaOf<N>>>,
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
    pub not: Option<Box<SchemaOf<N>>>,
    #[serde(skip_serializing_if = "Not::not")]
    pub nullable: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub one_of: Vec<SchemaOf<N>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pattern: Option<String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub properties: BTreeMap<String, SchemaOf<N>>,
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
    /// See [`SchemaOf::index`].
    #[serde(skip)]
    pub tables: Derived<Box<Tables>>,
    #[serde(skip)]
    pub notes: N,
}

/// The value of `additionalProperties`.
#[allow(missing_docs, reason = "the cases are Kubernetes' own forms")]
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged, bound = "")]
pub enum Additional<N = ()> {
    Allowed(bool),
    Schema(Box<SchemaOf<N>>),
}

/// A link to more documentation.
#[allow(missing_docs, reason = "the fields are Kubernetes' own keywords")]
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct ExternalDocs {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
}

/// A CEL rule.
#[allow(missing_docs, reason = "the fields are Kubernetes' own keywords")]
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Rule {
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

impl<N: Default> SchemaOf<N> {
    /// Makes a schema with only a `type`.
    pub fn of(ty: Type) -> Self {
        Self {
            ty: Some(ty),
            ..Self::default()
        }
    }

    /// Whether the schema has this `type`.
    pub fn is(&self, ty: Type) -> bool {
        self.ty == Some(ty)
    }

    /// Whether `required` lists the field.
    pub fn requires(&self, name: &str) -> bool {
        self.required.iter().any(|required| required == name)
    }

    /// The schema of a map's values.
    pub fn values(&self) -> Option<&Self> {
        match &self.additional_properties {
            Some(Additional::Schema(values)) => Some(values),
            _ => None,
        }
    }

    /// The schema of a map's values, for editing.
    pub fn values_mut(&mut self) -> Option<&mut Self> {
        match &mut self.additional_properties {
            Some(Additional::Schema(values)) => Some(values),
            _ => None,
        }
    }

    /// The schema of an object's member, whether it is a property or a map's value.
    pub fn member(&self, name: &str) -> Option<&Self> {
        self.properties.get(name).or_else(|| self.values())
    }

    pub(crate) fn branches(&self, junctor: Junctor) -> &[Self] {
        match junctor {
            Junctor::AllOf => &self.all_of,
            Junctor::AnyOf => &self.any_of,
            Junctor::OneOf => &self.one_of,
        }
    }

    /// The branches of every junctor, `not` included.
    pub(crate) fn all_branches(&self) -> impl Iterator<Item = &Self> {
        let lists = [&self.all_of, &self.any_of, &self.one_of];
        lists.into_iter().flatten().chain(self.not.as_deref())
    }

    /// The allowed values. A nullable enum holds them as `anyOf: [{enum}]`, because the server
    /// refuses null beside a plain `enum`.
    pub fn allowed_values(&self) -> &[Value] {
        match self.any_of.as_slice() {
            [only] if self.enum_values.is_empty() => &only.enum_values,
            _ => &self.enum_values,
        }
    }

    /// The same tree with blank notes, of any type.
    pub fn without_notes<M: Default>(self) -> SchemaOf<M> {
        let boxed = |child: Box<Self>| Box::new(child.without_notes());
        let each = |branches: Vec<Self>| branches.into_iter().map(Self::without_notes).collect();
        SchemaOf {
            additional_properties: self
                .additional_properties
                .map(|additional| match additional {
                    Additional::Allowed(allowed) => Additional::Allowed(allowed),
                    Additional::Schema(values) => Additional::Schema(boxed(values)),
                }),
            all_of: each(self.all_of),
            any_of: each(self.any_of),
            default: self.default,
            description: self.description,
            enum_values: self.enum_values,
            example: self.example,
            exclusive_maximum: self.exclusive_maximum,
            exclusive_minimum: self.exclusive_minimum,
            external_docs: self.external_docs,
            format: self.format,
            items: self.items.map(boxed),
            max_items: self.max_items,
            max_length: self.max_length,
            max_properties: self.max_properties,
            maximum: self.maximum,
            min_items: self.min_items,
            min_length: self.min_length,
            min_properties: self.min_properties,
            minimum: self.minimum,
            multiple_of: self.multiple_of,
            not: self.not.map(boxed),
            nullable: self.nullable,
            one_of: each(self.one_of),
            pattern: self.pattern,
            properties: self
                .properties
                .into_iter()
                .map(|(name, field)| (name, field.without_notes()))
                .collect(),
            required: self.required,
            title: self.title,
            ty: self.ty,
            embedded_resource: self.embedded_resource,
            int_or_string: self.int_or_string,
            list_map_keys: self.list_map_keys,
            list_type: self.list_type,
            map_type: self.map_type,
            preserve_unknown_fields: self.preserve_unknown_fields,
            rules: self.rules,
            origin: self.origin,
            tables: self.tables,
            notes: M::default(),
        }
    }
}

impl Schema {
    /// The node as JSON, without the schemas of its fields, items and values.
    pub fn own_keywords(&self) -> Map<String, Value> {
        let is_keyword = |others: &&Additional| matches!(others, Additional::Allowed(_));
        let own = Self {
            additional_properties: self
                .additional_properties
                .as_ref()
                .filter(is_keyword)
                .cloned(),
            all_of: self.all_of.clone(),
            any_of: self.any_of.clone(),
            default: self.default.clone(),
            description: self.description.clone(),
            enum_values: self.enum_values.clone(),
            example: self.example.clone(),
            external_docs: self.external_docs.clone(),
            format: self.format.clone(),
            items: None,
            not: self.not.clone(),
            one_of: self.one_of.clone(),
            pattern: self.pattern.clone(),
            properties: BTreeMap::new(),
            required: self.required.clone(),
            title: self.title.clone(),
            list_map_keys: self.list_map_keys.clone(),
            rules: self.rules.clone(),
            origin: Origin::default(),
            tables: Derived::default(),
            ..*self
        };
        match serde_json::to_value(own).map(sorted) {
            Ok(Value::Object(keywords)) => keywords,
            _ => Map::new(),
        }
    }
}

impl Type {
    /// The value of this type that holds nothing, such as `""` or `[]`.
    pub fn empty_value(self) -> Value {
        match self {
            Self::Object => Value::Object(Map::new()),
            Self::Array => Value::Array(Vec::new()),
            Self::String => "".into(),
            Self::Integer | Self::Number => 0.into(),
            Self::Boolean => false.into(),
        }
    }

    /// Whether the server takes `value` to be of this type.
    pub fn matches(self, value: &Value) -> bool {
        match self {
            Self::Object => value.is_object(),
            Self::Array => value.is_array(),
            Self::String => value.is_string(),
            Self::Integer => value.is_i64() || value.as_f64().is_some_and(is_whole),
            Self::Number => value.is_number(),
            Self::Boolean => value.is_boolean(),
        }
    }

    /// Names the type for a message, as in `a list`.
    pub fn with_article(self) -> &'static str {
        match self {
            Self::Object => "an object",
            Self::Array => "a list",
            Self::String => "a string",
            Self::Integer => "an integer",
            Self::Number => "a number",
            Self::Boolean => "a boolean",
        }
    }
}

fn bound<S: Serializer>(value: &Option<f64>, serializer: S) -> Result<S::Ok, S::Error> {
    value.map(number).serialize(serializer)
}

/// The lookup tables that [`SchemaOf::index`] builds for a node.
#[derive(Debug, Default)]
pub struct Tables {
    pub(super) defaulted: Vec<String>,
    pub(super) filled_values: usize,
    pub(super) has_rules_below: OnceLock<bool>,
    pub(super) required: HashSet<String>,
    pub(super) cases: HashSet<Value>,
}

/// The schema that accepts and keeps any value.
pub(crate) fn anything() -> &'static Schema {
    static ANYTHING: LazyLock<Schema> = LazyLock::new(|| Schema {
        preserve_unknown_fields: true,
        ..Schema::default()
    });
    &ANYTHING
}
