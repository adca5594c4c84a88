//! Writes structs and enums.

use super::file::FileWriter;
use super::value::{default_function, own_default};
use crate::modules::{Home, Item};
use crate::request::Form;
use crate::syntax::code::{attribute, block, paragraphs};
use crate::syntax::identifier::{Case, camel_field, variant_names};
use crate::syntax::{doc, literal};
use crate::types::{Body, Definition, Field, Presence, TaggedVariant, Ty, TypeId};

const SKIP_NONE: &str = r#"skip_serializing_if = "Option::is_none""#;

/// What a struct needs in addition when it is the spec or the root of a kind.
#[derive(Default)]
pub(super) struct Extras {
    /// `CustomResource` or `Resource`.
    pub derive: Option<&'static str>,
    pub attributes: String,
}

impl FileWriter<'_, '_> {
    /// Every type in this file, except a spec that has kube's derive. That spec is written with its
    /// kind.
    pub(super) fn other_definitions(&mut self) -> String {
        let (module, types, file) = (self.module, self.tree.types(self.module), self.file);
        let derived = module.kinds.iter().filter(|kind| kind.stand_in.is_none());
        let specs = Vec::from_iter(derived.filter_map(|kind| kind.root.spec()));
        let home = Home::File(file.to_owned());
        let is_here = |item: &&Item| item.home == home && !specs.contains(&item.id);
        paragraphs(module.items.iter().filter(is_here).map(|item| {
            let definition = types.get(item.id);
            let description = match item.id {
                TypeId::Node(identity) => types.identities.merged(identity).description,
                TypeId::Choice(_) => None,
            };
            let about = description.map(doc::summary).unwrap_or_default();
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
            definition.has_default && fields.iter().all(|field| own_default(field).is_none());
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
        let mut text = String::new();
        // A struct has the attribute even without markers, so that findings point at its fields.
        let has_named_fields = matches!(definition.body, Body::Struct(_) | Body::Tagged { .. });
        if self.form != Form::Client && (has_named_fields || !definition.markers.is_empty()) {
            text += "#[crdgen::api]\n";
        }
        text += &self.derive(&Vec::from_iter(traits.into_iter().flatten()));
        text += &extras.attributes;
        let case = case_of(&definition.body);
        let mut serde = vec![rename_all("rename_all", case)];
        let (keyword, body) = match &definition.body {
            Body::Struct(_) => {
                let fields = fields
                    .iter()
                    .map(|field| self.field(name, field, case, "pub "));
                ("struct", fields.collect())
            }
            Body::Values(values) => ("enum", self.values(values, case)),
            Body::Union(_) => {
                let variants = fields.iter().map(|field| self.variant(field, case));
                ("enum", variants.collect())
            }
            Body::Tagged { tag, variants, .. } => {
                let field_case = case_of_fields(fields);
                serde.push(Some(format!("tag = {}", literal::string(tag))));
                serde.push(rename_all("rename_all_fields", field_case));
                let variants = variants.iter().map(|variant| {
                    let fields = fields[variant.fields.clone()].iter();
                    let fields = fields.map(|field| self.field(name, field, field_case, ""));
                    tagged_variant(variant, case, &String::from_iter(fields))
                });
                ("enum", variants.collect())
            }
        };
        text += &attribute("serde", serde);
        text += &self.markers(&definition.markers);
        text += &block(&format!("pub {keyword} {name}"), &body);
        let mut items = vec![text];
        items.extend(self.default_impls(name, fields, definition.has_default));
        paragraphs(items)
    }

    fn field(&mut self, owner: &str, field: &Field, case: Case, visibility: &str) -> String {
        let usual = if case == Case::Camel {
            camel_field(&field.identifier)
        } else {
            field.identifier.clone()
        };
        let mut arguments = Vec::from_iter(match field.presence {
            Presence::Flattened | Presence::Others => Some("flatten".to_owned()),
            _ => renamed(&usual, field.name),
        });
        let mut default = None;
        match (&field.presence, own_default(field)) {
            (_, Some(_)) if self.form == Form::Client => {
                arguments.push(format!(
                    "default = \"{owner}::{}\"",
                    default_function(field)
                ));
            }
            (_, Some(literal)) => default = Some(self.default_key(field, literal)),
            (Presence::Default(_), _) => arguments.push("default".to_owned()),
            (Presence::Optional, _) => arguments.push(SKIP_NONE.to_owned()),
            (Presence::OptionalOrNull, _) => {
                let keep_null = format!("deserialize_with = {:?}", self.stored("keep_null"));
                arguments.extend(["default".to_owned(), keep_null, SKIP_NONE.to_owned()]);
            }
            _ => {}
        }
        let markers = if matches!(field.ty, Ty::ObjectMeta) && self.form != Form::Client {
            "#[schemars(skip)]\n".to_owned()
        } else {
            self.markers(default.iter().chain(&field.markers))
        };
        let (about, serde) = (comment_of(field), attribute("serde", arguments));
        let (identifier, ty) = (&field.identifier, self.ty(&field.ty));
        format!("{about}{serde}{markers}{visibility}{identifier}: {ty},\n")
    }

    fn values(&self, values: &[(String, &str)], case: Case) -> String {
        let mut body = String::new();
        for (variant, value) in values {
            body += &attribute("serde", renamed(&case.variant(variant), value));
            body += &format!("{variant},\n");
        }
        if self.form == Form::Client {
            let mut names = Vec::from_iter(values.iter().map(|(variant, _)| variant.as_str()));
            names.push("Unrecognized");
            let other = variant_names(&names).pop().unwrap_or_default();
            body += "/// A value that the CRD did not have at the import.\n";
            body += &format!("#[serde(untagged)]\n{other}(String),\n");
        }
        body
    }

    fn variant(&mut self, field: &Field, case: Case) -> String {
        let (identifier, ty) = (&field.identifier, self.ty(&field.ty));
        let serde = attribute("serde", renamed(&case.variant(identifier), field.name));
        format!("{}{serde}{identifier}({ty}),\n", comment_of(field))
    }
}

fn tagged_variant(variant: &TaggedVariant, case: Case, fields: &str) -> String {
    let name = &variant.identifier;
    let serde = attribute("serde", renamed(&case.variant(name), variant.value));
    if fields.is_empty() {
        format!("{serde}{name},\n")
    } else {
        format!("{serde}{},\n", block(name, fields))
    }
}

/// The `rename_all` for a type, which saves most of its fields or variants a `rename`.
fn case_of(body: &Body) -> Case {
    let variants: Vec<_> = match body {
        Body::Struct(fields) => return case_of_fields(fields),
        Body::Values(values) => values
            .iter()
            .map(|(name, value)| (&**name, *value))
            .collect(),
        Body::Union(fields) => fields
            .iter()
            .map(|one| (&*one.identifier, one.name))
            .collect(),
        Body::Tagged { variants, .. } => variants
            .iter()
            .map(|one| (&*one.identifier, one.value))
            .collect(),
    };
    Case::of_variants(&variants)
}

fn case_of_fields(fields: &[Field]) -> Case {
    let is_camel = |field: &Field| {
        field.name != field.identifier && camel_field(&field.identifier) == field.name
    };
    if fields.iter().any(is_camel) {
        Case::Camel
    } else {
        Case::Unchanged
    }
}

fn rename_all(key: &str, case: Case) -> Option<String> {
    case.attribute().map(|case| format!("{key} = {case:?}"))
}

fn comment_of(field: &Field) -> String {
    doc::comment(&doc::markdown(field.description.unwrap_or_default()))
}

fn renamed(usual: &str, name: &str) -> Option<String> {
    (usual != name).then(|| format!("rename = {}", literal::string(name)))
}
