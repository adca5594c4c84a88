//! Defines a struct or an enum for a node: its fields, variants and markers.

use crdgen_core::toolkit::{Identity, PER_FIELD_KEYWORDS, string_values};
use crdgen_engine::model::{Additional, Path, Schema};
use serde_json::{Value, json};

use super::build::{TypeChoice, Types};
use super::embed::without;
use super::markers::{KEEPS_UNKNOWN, Keywords, RULES, markers};
use super::model::{Body, Definition, Field, Presence, TaggedVariant, Ty, TypeId};
use super::tagged::{Demand, Tagging};
use crate::kubernetes::Holder;
use crate::request::Form;
use crate::syntax::identifier;
use crate::syntax::marker::Marker;

/// The fields that the root of every object has.
pub(super) const COMMON_FIELDS: [&str; 3] = ["apiVersion", "kind", "metadata"];

impl<'c> Types<'c> {
    /// Defines the struct or enum, unless another field of that type has already defined it.
    pub(super) fn define(&mut self, identity: Identity) -> TypeId {
        let (id, schema) = (
            TypeId::Node(identity),
            self.identities.merged(identity).schema,
        );
        if !self.definitions.contains_key(&id) {
            let mut remaining = schema.own_keywords();
            remaining.retain(|keyword, _| {
                keyword != "type" && !PER_FIELD_KEYWORDS.contains(&keyword.as_str())
            });
            remaining.extend(self.common[&identity].clone());
            let definition = match string_values(schema).as_slice() {
                [] => match self.tagging(schema, &remaining) {
                    Some(tagging) => self.tagged(schema, tagging, remaining),
                    None => self.object(schema, Some(identity), remaining),
                },
                values => self.values(schema, values, remaining),
            };
            self.definitions.insert(id, definition);
        }
        id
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
        } else if self.request.form != Form::Exact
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

