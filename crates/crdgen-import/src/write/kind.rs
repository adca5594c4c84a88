//! Writes a kind, with the `#[kube(..)]` attributes for its names, subresources and printer
//! columns.

use crdgen_core::toolkit::Kind;
use crdgen_engine::model::{Column, Schema, Scope};
use serde_json::json;

use super::definition::Extras;
use super::file::FileWriter;
use crate::modules::{KindItem, StandIn};
use crate::request::Form;
use crate::syntax::code::{attribute, block, paragraphs};
use crate::syntax::{doc, literal};
use crate::types::{Definition, Literal, Presence, RootForm, Ty, TypeId};

impl FileWriter<'_, '_> {
    pub(super) fn kind(&mut self, item: &KindItem) -> String {
        self.imported("kube", "CustomResource");
        match (&item.root.form, &item.stand_in) {
            (RootForm::Written(definition), Some(StandIn::Outline { root, spec })) => {
                self.written(item, definition, root, spec)
            }
            (&RootForm::Derived { spec, status }, _) => self.derived(item, spec, status),
            (RootForm::Written(_), _) => String::new(),
        }
    }

    /// Writes the spec of a kind whose root struct comes from kube's derive.
    fn derived(&mut self, item: &KindItem, spec: TypeId, status: Option<TypeId>) -> String {
        let kind = item.root.kind;
        let definition = self.tree.types(self.module).get(spec);
        let status = status.map(|status| self.name(status));
        let mut derives = vec!["PartialEq"];
        derives.extend(definition.has_default.then_some("Default"));
        derives.extend((self.form != Form::Client).then_some("JsonSchema"));
        let mut attributes = outline(kind, &item.name, status.as_deref(), &derives);
        let about = description(kind.schema);
        if !about.is_empty() {
            attributes += &kube([text("doc", &about)]);
        }
        let about = doc::comment(&description(&kind.schema.properties["spec"]));
        let Some(StandIn::Newtype { name, module }) = &item.stand_in else {
            let extras = Extras {
                derive: Some("CustomResource"),
                attributes,
            };
            return about + &self.definition(&self.module.item(spec).name, definition, &extras);
        };
        let home = &self.tree.modules[*module];
        let inner = if home.path == self.module.path {
            self.name(spec)
        } else {
            self.module.path_to(home, 2) + "::" + &home.item(spec).name
        };
        let mut traits = vec!["CustomResource", "Clone", "Debug", "Default", "PartialEq"];
        traits.retain(|name| *name != "Default" || definition.has_default);
        let derive = self.derive(&traits);
        format!(
            "{about}{derive}{attributes}#[serde(transparent)]\npub struct {name}(pub {inner});\n"
        )
    }

    /// Writes a root struct that kube's derive cannot make. A second, empty kind with the same
    /// names has the derive, and the real root takes its traits from that one. `root` and `spec`
    /// name the structs of the empty kind.
    fn written(
        &mut self,
        item: &KindItem,
        definition: &Definition,
        root: &str,
        spec: &str,
    ) -> String {
        let kind = item.root.kind;
        let extras = Extras {
            derive: Some("Resource"),
            attributes: attribute("resource", [text("inherit", root)]),
        };
        self.imported("kube", "Resource");
        let about = doc::comment(&description(kind.schema));
        let has_status = kind.version.subresources.status;
        let status = has_status.then_some("serde_json::Value");
        paragraphs([
            about + &self.definition(&item.name, definition, &extras),
            self.constructor(&item.name, definition).unwrap_or_default(),
            format!("custom_resource!({}, {root});", item.name),
            format!(
                "/// Has the names of `{}`, for which kube's derive cannot make the right fields.\n\
                 #[derive(CustomResource, Clone, Debug, Serialize, Deserialize)]\n{}{}",
                item.name,
                outline(kind, root, status, &[]),
                block(&format!("pub struct {spec}"), ""),
            ),
        ])
    }

