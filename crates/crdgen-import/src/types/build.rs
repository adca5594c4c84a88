//! Chooses the Rust type of each node, and finds what is left for markers to say.

use std::collections::BTreeMap;

use crdgen_core::__private::{
    Form, Kind, OF_THE_USE, QUANTITY, Shape, Shapes, has_name, string_values,
};
use crdgen_engine::model::{Schema, Type};
use serde_json::{Value, json};

use super::integers::integer_type;
use super::markers::{KEEPS_UNKNOWN, Keywords, MAP_TYPE, Position, RULES, markers};
use super::{Definition, Marker, Ty, TypeId};
use crate::kubernetes::Embedding;
use crate::syntax::literal;

/// The types of kinds that may share them.
pub(crate) struct Types<'c> {
    pub shapes: Shapes,
    pub(super) form: Form,
    /// The keywords of the use that every use of a shape has, so that they stand on its type.
    pub(super) common: BTreeMap<Shape, Keywords>,
    pub(super) definitions: BTreeMap<TypeId, Definition<'c>>,
}

/// A node's type, and what the type leaves unsaid.
pub(super) struct Typed {
    pub ty: Ty,
    /// Keywords to add to the node, or with null, to remove from it.
    pub wanted: Keywords,
    /// For the nodes inside it.
    pub inner: Vec<Marker>,
}

impl<'c> Types<'c> {
    pub(crate) fn new(kinds: &[Kind<'c>], form: Form) -> Self {
        let shapes = Shapes::of(kinds);
        let mut common = BTreeMap::<_, Keywords>::new();
        for kind in kinds {
            kind.schema.walk(|node| {
                let Some(shape) = shapes.get(node.schema).filter(|_| has_name(node.schema)) else {
                    return;
                };
                let is_spec_or_status = ["spec", "status"].iter().any(|name| {
                    kind.schema
                        .properties
                        .get(*name)
                        .is_some_and(|part| std::ptr::eq(part, node.schema))
                });
                let mut own = node.schema.own_keywords();
                own.retain(|keyword, _| match is_spec_or_status {
                    true => keyword != "description" && OF_THE_USE.contains(&keyword.as_str()),
                    false => keyword == RULES || keyword == MAP_TYPE,
                });
                let common = common.entry(shape).or_insert_with(|| own.clone());
                common.retain(|keyword, value| own.get(keyword) == Some(value));
            });
        }
        Self {
            shapes,
            form,
            common,
            definitions: BTreeMap::new(),
        }
    }

    pub(crate) fn get(&self, id: TypeId) -> &Definition<'c> {
        &self.definitions[&id]
    }

    pub(super) fn has_default(&self, ty: &Ty) -> bool {
        match ty {
            Ty::Time | Ty::IntOrString => false,
            Ty::Defined(id) => self.get(*id).has_default,
            Ty::Kubernetes(embedding) => embedding.has_default(),
            _ => true,
        }
    }

    /// `field` holds the node, and `keys` are those of the list whose item it is.
    pub(super) fn typed(&mut self, schema: &'c Schema, field: &str, keys: &[String]) -> Typed {
        let mut wanted = schema.own_keywords();
        wanted.remove("description");
        let mut inner = Vec::new();
        let ty = match schema.ty {
            _ if is_opaque(schema) => return self.opaque(schema),
            _ if has_name(schema) => {
                wanted.retain(|keyword, _| OF_THE_USE.contains(&keyword.as_str()));
                self.named(schema, field, keys, &mut wanted, &mut inner)
            }
            Some(Type::Array) => self.list(schema, field, &mut wanted, &mut inner),
            Some(Type::Object) => match schema.values() {
                Some(values) => {
                    let values = self.held(values, field, &[], "Values(", &mut inner);
                    // A bare map of `Value`s becomes an object that keeps unknown fields.
                    if matches!(values, Ty::Value) && self.form == Form::Exact {
                        inner.insert(0, Marker::named("PreserveUnknownFields").inside("Values("));
                    }
                    Ty::Map(values.into())
                }
                None => {
                    self.implied(&mut wanted, KEEPS_UNKNOWN, json!(true));
                    Ty::Map(Ty::Value.into())
                }
            },
            _ => self.scalar(schema, &mut wanted),
        };
        wanted.remove("type");
        Typed { ty, wanted, inner }
    }

    fn scalar(&self, schema: &Schema, wanted: &mut Keywords) -> Ty {
        let format = schema.format.as_deref();
        let mut implied = |keyword, value: Value| self.implied(wanted, keyword, value);
        match schema.ty {
            Some(Type::Boolean) => Ty::Bool,
            Some(Type::String) if format == Some("date-time") => {
                implied("format", json!("date-time"));
                Ty::Time
            }
            Some(Type::String) => Ty::String,
            Some(Type::Number) => {
                implied("format", json!("double"));
                Ty::Float
            }
            Some(Type::Integer) => {
                let integer = integer_type(schema);
                implied("format", json!(integer.format));
                Ty::Integer(integer)
            }
            _ if schema.int_or_string => {
                implied("x-kubernetes-int-or-string", json!(true));
                implied("anyOf", json!([{"type": "integer"}, {"type": "string"}]));
                if schema.pattern.as_deref() != Some(QUANTITY) {
                    return Ty::IntOrString;
                }
                implied("pattern", json!(QUANTITY));
                Ty::Quantity
            }
            _ => {
                implied(KEEPS_UNKNOWN, json!(true));
                implied("nullable", json!(true));
                Ty::Value
            }
        }
    }