    /// Defines the type of an object. `identity` is `None` for the root of a kind. `remaining` has the
    /// keywords that may need markers.
    pub(super) fn object(
        &mut self,
        schema: &'c Schema,
        identity: Option<Identity>,
        mut remaining: Keywords,
    ) -> Definition<'c> {
        let is_root_meta = |name: &str| identity.is_none() && COMMON_FIELDS.contains(&name);
        let mut names = Vec::from_iter(schema.properties.keys().map(String::as_str));
        names.retain(|name| !is_root_meta(name));
        if schema.required.iter().all(|name| names.contains(&&**name)) {
            remaining.remove("required");
        }
        let mut flattened = None;
        if let Some(identity) = identity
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
            self.definitions.insert(TypeId::Choice(identity), union);
            flattened = Some((TypeId::Choice(identity), on_variants));
        }
        let is_open = schema.preserve_unknown_fields
            || schema.embedded_resource
            || schema.additional_properties.is_some()
                && schema.additional_properties != Some(Additional::Allowed(false));
        let taken: &[_] = if identity.is_none() {
            &["api_version", "kind", "metadata"]
        } else {
            &[]
        };
        let identifiers =
            identifier::snake_names(&[&names[..], &["choice", "other_fields"]].concat(), taken);
        let mut fields = Vec::new();
        for (name, identifier) in names.iter().zip(&identifiers) {
            let is_required = schema.index().requires(name);
            fields.push(self.field(schema, name, identifier.clone(), is_required));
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

    /// Whether an enum may stand for the node's `oneOf`. Client types get no such enum, because a
    /// newer server may send what is no variant.
    fn may_be_enum(&self, schema: &Schema) -> bool {
        let is_open = schema.preserve_unknown_fields
            || schema.embedded_resource
            || schema.additional_properties.is_some();
        self.request.form != Form::Client && schema.one_of.len() >= 2 && !is_open
    }

    /// `remaining` has the keywords of the type. A rule describes the variants only if it is among them.
    fn tagging(&self, schema: &'c Schema, remaining: &Keywords) -> Option<Tagging<'c>> {
        let has_own_rules = schema.rules.is_empty() || remaining.contains_key(RULES);
        (self.may_be_enum(schema) && has_own_rules).then(|| Tagging::of(schema))?
    }

    fn tagged(
        &mut self,
        schema: &'c Schema,
        tagging: Tagging<'c>,
        mut remaining: Keywords,
    ) -> Definition<'c> {
        // The enum generates the same checks. But it may divide them differently between branches
        // and rules, so an exact import states the CRD's own.
        if self.request.form != Form::Exact {
            remaining
                .retain(|keyword, _| !["oneOf", "required", RULES].contains(&keyword.as_str()));
            if !tagging.other_rules.is_empty() {
                remaining.insert(RULES.to_owned(), json!(tagging.other_rules));
            }
        }
        let values = Vec::from_iter(tagging.variants.iter().map(|(value, _)| *value));
        let identifiers = identifier::variant_names(&values);
        let (mut variants, mut fields) = (Vec::new(), Vec::new());
        for ((value, mut demands), variant) in tagging.variants.into_iter().zip(identifiers) {
            demands.retain(|_, demand| *demand != Demand::Refused);
            let identifiers =
                identifier::snake_names(&Vec::from_iter(demands.keys().copied()), &[]);
            let first = fields.len();
            for ((name, demand), identifier) in demands.into_iter().zip(identifiers) {
                fields.push(self.field(schema, name, identifier, demand == Demand::Required));
            }
            variants.push(TaggedVariant {
                identifier: variant,
                value,
                fields: first..fields.len(),
            });
        }
        Definition {
            schema,
            markers: markers(schema, remaining),
            body: Body::Tagged {
                tag: tagging.tag,
                variants,
                fields,
            },
            has_default: false,
        }
    }

    /// The enum for a `oneOf` in which each branch only requires one field. `None` for any other
    /// `oneOf`.
    fn union(&mut self, schema: &'c Schema) -> Option<Definition<'c>> {
        if !self.may_be_enum(schema) {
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
            } = self.choose_type(
                field,
                Holder {
                    owner: schema,
                    field: name,
                },
            );
            // A variant's markers stand inside `at`, where `without` has no effect.
            if without(&ty).is_some() {
                return None;
            }
            let all = markers(field, remaining).into_iter().chain(inner);
            on_variants.extend(all.map(|marker| marker.at(&Path::of([name]))));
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

    fn field(
        &mut self,
        owner: &'c Schema,
        name: &'c str,
        identifier: String,
        is_required: bool,
    ) -> Field<'c> {
        let schema = &owner.properties[name];
        // The server keeps all of an embedded object's metadata, whatever the schema names.
        let TypeChoice {
            mut ty,
            mut remaining,
            inner,
        } = if owner.embedded_resource && name == "metadata" {
            self.opaque(schema)
        } else {
            self.choose_type(schema, Holder { owner, field: name })
        };
        let is_null_apart = schema.nullable && !matches!(ty, Ty::Value);
        if is_null_apart {
            ty = Ty::Option(ty.into());
        }
        let mut is_filled = false;
        let default = remaining.get("default");
        let default = default.and_then(|value| self.literal(&ty, value, &mut is_filled));
        let presence = match default {
            Some(literal) => Presence::Default(literal),
            None if is_required => Presence::Required,
            None if schema.nullable => Presence::OptionalOrNull,
            None => Presence::Optional,
        };
        // serde's default generates the keyword. That default may spell out nested defaults which
        // the CRD leaves implicit. The server treats both alike, so only an exact import keeps the
        // CRD's own wording.
        if matches!(presence, Presence::Default(_))
            && !(is_filled && self.request.form == Form::Exact)
        {
            remaining.remove("default");
        }
        if matches!(presence, Presence::Optional | Presence::OptionalOrNull) {
            ty = Ty::Option(ty.into());
        } else if is_null_apart {
            remaining.remove("nullable");
        }
        let needs_marker =
            is_required && (is_null_apart || matches!(presence, Presence::Default(_)));
        self.keep_enum_beside_null(schema, &mut remaining);
        let mut all = Vec::from_iter(needs_marker.then(|| Marker::flag("required")));
        all.extend(markers(schema, remaining));
        all.extend(without(&ty));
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
