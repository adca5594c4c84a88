//! Chooses the Rust type of each node, and finds what is left for markers to say.

use std::collections::BTreeMap;

use crdgen_core::__private::{
    Form, Kind, OF_THE_USE, QUANTITY, Shape, Shapes, has_name, string_values,
};
use crdgen_engine::model::{Additional, Schema, Type};
use serde_json::{Value, json};

use super::markers::{KEEPS_UNKNOWN, Keywords, MAP_TYPE, Position, RULES, markers};
use super::{Body, Definition, Field, Integer, Marker, Presence, Ty, TypeId};
use crate::kubernetes::Embedding;
use crate::syntax::{identifier, literal};

const fn integer(name: &'static str, least: i64, most: i64, format: &'static str) -> Integer {
    Integer {
        name,
        least,
        most,
        format,
    }
}

const I64: Integer = integer("i64", i64::MIN, i64::MAX, "int64");
const I32: Integer = integer("i32", i32::MIN as i64, i32::MAX as i64, "int32");

/// The types of kinds that may share them.
pub(crate) struct Types<'c> {
    pub shapes: Shapes,
    pub(super) form: Form,
    /// The keywords of the use that every use of a shape has, so that they stand on its type.
    common: BTreeMap<Shape, Keywords>,
    definitions: BTreeMap<TypeId, Definition<'c>>,
}

