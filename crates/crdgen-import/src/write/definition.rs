//! Writes structs and enums.

use super::file::FileWriter;
use super::value::{default_function, own_default};
use crate::modules::{Home, Item};
use crate::request::Form;
use crate::syntax::code::{attribute, block, paragraphs};
use crate::syntax::identifier::{Case, camel_field, variant_names};
use crate::syntax::{doc, literal};
use crate::types::{Body, Definition, Field, Presence, Ty, TypeId};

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
        let (module, types, file) = (self.module, self.tree.types(self.module), self.file);
        let derived = module.kinds.iter().filter(|kind| kind.stand_in.is_none());
        let specs = Vec::from_iter(derived.filter_map(|kind| kind.root.spec()));
        let home = Home::File(file.to_owned());
        let is_here = |item: &&Item| item.home == home && !specs.contains(&item.id);
        paragraphs(module.items.iter().filter(is_here).map(|item| {
            let definition = types.get(item.id);
            let about = match (item.id, &definition.schema.description) {
                (TypeId::Shape(_), Some(description)) => doc::summary(description),
                _ => String::new(),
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
        let is_struct = matches!(definition.body, Body::Struct(_));
        if self.form != Form::Client && (is_struct || !definition.markers.is_empty()) {
            text += "#[crdgen::api]\n";
        }
        text += &self.derive(&Vec::from_iter(traits.into_iter().flatten()));
        text += &extras.attributes;
        let case = case_of(&definition.body);
        let (keyword, body) = match &definition.body {
            Body::Struct(_) => {
                let fields = fields.iter().map(|field| self.field(name, field, case));
                ("struct", fields.collect())
            }
            Body::Values(values) => ("enum", self.values(values, case)),
            Body::Union(_) => {
                let variants = fields.iter().map(|field| self.variant(field, case));
                ("enum", variants.collect())
            }
        };
        let rename_all = case
            .attribute()
            .map(|case| format!("rename_all = {case:?}"));
        let remote = || r#"remote = "Self""#.to_owned();
        text += &attribute("serde", [rename_all, extras.is_optional_spec.then(remote)]);
        text += &self.markers(&definition.markers);
        text += &block(&format!("pub {keyword} {name}"), &body);
        let mut items = vec![text];
        if extras.is_optional_spec {
            items.push(format!("optional_spec!({name});"));
        }
        items.extend(self.default_impls(name, fields, definition.has_default));
        paragraphs(items)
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
            (Presence::Optional, _) => {
                arguments.push(r#"skip_serializing_if = "Option::is_none""#.to_owned());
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
        format!("{about}{serde}{markers}pub {identifier}: {ty},\n")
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

/// The `rename_all` for a type, which saves most of its fields or variants a `rename`.
fn case_of(body: &Body) -> Case {
    let fields = body.fields().iter();
    let mut names = Vec::from_iter(fields.map(|field| (field.identifier.as_str(), field.name)));
    let is_camel =
        |&(identifier, name): &(&str, &str)| name != identifier && camel_field(identifier) == name;
    match body {
        Body::Struct(_) if names.iter().any(is_camel) => return Case::Camel,
        Body::Struct(_) => return Case::Unchanged,
        Body::Values(values) => names.extend(values.iter().map(|(name, value)| (&**name, *value))),
        Body::Union(_) => {}
    }
    Case::of_variants(&names)
}

fn comment_of(field: &Field) -> String {
    doc::comment(&doc::markdown(field.description.unwrap_or_default()))
}

fn renamed(usual: &str, name: &str) -> Option<String> {
    (usual != name).then(|| format!("rename = {}", literal::string(name)))
}
