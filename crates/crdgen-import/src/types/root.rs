//! The type of a whole object.

use crdgen_core::__private::{Form, Kind, has_name};
use crdgen_engine::model::{Path, Schema, Type};
use serde_json::{Value, json};

use super::markers::{Keywords, Position, markers};
use super::{Body, Definition, Field, Literal, Marker, Presence, Ty, TypeId, Types, is_opaque};
use crate::syntax::literal;

pub(super) const COMMON_FIELDS: [&str; 3] = ["apiVersion", "kind", "metadata"];

pub(crate) struct Root<'c> {
    pub kind: Kind<'c>,
    pub form: RootForm<'c>,
    /// For `Options::root`.
    pub markers: Vec<Marker>,
    /// One more, if the root does not require exactly its spec, as kube's derive has it.
    pub requirement: Option<Marker>,
}

pub(crate) enum RootForm<'c> {
    /// kube's derive makes it, from its spec.
    Derived {
        spec: TypeId,
        status: Option<TypeId>,
        /// An object may lack its spec.
        is_spec_optional: bool,
    },
    /// Its fields are not those that kube's derive gives, so it is written out.
    Written(Definition<'c>),
}

impl<'c> Types<'c> {
    pub(crate) fn root(&mut self, kind: Kind<'c>) -> Root<'c> {
        let schema = kind.schema;
        let mut wanted = schema.own_keywords();
        wanted.retain(|keyword, _| keyword != "description" && keyword != "type");
        let mut required = schema.required.clone();
        required.retain(|name| self.form == Form::Exact || !COMMON_FIELDS.contains(&name.as_str()));
        wanted.insert("required".to_owned(), json!(required));
        let mut requirement = None;
        let mut on_root = common_fields(schema);
        let form = match self.derived(kind) {
            Some(form) => {
                let stated = wanted
                    .remove_entry("required")
                    .filter(|_| required != ["spec"] || schema.properties["spec"].nullable);
                requirement =
                    markers(schema, stated.into_iter().collect(), Position::Elsewhere).pop();
                on_root.extend(markers(schema, wanted, Position::Elsewhere));
                form
            }
            None => {
                let mut definition = self.object(schema, None, wanted);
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
        let is_struct = |part: &Schema| part.is(Type::Object) && has_name(part) && !is_opaque(part);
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

/// The markers for what a CRD says of `apiVersion`, `kind` and `metadata`, which crdgen writes bare.
fn common_fields(root: &Schema) -> Vec<Marker> {
    let mut all = Vec::new();
    for name in COMMON_FIELDS {
        let Some(field) = root.properties.get(name) else {
            continue;
        };
        let mut wanted: Keywords = field.own_keywords();
        wanted.retain(|keyword, _| keyword != "description" && keyword != "type");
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
            wanted.insert(
                "properties".to_owned(),
                Value::from_iter(field.properties.iter().map(bare)),
            );
        }
        all.extend(
            markers(field, wanted, Position::Elsewhere)
                .into_iter()
                .map(|marker| at(name, marker)),
        );
    }

    all
}

/// The marker, for a field of the type that it will stand on.
pub(super) fn at(field: &str, marker: Marker) -> Marker {
    let path = Path::of([field]).to_string();
    marker.inside(&format!("At({}, ", literal::string(&path[1..])))
}
