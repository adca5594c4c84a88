//! One file of types, and what it has to import.

use std::collections::{BTreeMap, BTreeSet};

use crdgen_core::__private::Form;

use super::paragraphs;
use crate::modules::{Home, Module, Tree};
use crate::syntax::layout::{self, version_order};
use crate::types::{Marker, Ty, TypeId};

const META: &str = "k8s_openapi::apimachinery::pkg::apis::meta";

pub(super) struct Source<'s, 'c> {
    pub tree: &'s Tree<'c>,
    pub module: &'s Module<'c>,
    pub file: &'s str,
    pub form: Form,
    /// Names, by the path that they come from.
    imports: BTreeMap<String, BTreeSet<String>>,
}

impl<'s, 'c> Source<'s, 'c> {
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

    /// Imports `name`, and gives it.
    pub(super) fn imported(&mut self, path: &str, name: &str) -> String {
        self.imports
            .entry(path.to_owned())
            .or_default()
            .insert(name.to_owned());
        name.to_owned()
    }

    pub(super) fn name(&mut self, id: TypeId) -> String {
        let item = self.module.item(id);
        match &item.home {
            Home::File(file) if file == self.file => item.name.clone(),
            _ => self.imported("super", &item.name),
        }
    }

    pub(super) fn ty(&mut self, ty: &Ty) -> String {
        let mut meta = |name| {
            self.imported(META, "v1 as metav1");
            format!("metav1::{name}")
        };
        match ty {
            Ty::Bool => "bool".to_owned(),
            Ty::Integer(integer) => integer.name.to_owned(),
            Ty::Float => "f64".to_owned(),
            Ty::String => "String".to_owned(),
            Ty::Time => meta("Time"),
            Ty::ObjectMeta => meta("ObjectMeta"),
            Ty::Quantity => {
                self.imported("k8s_openapi::apimachinery::pkg::api::resource", "Quantity")
            }
            Ty::IntOrString => self.imported(
                "k8s_openapi::apimachinery::pkg::util::intstr",
                "IntOrString",
            ),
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

    /// `#[derive(..)]`, with `first` before the traits that every type has.
    pub(super) fn derive(&mut self, first: &[&str]) -> String {
        let mut traits = Vec::from_iter(first.iter().map(|&name| name.to_owned()));
        traits.extend(["Serialize", "Deserialize"].map(|name| self.imported("serde", name)));
        if self.form != Form::Client {
            traits.push(self.imported("schemars", "JsonSchema"));
        }
        format!("#[derive({})]\n", traits.join(", "))
    }

    pub(super) fn markers(&mut self, markers: &[Marker]) -> String {
        let is_wanted = self.form != Form::Client;
        let attribute = |marker: &Marker| match marker {
            Marker::Schemars(text) => format!("#[schemars({text})]\n"),
            Marker::Transform(text) => {
                self.imported("crdgen", "marker");
                format!("#[schemars(transform = {text})]\n")
            }
        };
        markers
            .iter()
            .filter(|_| is_wanted)
            .map(attribute)
            .collect()
    }

    /// The whole file. Imports stand in three groups: the standard library's, other crates', our own.
    pub(super) fn finish(self, about: &str, items: impl IntoIterator<Item = String>) -> String {
        let mut groups = [Vec::new(), Vec::new(), Vec::new()];
        for (path, names) in self.imports {
            let group = match path.split("::").next() {
                Some("std") => 0,
                Some("super") => 2,
                _ => 1,
            };
            groups[group].push(layout::import(
                &format!("use {path}"),
                names.into_iter().collect(),
            ));
        }
        let imports = groups.map(|mut lines| {
            lines.sort_by_cached_key(|line| version_order(line));
            lines.concat()
        });
        paragraphs(
            [format!("//! {about}\n")]
                .into_iter()
                .chain(imports)
                .chain(items),
        )
    }
}
