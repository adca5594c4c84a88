//! Defines a struct or an enum for a node: its fields, variants and markers.

use crdgen_core::toolkit::{PER_FIELD_KEYWORDS, Shape, string_values};
use crdgen_engine::model::{Additional, Schema};
use serde_json::{Value, json};

use super::build::{TypeChoice, Types};
use super::markers::{KEEPS_UNKNOWN, Keywords, markers};
use super::model::{Body, Definition, Field, Presence, Ty, TypeId};
use crate::request::Form;
use crate::syntax::identifier;
use crate::syntax::marker::Marker;

/// The fields that the root of every object has.
pub(super) const COMMON_FIELDS: [&str; 3] = ["apiVersion", "kind", "metadata"];

impl<'c> Types<'c> {
    /// Defines the node's struct or enum, unless a node of the same shape has already defined it.
    pub(super) fn define(&mut self, schema: &'c Schema) -> Option<Shape> {
        let shape = self.shapes.get(schema)?;
        if !self.definitions.contains_key(&TypeId::Shape(shape)) {
            let mut remaining = schema.own_keywords();
            remaining.retain(|keyword, _| {
                keyword != "type" && !PER_FIELD_KEYWORDS.contains(&keyword.as_str())
            });
            remaining.extend(self.common[&shape].clone());
            let definition = match string_values(schema).as_slice() {
                [] => self.object(schema, Some(shape), remaining),
                values => self.values(schema, values, remaining),
            };
            self.definitions.insert(TypeId::Shape(shape), definition);
        }
        Some(shape)
    }

    fn values(
        &self,
        schema: &'c Schema,
        values: &[&'c str],
        mut remaining: Keywords,
    ) -> Definition<'c> {
        let is_plain = |branch: &Schema| {
            branch.own_keywords().len() == 1
                && branch.enum_values == json!(values).as_array().cloned().unwrap_or_default()
        };
        if schema.enum_values.is_empty() && schema.any_of.iter().all(is_plain) {
            remaining.remove("anyOf");
        } else if self.form != Form::Exact
            || schema.nullable
            || remaining.get("enum") == Some(&json!(values))
        {
            remaining.remove("enum");
        }
        let variants = identifier::variant_names(values).into_iter();
        Definition {
            schema,
            markers: markers(schema, remaining),
            body: Body::Values(variants.zip(values.iter().copied()).collect()),
            has_default: false,
        }
    }

    /// Defines the type of an object. `shape` is `None` for the root of a kind. `remaining` has the
    /// keywords that may need markers.
    pub(super) fn object(
        &mut self,
        schema: &'c Schema,
        shape: Option<Shape>,
        mut remaining: Keywords,
    ) -> Definition<'c> {
        let is_root_meta = |name: &str| shape.is_none() && COMMON_FIELDS.contains(&name);
        let mut names = Vec::from_iter(schema.properties.keys().map(String::as_str));
        names.retain(|name| !is_root_meta(name));
        if schema.required.iter().all(|name| names.contains(&&**name)) {
            remaining.remove("required");
        }
        let mut flattened = None;
        if let Some(shape) = shape
            && let Some(mut union) = self.union(schema)
        {
            remaining.remove("oneOf");
            let variants = union.body.fields();
            names.retain(|name| !variants.iter().any(|variant| variant.name == *name));
            if names.is_empty() {
                union.markers.extend(markers(schema, remaining));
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
        let mut fields = Vec::new();
        for (name, identifier) in names.iter().zip(&identifiers) {
            fields.push(self.field(schema, name, identifier.clone()));
        }
        let extra = |nth: usize, description, ty, presence| Field {
            identifier: identifiers[names.len() + nth].clone(),
            name: "",
            description: Some(description),
            ty,
            presence,
            markers: Vec::new(),
        };
        if is_open {
            if remaining.remove(KEEPS_UNKNOWN).is_none() {
                remaining.insert(KEEPS_UNKNOWN.to_owned(), Value::Null);
            }
            let about = "The fields that the schema does not name.";
            fields.push(extra(1, about, Ty::Map(Ty::Value.into()), Presence::Others));
        }
        let mut markers = markers(schema, remaining);
        if let Some((id, on_variants)) = flattened {
            let about = "The one of its other fields that is set.";
            fields.push(extra(0, about, Ty::Defined(id), Presence::Flattened));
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

    /// The enum for a `oneOf` in which each branch only requires one field. `None` for any other
    /// `oneOf`. Client types get no such enum, because a newer server may send a field that is no
    /// variant.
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
                || schema.index().requires(name)
                || names.contains(&name.as_str())
            {
                return None;
            }
            names.push(name.as_str());
        }
        let (mut variants, mut on_variants) = (Vec::new(), Vec::new());
        for (name, identifier) in names.iter().copied().zip(identifier::variant_names(&names)) {
            let field = &schema.properties[name];
            let TypeChoice {
                ty,
                remaining,
                inner,
            } = self.choose_type(field, name, &[]);
            // The variant would need the marker `Without`, which has no effect inside `At`.
            if matches!(ty.innermost(), Ty::Kubernetes(embedding) if embedding.lacks_list_types) {
                return None;
            }
            let all = markers(field, remaining).into_iter().chain(inner);
            on_variants.extend(all.map(|marker| marker.at(name)));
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
        let TypeChoice {
            mut ty,
            mut remaining,
            inner,
        } = if owner.embedded_resource && name == "metadata" {
            self.opaque(schema)
        } else {
            self.choose_type(schema, name, &[])
        };
        let optional = Ty::Option(ty.clone().into());
        let is_null_apart = schema.nullable && !matches!(ty, Ty::Value);
        let mut is_filled = false;
        let default_type = if is_null_apart { &optional } else { &ty };
        let default = remaining.get("default");
        let default = default.and_then(|value| self.literal(default_type, value, &mut is_filled));
        let presence = match default {
            Some(literal) => Presence::Default(literal),
            None if owner.index().requires(name) => Presence::Required,
            None => Presence::Optional,
        };
        // serde's default generates the keyword. That default may spell out nested defaults which
        // the CRD leaves implicit. The server treats both alike, so only an exact import keeps the
        // CRD's own wording.
        if matches!(presence, Presence::Default(_)) && !(is_filled && self.form == Form::Exact) {
            remaining.remove("default");
        }
        if is_null_apart && !matches!(presence, Presence::Optional) {
            remaining.remove("nullable");
        }
        let needs_marker = owner.index().requires(name)
            && (is_null_apart || matches!(presence, Presence::Default(_)));
        if is_null_apart || matches!(presence, Presence::Optional) {
            ty = optional;
        }
        self.keep_enum_beside_null(schema, &mut remaining);
        let mut all = Vec::from_iter(needs_marker.then(|| Marker::flag("required")));
        all.extend(markers(schema, remaining));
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