    /// `new(name, spec)`, as kube's derive has it. `None` unless the root has a spec, and needs no
    /// other field.
    fn constructor(&mut self, root: &str, definition: &Definition) -> Option<String> {
        let (mut parameter, mut values) = (None, String::new());
        for field in definition.body.fields() {
            let value = match (&field.presence, &field.ty) {
                (_, Ty::ObjectMeta) => {
                    let fields = "name: Some(name.to_owned()),\n..Default::default()";
                    block(&self.ty(&field.ty), fields)
                }
                _ if field.name == "spec" => {
                    let (mut ty, mut value) = (&field.ty, "spec".to_owned());
                    while let Ty::Option(inner) = ty {
                        (ty, value) = (inner, format!("Some({value})"));
                    }
                    parameter = Some(ty);
                    value
                }
                (Presence::Default(Literal::String(text)), _) => {
                    format!("{}.to_owned()", literal::string(text))
                }
                (Presence::Optional | Presence::OptionalOrNull, _) => "None".to_owned(),
                (Presence::Others, _) => "BTreeMap::new()".to_owned(),
                _ => return None,
            };
            values += &if value == field.identifier {
                format!("{value},\n")
            } else {
                format!("{}: {value},\n", field.identifier)
            };
        }
        let head = format!(
            "pub fn new(name: &str, spec: {}) -> Self",
            self.ty(parameter?)
        );
        let function = block(&head, &block("Self", &values));
        Some(block(&format!("impl {root}"), &function))
    }
}

/// All the `#[kube(..)]` attributes except `doc`. `root` is the name of the struct that the derive
/// is to make.
fn outline(kind: Kind, root: &str, status: Option<&str>, derives: &[&str]) -> String {
    let (crd, version) = (kind.crd, kind.version);
    let names = &crd.names;
    let flag = |is_set: bool, flag: &str| is_set.then(|| flag.to_owned());
    let (group, kind) = (text("group", &crd.group), text("kind", &names.kind));
    let mut lines = kube([group, text("version", &version.name), kind]);
    let has_own_singular = names.singular != names.kind.to_ascii_lowercase();
    lines += &kube([
        (root != names.kind).then(|| text("root", root)),
        Some(text("plural", &names.plural)),
        has_own_singular.then(|| text("singular", &names.singular)),
        flag(crd.scope == Scope::Namespaced, "namespaced"),
        status.map(|status| text("status", status)),
    ]);
    let short_names = names.short_names.iter().map(|name| text("shortname", name));
    lines += &kube(short_names.chain(names.categories.iter().map(|name| text("category", name))));
    let deprecated = match &version.deprecation_warning {
        Some(warning) => Some(text("deprecated", warning)),
        None => flag(version.deprecated, "deprecated"),
    };
    let served = flag(!version.served, "served = false");
    let storage = flag(!version.storage, "storage = false");
    lines += &kube([served, storage, deprecated]);
    // kube's own schema is turned off, because crdgen writes the schema, and kube panics on some
    // valid types.
    let derives = derives.iter().map(|name| text("derive", name));
    lines += &kube([text("schema", "disabled")].into_iter().chain(derives));
    if status.is_some()
        && let Some(scale) = &version.subresources.scale
    {
        let mut paths = vec![
            text("spec_replicas_path", &scale.spec_replicas_path),
            text("status_replicas_path", &scale.status_replicas_path),
        ];
        let selector = scale.label_selector_path.as_ref();
        paths.extend(selector.map(|path| text("label_selector_path", path)));
        lines += &kube([format!("scale({})", paths.join(", "))]);
    }
    let selectable = version.selectable_fields.iter();
    lines += &kube(selectable.map(|field| text("selectable", &field.json_path)));
    // kube 2 takes a column only as JSON.
    let column = |column: &Column| kube([text("printcolumn", &json!(column).to_string())]);
    lines + &String::from_iter(version.columns.iter().map(column))
}

fn kube<A: Into<Option<String>>>(arguments: impl IntoIterator<Item = A>) -> String {
    attribute("kube", arguments)
}

fn description(schema: &Schema) -> String {
    doc::markdown(schema.description.as_deref().unwrap_or_default())
}

fn text(key: &str, value: &str) -> String {
    format!("{key} = {}", literal::string(value))
}
