//! The root type of a kind, which holds `apiVersion`, `kind`, `metadata` and usually `spec` and
//! `status`.

use crdgen_core::toolkit::{Kind, is_struct_or_enum};
use crdgen_engine::model::{Schema, Type};
use serde_json::{Value, json};

use super::build::{Types, is_opaque};
use super::define::COMMON_FIELDS;
use super::markers::{Keywords, Marker, Position, markers};
use super::model::{Body, Definition, Field, Literal, Presence, Ty, TypeId};
use crate::request::Form;

pub(crate) struct Root<'c> {
    pub kind: Kind<'c>,
    pub form: RootForm<'c>,
    /// The markers for the root's schema. The registry passes them to `Options::root`.
    pub markers: Vec<Marker>,
    /// A marker for the root's `required` list, if that list is not the `["spec"]` that kube's
    /// derive generates.
    pub requirement: Option<Marker>,
}

pub(crate) enum RootForm<'c> {
    /// kube's derive makes the root struct from the spec.
    Derived {
        spec: TypeId,
        status: Option<TypeId>,
        /// Whether the CRD allows an object without a spec.
        is_spec_optional: bool,
    },
    /// The root has other fields than kube's derive would give it, so the import writes the struct
    /// itself.
    Written(Definition<'c>),
}

impl<'c> Types<'c> {
    pub(crate) fn root(&mut self, kind: Kind<'c>) -> Root<'c> {
        let schema = kind.schema;
        let mut remaining = schema.own_keywords();
        remaining.retain(|keyword, _| keyword != "description" && keyword != "type");
        let mut required = schema.required.clone();
        required.retain(|name| self.form == Form::Exact || !COMMON_FIELDS.contains(&name.as_str()));
        remaining.insert("required".to_owned(), json!(required));
        let mut requirement = None;
        let mut on_root = common_fields(schema);
        let form = match self.derived(kind) {
            Some(form) => {
                let stated = Keywords::from_iter(remaining.remove_entry("required"));
                if required != ["spec"] || schema.properties["spec"].nullable {
                    requirement = markers(schema, stated, Position::Elsewhere).pop();
                }
                on_root.extend(markers(schema, remaining, Position::Elsewhere));
                form
            }
            None => {
                let mut definition = self.object(schema, None, remaining);
                if let Body::Struct(fields) = &mut definition.body {
                    fields.splice(..0, identity(kind));
                }
                RootForm::Written(definition)
            }
        };
        Root {
            kind,
            form,
            markers: on_root,
            requirement,
        }
    }

    fn derived(&mut self, kind: Kind<'c>) -> Option<RootForm<'c>> {
        let schema = kind.schema;
        let is_usual = |name: &String| {
            name == "spec" || name == "status" || COMMON_FIELDS.contains(&name.as_str())
        };
        let is_struct =
            |part: &Schema| part.is(Type::Object) && is_struct_or_enum(part) && !is_opaque(part);
        let (spec, status) = (
            schema.properties.get("spec")?,
            schema.properties.get("status"),
        );
        if !schema.properties.keys().all(is_usual)
            || schema.preserve_unknown_fields
            || schema.additional_properties.is_some()
            || status.is_some() != kind.version.subresources.status
            || !status.into_iter().chain([spec]).all(is_struct)
        {
            return None;
        }
        let is_spec_optional = !schema.requires("spec") || spec.nullable;
        let spec = TypeId::Shape(self.define(spec)?);
        let status = status
            .and_then(|status| self.define(status))
            .map(TypeId::Shape);
        (!is_spec_optional || self.get(spec).has_default).then_some(RootForm::Derived {
            spec,
            status,
            is_spec_optional,
        })
    }
}

/// The fields `apiVersion`, `kind` and `metadata`, for a root struct that the import writes itself.
fn identity<'c>(kind: Kind) -> [Field<'c>; 3] {
    let field = |identifier: &str, name, description, ty, presence| Field {
        identifier: identifier.to_owned(),
        name,
        description: Some(description),
        ty,
        presence,
        markers: Vec::new(),
    };
    let fixed = |text| Presence::Default(Literal::String(text));
    [
        field(
            "api_version",
            "apiVersion",
            "The API group and version.",
            Ty::String,
            fixed(kind.api_version()),
        ),
        field(
            "kind",
            "kind",
            "The kind.",
            Ty::String,
            fixed(kind.name().to_owned()),
        ),
        field(
            "metadata",
            "metadata",
            "The name, labels and other metadata.",
            Ty::ObjectMeta,
            Presence::Required,
        ),
    ]
}

/// crdgen generates `apiVersion`, `kind` and `metadata` without restrictions. These markers add the
/// restrictions that the CRD has, such as a `maxLength` on `metadata.name`.
fn common_fields(root: &Schema) -> Vec<Marker> {
    let mut all = Vec::new();
    for name in COMMON_FIELDS {
        let Some(field) = root.properties.get(name) else {
            continue;
        };
        let mut remaining: Keywords = field.own_keywords();
        remaining.retain(|keyword, _| keyword != "description" && keyword != "type");
        if !field.properties.is_empty() {
            let bare = |(name, field): (&String, &Schema)| {
                (
                    name.clone(),
                    json!(Schema {
                        description: None,
                        ..field.clone()
                    }),
                )
            };
            remaining.insert(
                "properties".to_owned(),
                Value::from_iter(field.properties.iter().map(bare)),
            );
        }
        all.extend(
            markers(field, remaining, Position::Elsewhere)
                .into_iter()
                .map(|marker| marker.at(name)),
        );
    }

    all
}