    /// Notes that the type gives this keyword by itself.
    pub(super) fn implied(&self, wanted: &mut Keywords, keyword: &str, value: Value) {
        if wanted.get(keyword) == Some(&value) {
            wanted.remove(keyword);
        } else if self.form == Form::Exact || keyword == KEEPS_UNKNOWN {
            wanted.entry(keyword).or_insert(Value::Null);
        }
    }

    /// A `Value`, under the node's whole schema.
    pub(super) fn opaque(&self, schema: &Schema) -> Typed {
        let mut wanted = match serde_json::to_value(schema) {
            Ok(Value::Object(keywords)) => keywords,
            _ => Keywords::new(),
        };
        wanted.remove("description");
        for keyword in [KEEPS_UNKNOWN, "nullable"] {
            wanted.entry(keyword).or_insert(Value::Null);
        }
        let default = wanted.remove_entry("default");
        let whole = Marker::named(&format!("Keywords({})", literal::json(&wanted.into())));
        Typed {
            ty: Ty::Value,
            wanted: default.into_iter().collect(),
            inner: vec![whole],
        }
    }

    fn list(
        &mut self,
        schema: &'c Schema,
        field: &str,
        wanted: &mut Keywords,
        inner: &mut Vec<Marker>,
    ) -> Ty {
        let items = match schema.items.as_deref() {
            Some(items) => self.held(items, field, &schema.list_map_keys, "Items(", inner),
            None => Ty::Value,
        };
        if matches!(&items, Ty::Kubernetes(embedding) if embedding.is_condition())
            && schema.list_type.is_none()
        {
            // crdgen would key the list by `type`.
            wanted.insert("x-kubernetes-list-type".to_owned(), Value::Null);
            wanted.insert("x-kubernetes-list-map-keys".to_owned(), Value::Null);
        }
        Ty::List(items.into())
    }

    /// The type of a list's items or a map's values, whose markers go inside `open`.
    fn held(
        &mut self,
        schema: &'c Schema,
        field: &str,
        keys: &[String],
        open: &str,
        outer: &mut Vec<Marker>,
    ) -> Ty {
        let Typed {
            mut ty,
            mut wanted,
            inner,
        } = self.typed(schema, field, keys);
        if schema.nullable && !matches!(ty, Ty::Value) {
            wanted.remove("nullable");
            ty = Ty::Option(ty.into());
        }
        self.keep_enum_beside_null(schema, &mut wanted);
        let all = markers(schema, wanted, Position::Elsewhere)
            .into_iter()
            .chain(inner);
        outer.extend(all.map(|marker| marker.inside(open)));
        ty
    }

    /// crdgen moves a nullable node's values into `anyOf`, where they let null pass.
    pub(super) fn keep_enum_beside_null(&self, schema: &Schema, wanted: &mut Keywords) {
        if schema.nullable
            && self.form == Form::Exact
            && !schema.enum_values.is_empty()
            && !string_values(schema).is_empty()
        {
            wanted.insert("enum".to_owned(), json!(schema.enum_values));
            wanted.insert(
                "anyOf".to_owned(),
                Some(json!(schema.any_of))
                    .filter(|_| !schema.any_of.is_empty())
                    .into(),
            );
        }
    }

    fn named(
        &mut self,
        schema: &'c Schema,
        field: &str,
        keys: &[String],
        wanted: &mut Keywords,
        inner: &mut Vec<Marker>,
    ) -> Ty {
        // crdgen knows the default of `protocol`. Any other key must be required.
        let has_keys = |embedding: &Embedding| {
            keys.iter()
                .all(|key| key == "protocol" || embedding.schema.index().requires(key))
        };
        match Embedding::find(schema, field, self.form == Form::Exact).filter(has_keys) {
            Some(embedding) => {
                if let Some(map_type) = embedding.schema.map_type {
                    self.implied(wanted, MAP_TYPE, json!(map_type));
                }
                if embedding.lacks_list_types {
                    inner.push(Marker::named(
                        "Without(&[marker::Addition::KubernetesListTypes])",
                    ));
                }
                Ty::Kubernetes(embedding)
            }
            None => match self.define(schema) {
                Some(shape) => {
                    wanted.retain(|keyword, _| !self.common[&shape].contains_key(keyword));
                    Ty::Defined(TypeId::Shape(shape))
                }
                None => Ty::Value,
            },
        }
    }
}

/// Whether no Rust type has the node's structure and keeps all that the server does.
pub(crate) fn is_opaque(schema: &Schema) -> bool {
    let has_members = !schema.properties.is_empty() || schema.additional_properties.is_some();
    match schema.ty {
        None => has_members || schema.items.is_some(),
        Some(_) if schema.int_or_string => true,
        Some(Type::Object) => {
            schema.items.is_some()
                || schema.values().is_some()
                    && (schema.preserve_unknown_fields || schema.embedded_resource)
        }
        Some(Type::Array) => has_members || schema.preserve_unknown_fields,
        Some(_) => has_members || schema.items.is_some(),
    }
}
