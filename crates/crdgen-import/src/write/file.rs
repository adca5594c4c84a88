//! Writes one file of types, and collects the `use` lines that the file needs.

use std::collections::{BTreeMap, BTreeSet};

use crate::modules::{Home, Module, Tree};
use crate::request::Form;
use crate::syntax::code::{paragraphs, use_line};
use crate::syntax::marker::{self, Marker};
use crate::types::{Ty, TypeId};

const META: &str = "k8s_openapi::apimachinery::pkg::apis::meta";
const INTSTR: &str = "k8s_openapi::apimachinery::pkg::util::intstr";

pub(super) struct FileWriter<'s, 'c> {
    pub tree: &'s Tree<'c>,
    pub module: &'s Module<'c>,
    pub file: &'s str,
    pub form: Form,
    /// The names to import, by the path of their module.
    imports: BTreeMap<String, BTreeSet<String>>,
}

impl<'s, 'c> FileWriter<'s, 'c> {
    pub(super) fn new(
        tree: &'s Tree<'c>,
        module: &'s Module<'c>,
        file: &'s str,
        form: Form,
    ) -> Self {
        Self {
            tree,
            module,
            file,
            form,
            imports: BTreeMap::new(),
        }
    }

    pub(super) fn imported(&mut self, path: &str, name: &str) -> String {
        let names = self.imports.entry(path.to_owned()).or_default();
        names.insert(name.to_owned());
        name.to_owned()
    }

    /// The path of an item in the module `stored`, which stands beside the groups' modules.
    pub(super) fn stored(&mut self, item: &str) -> String {
        format!("{}::{item}", self.imported("super::super::super", "stored"))
    }

    pub(super) fn name(&mut self, id: TypeId) -> String {
        let item = self.module.item(id);
        match &item.home {
            Home::File(file) if file == self.file => item.name.clone(),
            _ => self.imported("super", &item.name),
        }
    }

    pub(super) fn ty(&mut self, ty: &Ty) -> String {
        match ty {
            Ty::Bool => "bool".to_owned(),
            Ty::Integer(integer) => integer.name.to_owned(),
            Ty::Float => "f64".to_owned(),
            Ty::String => "String".to_owned(),
            Ty::Number => "serde_json::Number".to_owned(),
            Ty::Stored(stored) => self.stored(stored.name()),
            Ty::ObjectMeta => {
                self.imported(META, "v1 as metav1");
                "metav1::ObjectMeta".to_owned()
            }
            Ty::IntOrString => self.imported(INTSTR, "IntOrString"),
            Ty::Value => self.imported("serde_json", "Value"),
            Ty::Option(inner) => format!("Option<{}>", self.ty(inner)),
            Ty::List(inner) => format!("Vec<{}>", self.ty(inner)),
            Ty::Map(inner) => format!(
                "{}<String, {}>",
                self.imported("std::collections", "BTreeMap"),
                self.ty(inner)
            ),
            Ty::Defined(id) => self.name(*id),
            Ty::Kubernetes(embedding) => {
                let (module, alias) = embedding.module();
                let (group, version) = module.rsplit_once("::").unwrap_or_default();
                self.imported(group, &format!("{version} as {alias}"));
                format!("{alias}::{}", embedding.type_name())
            }
        }
    }

    /// A `#[derive(..)]` of the traits in `first`, followed by the traits of serde and schemars.
    pub(super) fn derive(&mut self, first: &[&str]) -> String {
        let mut traits = Vec::from_iter(first.iter().map(|&name| name.to_owned()));
        traits.extend(["Serialize", "Deserialize"].map(|name| self.imported("serde", name)));
        if self.form != Form::Client {
            traits.push(self.imported("schemars", "JsonSchema"));
        }
        format!("#[derive({})]\n", traits.join(", "))
    }

    pub(super) fn markers<'m>(&self, markers: impl IntoIterator<Item = &'m Marker>) -> String {
        if self.form == Form::Client {
            return String::new();
        }
        marker::attributes(markers)
    }

    /// The text of the whole file. The imports are in three groups: the standard library, other
    /// crates, and the parent module.
    pub(super) fn finish(self, about: &str, items: impl IntoIterator<Item = String>) -> String {
        let mut imports = [const { String::new() }; 3];
        for (path, names) in self.imports {
            let group = match path.split("::").next() {
                Some("std") => 0,
                Some("super") => 2,
                _ => 1,
            };
            imports[group] += &use_line(&path, &Vec::from_iter(names));
        }
        let head = [format!("//! {about}\n")].into_iter();
        paragraphs(head.chain(imports).chain(items))
    }
}