/// A node's type, and what the type leaves unsaid.
struct Typed {
    ty: Ty,
    /// Keywords to add to the node, or with null, to remove from it.
    wanted: Keywords,
    /// For the nodes inside it.
    inner: Vec<Marker>,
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
    fn typed(&mut self, schema: &'c Schema, field: &str, keys: &[String]) -> Typed {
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
    fn implied(&self, wanted: &mut Keywords, keyword: &str, value: Value) {
        if wanted.get(keyword) == Some(&value) {
            wanted.remove(keyword);
        } else if self.form == Form::Exact || keyword == KEEPS_UNKNOWN {
            wanted.entry(keyword).or_insert(Value::Null);
        }
    }

    /// A `Value`, under the node's whole schema.
    fn opaque(&self, schema: &Schema) -> Typed {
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
    fn keep_enum_beside_null(&self, schema: &Schema, wanted: &mut Keywords) {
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
                .all(|key| key == "protocol" || embedding.schema.requires(key))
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

    /// Defines the struct or enum of a node below a root, unless one of its shape has been.
    pub(super) fn define(&mut self, schema: &'c Schema) -> Option<Shape> {
        let shape = self.shapes.get(schema)?;
        if !self.definitions.contains_key(&TypeId::Shape(shape)) {
            let mut wanted = schema.own_keywords();
            wanted
                .retain(|keyword, _| keyword != "type" && !OF_THE_USE.contains(&keyword.as_str()));
            wanted.extend(self.common[&shape].clone());
            let definition = match string_values(schema).as_slice() {
                [] => self.object(schema, Some(shape), wanted),
                values => self.values(schema, values, wanted),
            };
            self.definitions.insert(TypeId::Shape(shape), definition);
        }
        Some(shape)
    }

    fn values(
        &self,
        schema: &'c Schema,
        values: &[&'c str],
        mut wanted: Keywords,
    ) -> Definition<'c> {
        let is_plain = |branch: &Schema| {
            branch.own_keywords().len() == 1
                && branch.enum_values == json!(values).as_array().cloned().unwrap_or_default()
        };
        if schema.enum_values.is_empty() && schema.any_of.iter().all(is_plain) {
            wanted.remove("anyOf");
        } else if self.form != Form::Exact
            || schema.nullable
            || wanted.get("enum") == Some(&json!(values))
        {
            wanted.remove("enum");
        }
        Definition {
            schema,
            markers: markers(schema, wanted, Position::Elsewhere),
            body: Body::Values(
                identifier::variant_names(values)
                    .into_iter()
                    .zip(values.iter().copied())
                    .collect(),
            ),
            has_default: false,
        }
    }

    /// A root has no `shape`.
    pub(super) fn object(
        &mut self,
        schema: &'c Schema,
        shape: Option<Shape>,
        mut wanted: Keywords,
    ) -> Definition<'c> {
        let is_root_meta =
            |name: &str| shape.is_none() && super::root::COMMON_FIELDS.contains(&name);
        let mut names = Vec::from_iter(
            schema
                .properties
                .keys()
                .map(String::as_str)
                .filter(|name| !is_root_meta(name)),
        );
        if schema
            .required
            .iter()
            .all(|name| names.contains(&name.as_str()))
        {
            wanted.remove("required");
        }
        let union = shape.and_then(|shape| Some((shape, self.union(schema)?)));
        let mut flattened = None;
        if let Some((shape, mut union)) = union {
            wanted.remove("oneOf");
            names.retain(|name| {
                !union
                    .body
                    .fields()
                    .iter()
                    .any(|variant| variant.name == *name)
            });
            if names.is_empty() {
                union
                    .markers
                    .extend(markers(schema, wanted, Position::Elsewhere));
                return union;
            }
            let on_variants = std::mem::take(&mut union.markers);
            self.definitions.insert(TypeId::Choice(shape), union);
            flattened = Some((TypeId::Choice(shape), on_variants));
        }
        let is_open = schema.preserve_unknown_fields
            || schema.embedded_resource
            || schema.additional_properties.is_some()
                && schema.additional_properties != Some(Additional::Allowed(false));
        let taken: &[_] = if shape.is_none() {
            &["api_version", "kind", "metadata"]
        } else {
            &[]
        };
        let identifiers =
            identifier::snake_names(&[&names[..], &["choice", "other_fields"]].concat(), taken);
        let mut fields = Vec::from_iter(
            names
                .iter()
                .zip(&identifiers)
                .map(|(name, identifier)| self.field(schema, name, identifier.clone())),
        );
        let extra = |nth: usize, description, ty, presence| Field {
            identifier: identifiers[names.len() + nth].clone(),
            name: "",
            description: Some(description),
            ty,
            presence,
            markers: Vec::new(),
        };
        if is_open {
            if wanted.remove(KEEPS_UNKNOWN).is_none() {
                wanted.insert(KEEPS_UNKNOWN.to_owned(), Value::Null);
            }
            fields.push(extra(
                1,
                "The fields that the schema does not name.",
                Ty::Map(Ty::Value.into()),
                Presence::Others,
            ));
        }
        let mut markers = markers(schema, wanted, Position::Elsewhere);
        if let Some((id, on_variants)) = flattened {
            fields.push(extra(
                0,
                "The one of its other fields that is set.",
                Ty::Defined(id),
                Presence::Flattened,
            ));
            markers.extend(on_variants);
        }
        let has_default = fields.iter().all(|field| {
            matches!(field.presence, Presence::Default(_)) || self.has_default(&field.ty)
        });
        Definition {
            schema,
            markers,
            body: Body::Struct(fields),
            has_default,
        }
    }

    /// The enum for a `oneOf` that asks for one of some fields, and says nothing else. A client
    /// keeps the fields, since a newer server may have another.
    fn union(&mut self, schema: &'c Schema) -> Option<Definition<'c>> {
        let is_open = schema.preserve_unknown_fields
            || schema.embedded_resource
            || schema.additional_properties.is_some();
        if self.form == Form::Client || schema.one_of.len() < 2 || is_open {
            return None;
        }
        let mut names = Vec::new();
        for branch in &schema.one_of {
            let [name] = branch.required.as_slice() else {
                return None;
            };
            let field = schema.properties.get(name)?;
            let only_requires = *branch
                == Schema {
                    required: vec![name.clone()],
                    ..Schema::default()
                };
            if !only_requires
                || field.nullable
                || field.default.is_some()
                || schema.requires(name)
                || names.contains(&name.as_str())
            {
                return None;
            }
            names.push(name.as_str());
        }
        let (mut variants, mut on_variants) = (Vec::new(), Vec::new());
        for (name, identifier) in names.iter().copied().zip(identifier::variant_names(&names)) {
            let field = &schema.properties[name];
            let Typed { ty, wanted, inner } = self.typed(field, name, &[]);
            // `At` comes too late to leave an addition out.
            if matches!(ty.innermost(), Ty::Kubernetes(embedding) if embedding.lacks_list_types) {
                return None;
            }
            let all = markers(field, wanted, Position::Elsewhere)
                .into_iter()
                .chain(inner);
            on_variants.extend(all.map(|marker| super::root::at(name, marker)));
            variants.push(Field {
                identifier,
                name,
                description: field.description.as_deref(),
                ty,
                presence: Presence::Required,
                markers: Vec::new(),
            });
        }
        Some(Definition {
            schema,
            markers: on_variants,
            body: Body::Union(variants),
            has_default: false,
        })
    }

    fn field(&mut self, owner: &'c Schema, name: &'c str, identifier: String) -> Field<'c> {
        let schema = &owner.properties[name];
        // The server keeps all of an embedded object's metadata, whatever the schema names.
        let Typed {
            mut ty,
            mut wanted,
            inner,
        } = match owner.embedded_resource && name == "metadata" {
            true => self.opaque(schema),
            false => self.typed(schema, name, &[]),
        };
        let is_plain = matches!(ty, Ty::String | Ty::Integer(_) | Ty::Float | Ty::List(_));
        let optional = Ty::Option(ty.clone().into());
        let is_null_apart = schema.nullable && !matches!(ty, Ty::Value);
        let mut is_filled = false;
        let default = wanted.get("default").and_then(|value| {
            self.literal(
                if is_null_apart { &optional } else { &ty },
                value,
                &mut is_filled,
            )
        });
        let presence = match default {
            Some(literal) => Presence::Default(literal),
            None if owner.requires(name) => Presence::Required,
            None => Presence::Optional,
        };
        // Filled, it means the same to the server.
        if matches!(presence, Presence::Default(_)) && !(is_filled && self.form == Form::Exact) {
            wanted.remove("default");
        }
        if is_null_apart && !matches!(presence, Presence::Optional) {
            wanted.remove("nullable");
        }
        let needs_marker =
            owner.requires(name) && (is_null_apart || matches!(presence, Presence::Default(_)));
        if is_null_apart || matches!(presence, Presence::Optional) {
            ty = optional;
        }
        self.keep_enum_beside_null(schema, &mut wanted);
        let mut all = Vec::from_iter(needs_marker.then(|| Marker::named("Required")));
        all.extend(markers(
            schema,
            wanted,
            if is_plain {
                Position::PlainField
            } else {
                Position::Elsewhere
            },
        ));
        all.extend(inner);
        Field {
            identifier,
            name,
            description: schema.description.as_deref(),
            ty,
            presence,
            markers: all,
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

/// schemars states the range of the narrow types, so one is chosen only if the CRD has it too.
fn integer_type(schema: &Schema) -> Integer {
    let unsigned = [
        ("uint8", integer("u8", 0, u8::MAX.into(), "int32")),
        ("uint16", integer("u16", 0, u16::MAX.into(), "int32")),
        ("uint32", integer("u32", 0, u32::MAX.into(), "int64")),
        ("uint64", integer("u64", 0, i64::MAX, "int64")),
        ("uint", integer("u64", 0, i64::MAX, "int64")),
    ];
    let fits = |integer: &Integer| {
        schema.minimum >= Some(0.0)
            && (integer.format == "int64"
                || schema
                    .maximum
                    .is_some_and(|most| most <= integer.most as f64))
    };
    match schema.format.as_deref() {
        Some("int32") => I32,
        format => (unsigned.into_iter())
            .find(|(name, integer)| format == Some(name) && fits(integer))
            .map_or(I64, |(_, integer)| integer),
    }
}
