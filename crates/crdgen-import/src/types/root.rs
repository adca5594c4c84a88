//! The root type of a kind, which holds `apiVersion`, `kind`, `metadata` and usually `spec` and
//! `status`.

use crdgen_core::toolkit::{ChosenName, Kind, is_struct_or_enum, snake_case};
use crdgen_engine::model::{Path, Schema, Type};
use serde_json::json;

use super::build::{Types, is_opaque};
use super::define::COMMON_FIELDS;
use super::markers::{Keywords, markers};
use super::model::{Body, Definition, Field, Literal, Presence, Ty, TypeId};
use crate::request::Form;
use crate::syntax::marker::Marker;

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
    },
    /// kube's derive would refuse or change some stored object, such as one without a spec. So the
    /// import writes the struct itself.
    Written(Definition<'c>),
}

impl Root<'_> {
    /// The struct that kube's derive takes as the spec. `None` for a root that is written by hand.
    pub(crate) fn spec(&self) -> Option<TypeId> {
        match self.form {
            RootForm::Derived { spec, .. } => Some(spec),
            RootForm::Written(_) => None,
        }
    }
}

impl<'c> Types<'c> {
    pub(crate) fn root(&mut self, kind: Kind<'c>) -> Root<'c> {
        let schema = kind.schema;
        let mut remaining = schema.own_keywords();
        remaining.retain(|keyword, _| keyword != "description" && keyword != "type");
        let mut required = schema.required.clone();
        required.retain(|name| {
            self.request.form == Form::Exact || !COMMON_FIELDS.contains(&name.as_str())
        });
        remaining.insert("required".to_owned(), json!(required));
        let mut requirement = None;
        let mut on_root = common_fields(schema);
        let form = match self.derived(kind) {
            Some(form) => {
                let stated = Keywords::from_iter(remaining.remove_entry("required"));
                if required != ["spec"] {
                    requirement = markers(schema, stated).pop();
                }
                on_root.extend(markers(schema, remaining));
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
        let is_struct = |part: &Schema| {
            part.is(Type::Object) && is_struct_or_enum(part) && !is_opaque(part) && !part.nullable
        };
        let spec = schema.properties.get("spec")?;
        let status = schema.properties.get("status");
        if !schema.properties.keys().all(is_usual)
            || !schema.requires("spec")
            || schema.preserve_unknown_fields
            || schema.additional_properties.is_some()
            || status.is_some() != kind.version.subresources.status
            || !status.into_iter().chain([spec]).all(is_struct)
        {
            return None;
        }
        let own_type = |part: &Schema| {
            let identity = self.identities.get(part)?;
            let chosen = self.identities.merged(identity).chosen.as_ref();
            (!chosen.is_some_and(ChosenName::is_kubernetes)).then_some(identity)
        };
        let spec = own_type(spec)?;
        let status = match status {
            Some(status) => Some(own_type(status)?),
            None => None,
        };
        Some(RootForm::Derived {
            spec: self.define(spec),
            status: status.map(|status| self.define(status)),
        })
    }
}

/// The fields `apiVersion`, `kind` and `metadata`, for a root struct that the import writes itself.
fn identity<'c>(kind: Kind) -> [Field<'c>; 3] {
    let field = |name, description, value: Option<String>| Field {
        identifier: snake_case(name),
        name,
        description: Some(description),
        ty: value.as_ref().map_or(Ty::ObjectMeta, |_| Ty::String),
        presence: value
            .map(Literal::String)
            .map_or(Presence::Required, Presence::Default),
        markers: Vec::new(),
    };
    let (api_version, kind) = (kind.api_version(), kind.name().to_owned());
    [
        field(
            "apiVersion",
            "The API group and version.",
            Some(api_version),
        ),
        field("kind", "The kind.", Some(kind)),
        field("metadata", "The name, labels and other metadata.", None),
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
            let mut fields = field.properties.clone();
            for field in fields.values_mut() {
                field.description = None;
            }
            remaining.insert("properties".to_owned(), json!(fields));
        }
        let own = markers(field, remaining);
        all.extend(own.into_iter().map(|marker| marker.at(&Path::of([name]))));
    }

    all
}
