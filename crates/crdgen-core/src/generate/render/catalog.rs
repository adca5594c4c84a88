//! Finds the named types in an API's schemas. A CRD repeats a type in full wherever it is used.

use std::collections::{HashMap, HashSet};
use std::ptr;

use crdgen_engine::model::{Edge, Node, Schema, Type};

use super::api::Api;

/// A struct or an enum, at the first place where it is used.
pub(super) struct Named<'c> {
    /// The name is unique in the API, even ignoring letter case. Kubernetes' own types have names
    /// like `io.k8s.api.core.v1.PodSpec`.
    pub name: String,
    pub schema: &'c Schema,
}

#[derive(Default)]
pub(super) struct Catalog<'c> {
    /// The kinds come before the other types.
    types: Vec<Named<'c>>,
    /// Maps the address of a schema node to the index of its type in `types`.
    uses: HashMap<*const Schema, usize>,
    by_rust_name: HashMap<&'c str, Vec<usize>>,
    taken: HashSet<String>,
}

impl<'c> Catalog<'c> {
    pub(super) fn new(api: &Api<'c>) -> Self {
        let mut catalog = Self::default();
        for kind in &api.kinds {
            catalog.add(kind.name(), kind.schema);
            let list = kind.crd.names.list_kind.to_ascii_lowercase();
            catalog.taken.insert(list);
        }
        for kind in &api.kinds {
            kind.schema.walk_while(|node| catalog.visit(node));
        }
        catalog
    }

    /// The type of this node. Only the first use of a type is entered, so the nodes below a later
    /// use give `None`.
    pub(super) fn get(&self, schema: &Schema) -> Option<&Named<'c>> {
        self.types.get(*self.uses.get(&ptr::from_ref(schema))?)
    }

    /// Records the node's type, and gives whether the walk should enter the node's children.
    fn visit(&mut self, node: &Node<'c, '_>) -> bool {
        let Some((parent, edge)) = node.parent else {
            return true;
        };
        let schema = node.schema;
        let rust_name = schema.origin.type_name.as_deref();
        if edge.is_junctor() || parent.parent.is_none() && edge == Edge::Field("metadata") {
            return false;
        }
        if schema.origin.recursive {
            let same = |up: &&Node| up.schema.origin.type_name.as_deref() == rust_name;
            let index = parent.lineage().find(same).and_then(|up| self.index(up));
            self.uses.extend(index.map(|i| (ptr::from_ref(schema), i)));
            return false;
        }
        if !deserves_name(schema) {
            return true;
        }
        let Some(rust_name) = rust_name else {
            self.add(&self.name_from_place(node), schema);
            return true;
        };
        let mut namesakes = self.by_rust_name.get(rust_name).into_iter().flatten();
        if let Some(&index) = namesakes.find(|&&i| alike(self.types[i].schema, schema)) {
            self.uses.insert(ptr::from_ref(schema), index);
            return false;
        }
        let index = self.add(rust_name, schema);
        self.by_rust_name.entry(rust_name).or_default().push(index);
        true
    }

    fn index(&self, node: &Node) -> Option<usize> {
        self.uses.get(&ptr::from_ref(node.schema)).copied()
    }

    /// A hand-written schema has no type names, so a name is made from the names of the owner and
    /// the field, as in `CertificateSpecPrivateKey`. The name changes only when the field moves.
    fn name_from_place(&self, node: &Node) -> String {
        let mut fields = Vec::new();
        for up in node.lineage() {
            if let Some(owner) = self.get(up.schema) {
                fields.push(owner.name.clone());
                break;
            }
            if let Some(Edge::Field(field)) = up.edge() {
                fields.push(pascal_case(field));
            }
        }
        fields.into_iter().rev().collect()
    }

    fn add(&mut self, wanted: &str, schema: &'c Schema) -> usize {
        let legal = |c: char| c.is_ascii_alphanumeric() || "._-".contains(c);
        let wanted = wanted.replace(|c| !legal(c), "_");
        let mut name = wanted.clone();
        let mut number = 1;
        while !self.taken.insert(name.to_ascii_lowercase()) {
            number += 1;
            name = format!("{wanted}{number}");
        }
        let index = self.types.len();
        self.types.push(Named { name, schema });
        self.uses.insert(ptr::from_ref(schema), index);
        index
    }
}

impl<'c> Named<'c> {
    /// The description of the type itself, and not of a field that has this type.
    pub(super) fn description(&self) -> Option<&'c str> {
        let origin = &self.schema.origin;
        match origin.type_name {
            Some(_) => origin.type_doc.as_deref(),
            None => self.schema.description.as_deref(),
        }
    }
}

/// Turns `my-app.example` into `MyAppExample`.
pub(super) fn pascal_case(text: &str) -> String {
    let capitalised = |word: &str| {
        let (first, rest) = word.split_at_checked(1).unwrap_or_default();
        first.to_ascii_uppercase() + rest
    };
    let words = text.split(|c: char| !c.is_ascii_alphanumeric());
    words.map(capitalised).collect()
}

fn deserves_name(schema: &Schema) -> bool {
    let is_struct = schema.is(Type::Object) && schema.values().is_none();
    let is_enum = !schema.allowed_values().is_empty();
    !schema.properties.is_empty() || schema.origin.type_name.is_some() && (is_struct || is_enum)
}

/// Whether two uses of a Rust name can share a definition. They may not, because two modules may
/// each have a `Port`, and a marker on a field may narrow the field's type. The description,
/// default, nullability, rules and merge strategy belong to the field, so they are not compared.
fn alike(a: &Schema, b: &Schema) -> bool {
    fn own(schema: &Schema) -> impl PartialEq {
        let any_of = schema.allowed_values().is_empty().then_some(&schema.any_of);
        (
            (schema.ty, &schema.required, schema.allowed_values()),
            (&schema.all_of, any_of, &schema.one_of, &schema.not),
            (schema.min_properties, schema.max_properties),
            (schema.min_length, schema.max_length, &schema.pattern),
            (schema.minimum, schema.maximum, &schema.format),
            (schema.preserve_unknown_fields, schema.embedded_resource),
            (&schema.additional_properties, &schema.origin.type_doc),
        )
    }
    // Types that contain each other are cut off at a different depth in each use.
    let same_field = |(a, b): (&Schema, &Schema)| a == b || is_cut_off(a) && is_cut_off(b);
    a.origin.is_named_by_shape && b.origin.is_named_by_shape
        || own(a) == own(b)
            && a.properties.keys().eq(b.properties.keys())
            && (a.properties.values().zip(b.properties.values())).all(same_field)
}

fn is_cut_off(schema: &Schema) -> bool {
    let mut found = false;
    schema.walk_while(|node| {
        found |= node.schema.origin.recursive;
        !found
    });
    found
}
