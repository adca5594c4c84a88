//! Writes structs and enums.

use super::file::FileWriter;
use super::value::default_function;
use crate::modules::Home;
use crate::request::Form;
use crate::syntax::code::{attribute, block, paragraphs};
use crate::syntax::identifier::{Case, camel_field, variant_names};
use crate::syntax::{doc, literal};
use crate::types::{Body, Definition, Field, Presence, RootForm, Ty, TypeId};

/// What a struct needs in addition when it is the spec or the root of a kind.
#[derive(Default)]
pub(super) struct Extras {
    /// `CustomResource` or `Resource`.
    pub derive: Option<&'static str>,
    pub attributes: String,
    pub is_optional_spec: bool,
}

impl FileWriter<'_, '_> {
    /// Every type in this file, except a spec that has kube's derive. That spec is written with its
    /// kind.
    pub(super) fn other_definitions(&mut self) -> String {
        let is_spec = |id| {
            (self.module.kinds.iter()).any(|kind| {
                kind.stand_in.is_none()
                    && matches!(kind.root.form, RootForm::Derived { spec, .. } if spec == id)
            })
        };
        let items = self.module.items.iter().filter(|item| {
            matches!(&item.home, Home::File(file) if file == self.file) && !is_spec(item.id)
        });
        let (items, types) = (Vec::from_iter(items), self.tree.types(self.module));
        paragraphs(items.into_iter().map(|item| {
            let definition = types.get(item.id);
            let about = match item.id {
                TypeId::Shape(_) => {
                    doc::summary(definition.schema.description.as_deref().unwrap_or_default())
                }
                TypeId::Choice(_) => String::new(),
            };
            doc::comment(&about) + &self.definition(&item.name, definition, &Extras::default())
        }))
    }

    /// A struct or an enum, with its attributes and its `impl` blocks. The caller writes the doc
    /// comment.
    pub(super) fn definition(
        &mut self,
        name: &str,
        definition: &Definition,
        extras: &Extras,
    ) -> String {
        let fields = definition.body.fields();
        let derives_default =
            definition.has_default && fields.iter().all(|field| default_function(field).is_none());
        let is_values = matches!(definition.body, Body::Values(_));
        let traits = [
            extras.derive,
            Some("Clone"),
            (is_values && self.form != Form::Client).then_some("Copy"),
            Some("Debug"),
            derives_default.then_some("Default"),
            Some("PartialEq"),
            is_values.then_some("Eq"),
        ];
        let mut text =
            self.derive(&Vec::from_iter(traits.into_iter().flatten())) + &extras.attributes;
        let (keyword, case, body) = match &definition.body {
            Body::Struct(_) => {
                let is_camel = |field: &Field| {
                    field.name != field.identifier && camel_field(&field.identifier) == field.name
                };
                let case = if fields.iter().any(is_camel) {
                    Case::Camel
                } else {
                    Case::Unchanged
                };
                (
                    "struct",
                    case,
                    fields
                        .iter()
                        .map(|field| self.field(name, field, case))
                        .collect(),
                )
            }
            Body::Values(values) => {
                let values = Vec::from_iter(
                    values
                        .iter()
                        .map(|(variant, value)| (variant.as_str(), *value)),
                );
                let case = Case::of_variants(&values);
                ("enum", case, self.values(&values, case))
            }
            Body::Union(_) => {
                let case = Case::of_variants(&Vec::from_iter(
                    fields
                        .iter()
                        .map(|field| (field.identifier.as_str(), field.name)),
                ));
                (
                    "enum",
                    case,
                    fields
                        .iter()
                        .map(|field| self.variant(field, case))
                        .collect(),
                )
            }
        };
        let arguments = [
            case.attribute()
                .map(|case| format!("rename_all = {case:?}")),
            extras
                .is_optional_spec
                .then(|| r#"remote = "Self""#.to_owned()),
        ];
        text += &attribute("serde", &Vec::from_iter(arguments.into_iter().flatten()));
        text += &self.markers(&definition.markers);
        text += &block(&format!("pub {keyword} {name}"), &body);
        let optional = extras
            .is_optional_spec
            .then(|| format!("optional_spec!({name});\n"));
        paragraphs([text].into_iter().chain(optional).chain(self.default_impls(
            name,
            fields,
            definition.has_default,
        )))
    }

    fn field(&mut self, owner: &str, field: &Field, case: Case) -> String {
        let usual = if case == Case::Camel {
            camel_field(&field.identifier)
        } else {
            field.identifier.clone()
        };
        let mut arguments = Vec::from_iter(match field.presence {
            Presence::Flattened | Presence::Others => Some("flatten".to_owned()),
            _ => renamed(&usual, field.name),
        });
        arguments.extend(match (&field.presence, default_function(field)) {
            (_, Some(function)) => Some(format!("default = \"{owner}::{function}\"")),
            (Presence::Default(_), _) => Some("default".to_owned()),
            (Presence::Optional, _) => {
                Some(r#"skip_serializing_if = "Option::is_none""#.to_owned())
            }
            _ => None,
        });
        let skip = matches!(field.ty, Ty::ObjectMeta) && self.form != Form::Client;
        [
            doc::comment(&doc::markdown(field.description.unwrap_or_default())),
            attribute("serde", &arguments),
            if skip {
                "#[schemars(skip)]\n".to_owned()
            } else {
                self.markers(&field.markers)
            },
            format!("pub {}: {},\n", field.identifier, self.ty(&field.ty)),
        ]
        .concat()
    }

    fn values(&self, values: &[(&str, &str)], case: Case) -> String {
        let variant = |&(variant, value): &(&str, &str)| {
            attribute("serde", renamed(&case.variant(variant), value).as_slice()) + variant + ",\n"
        };
        let mut body: String = values.iter().map(variant).collect();
        if self.form == Form::Client {
            let names = Vec::from_iter(
                values
                    .iter()
                    .map(|(variant, _)| *variant)
                    .chain(["Unrecognized"]),
            );
            let other = variant_names(&names).pop().unwrap_or_default();
            body += &format!(
                "/// A value that the CRD did not have at the import.\n#[serde(untagged)]\n{other}(String),\n"
            );
        }
        body
    }

    fn variant(&mut self, field: &Field, case: Case) -> String {
        [
            doc::comment(&doc::markdown(field.description.unwrap_or_default())),
            attribute(
                "serde",
                renamed(&case.variant(&field.identifier), field.name).as_slice(),
            ),
            format!("{}({}),\n", field.identifier, self.ty(&field.ty)),
        ]
        .concat()
    }
}

fn renamed(usual: &str, name: &str) -> Option<String> {
    (usual != name).then(|| format!("rename = {}", literal::string(name)))
}
