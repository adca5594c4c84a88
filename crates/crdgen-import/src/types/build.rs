//! Chooses the Rust type of each schema node, and finds the keywords that this type does not
//! generate by itself. Those keywords become markers.

use std::collections::{BTreeMap, BTreeSet};

use crdgen_core::toolkit::{
    ChosenName, Identities, Identity, Kind, PER_FIELD_KEYWORDS, Purpose, is_struct_or_enum,
    string_values,
};
use crdgen_engine::model::{Schema, Type};
use serde_json::{Value, json};

use super::markers::{KEEPS_UNKNOWN, Keywords, MAP_TYPE, RULES, markers, verbatim};
use super::model::{Definition, Ty, TypeId};
use crate::kubernetes::{Embedding, Holder};
use crate::request::{Form, Request};
use crate::syntax::marker::Marker;

/// The Rust types of some kinds, which may share them.
pub(crate) struct Types<'c> {
    pub identities: Identities<'c>,
    pub(super) request: &'c Request<'c>,
    /// For each type, the per-field keywords that all fields of this type share. They go on the
    /// type, and not on each field.
    pub(super) common: BTreeMap<Identity, Keywords>,
    /// The structs on the way to a type that the configuration names. None of them can be one of
    /// k8s-openapi's, since those hold only k8s-openapi's types.
    pub(super) around_own_names: BTreeSet<Identity>,
    pub(super) embeddings: BTreeMap<Identity, Option<Embedding>>,
    pub(super) definitions: BTreeMap<TypeId, Definition<'c>>,
}

/// The Rust type of a schema node, and what markers must add so that the type generates the node's
/// schema.
pub(super) struct TypeChoice {
    pub ty: Ty,
    /// The keywords that markers must still add. A null value means that the type generates a
    /// keyword that must be removed.
    pub remaining: Keywords,
    /// Markers that are already written, such as those for a list's items.
    pub inner: Vec<Marker>,
}

impl<'c> Types<'c> {
    pub(crate) fn new(kinds: &[Kind<'c>], request: &'c Request<'c>, chosen: &[ChosenName]) -> Self {
        let identities = Identities::of(kinds, chosen, Purpose::Code);
        let mut around_own_names = BTreeSet::new();
        let mut common = BTreeMap::<_, Keywords>::new();
        for &kind in kinds {
            for chosen in request.chosen_names {
                if chosen.kind_path.is_in(kind) && !chosen.is_kubernetes() {
                    let nodes = kind.schema.along(&chosen.kind_path.path);
                    around_own_names.extend(nodes.filter_map(|node| identities.get(node)));
                }
            }
            kind.schema.walk(|node| {
                let Some(identity) = identities.get(node.schema) else {
                    return;
                };
                let is_root_field = |name: &str| {
                    let field = kind.schema.properties.get(name);
                    field.is_some_and(|field| std::ptr::eq(field, node.schema))
                };
                let is_spec_or_status = is_root_field("spec") || is_root_field("status");
                let mut own = node.schema.own_keywords();
                own.retain(|keyword, _| {
                    if is_spec_or_status {
                        keyword != "description" && PER_FIELD_KEYWORDS.contains(&keyword.as_str())
                    } else {
                        keyword == RULES || keyword == MAP_TYPE
                    }
                });
                let common = common.entry(identity).or_insert_with(|| own.clone());
                common.retain(|keyword, value| own.get(keyword) == Some(value));
            });
        }
        Self {
            identities,
            request,
            common,
            around_own_names,
            embeddings: BTreeMap::new(),
            definitions: BTreeMap::new(),
        }
    }

    pub(crate) fn get(&self, id: TypeId) -> &Definition<'c> {
        &self.definitions[&id]
    }

    pub(super) fn has_default(&self, ty: &Ty) -> bool {
        match ty {
            Ty::Number | Ty::IntOrString | Ty::Stored(_) => false,
            Ty::Defined(id) => self.get(*id).has_default,
            Ty::Kubernetes(embedding) => embedding.has_default(),
            _ => true,
        }
    }

    pub(super) fn choose_type(&mut self, schema: &'c Schema, holder: Holder) -> TypeChoice {
        let mut remaining = schema.own_keywords();
        remaining.remove("description");
        let mut inner = Vec::new();
        let ty = match schema.ty {
            _ if is_opaque(schema) => return self.opaque(schema),
            _ if is_struct_or_enum(schema) => {
                remaining.retain(|keyword, _| PER_FIELD_KEYWORDS.contains(&keyword.as_str()));
                self.struct_or_enum(schema, holder, &mut remaining, &mut inner)
            }
            Some(Type::Array) => self.list(schema, holder, &mut remaining, &mut inner),
            Some(Type::Object) => match schema.values() {
                Some(values) => {
                    let values = self.element_type(values, holder, "values", &mut inner);
                    // Without this marker, crdgen would generate a map of `Value`s as an object
                    // that keeps unknown fields.
                    if matches!(values, Ty::Value) && self.request.form == Form::Exact {
                        inner.insert(0, Marker::flag("preserve_unknown_fields").inside("values"));
                    }
                    Ty::Map(values.into())
                }
                None => {
                    self.implied(&mut remaining, KEEPS_UNKNOWN, json!(true));
                    Ty::Map(Ty::Value.into())
                }
            },
            _ => self.scalar(schema, &mut remaining),
        };
        remaining.remove("type");
        TypeChoice {
            ty,
            remaining,
            inner,
        }
    }

    /// Records that the Rust type generates this keyword by itself, so that it needs no marker. If
    /// the CRD lacks the keyword, an exact import removes it. Every import removes an unwanted
    /// `x-kubernetes-preserve-unknown-fields`.
    pub(super) fn implied(&self, remaining: &mut Keywords, keyword: &str, value: Value) {
        if remaining.get(keyword) == Some(&value) {
            remaining.remove(keyword);
        } else if self.request.form == Form::Exact || keyword == KEEPS_UNKNOWN {
            remaining.entry(keyword).or_insert(Value::Null);
        }
    }

    /// Chooses `serde_json::Value`, with one `Keywords` marker that holds the node's whole schema.
    pub(super) fn opaque(&self, schema: &Schema) -> TypeChoice {
        let mut remaining = match serde_json::to_value(schema) {
            Ok(Value::Object(keywords)) => keywords,
            _ => Keywords::new(),
        };
        remaining.remove("description");
        for keyword in [KEEPS_UNKNOWN, "nullable"] {
            remaining.entry(keyword).or_insert(Value::Null);
        }
        let default = remaining.remove_entry("default");
        let whole = verbatim(remaining);
        TypeChoice {
            ty: Ty::Value,
            remaining: default.into_iter().collect(),
            inner: vec![whole],
        }
    }

    fn list(
        &mut self,
        schema: &'c Schema,
        holder: Holder,
        remaining: &mut Keywords,
        inner: &mut Vec<Marker>,
    ) -> Ty {
        let items = match schema.items.as_deref() {
            Some(items) => self.element_type(items, holder, "items", inner),
            None => Ty::Value,
        };
        if matches!(&items, Ty::Kubernetes(embedding) if embedding.is_condition())
            && schema.list_type.is_none()
        {
            // crdgen makes a list of conditions a map keyed by `type`, which this CRD does not do.
            remaining.insert("x-kubernetes-list-type".to_owned(), Value::Null);
            remaining.insert("x-kubernetes-list-map-keys".to_owned(), Value::Null);
        }
        Ty::List(items.into())
    }

    /// The type of a list's items or a map's values. Their markers are wrapped in `key`, which is
    /// `items` or `values`, and added to `outer`.
    fn element_type(
        &mut self,
        schema: &'c Schema,
        holder: Holder,
        key: &str,
        outer: &mut Vec<Marker>,
    ) -> Ty {
        let TypeChoice {
            mut ty,
            mut remaining,
            inner,
        } = self.choose_type(schema, holder);
        if schema.nullable && !matches!(ty, Ty::Value) {
            remaining.remove("nullable");
            ty = Ty::Option(ty.into());
        }
        self.keep_enum_beside_null(schema, &mut remaining);
        let all = markers(schema, remaining).into_iter().chain(inner);
        outer.extend(all.map(|marker| marker.inside(key)));
        ty
    }

    /// For a nullable enum, crdgen moves `enum` into an `anyOf`, so that null is valid. An exact
    /// import undoes that.
    pub(super) fn keep_enum_beside_null(&self, schema: &Schema, remaining: &mut Keywords) {
        if schema.nullable
            && self.request.form == Form::Exact
            && !schema.enum_values.is_empty()
            && !string_values(schema).is_empty()
        {
            remaining.insert("enum".to_owned(), json!(schema.enum_values));
            let any_of = (!schema.any_of.is_empty()).then(|| json!(schema.any_of));
            remaining.insert("anyOf".to_owned(), any_of.into());
        }
    }

    /// The type of a struct or an enum: a type from k8s-openapi if one matches, and otherwise a new
    /// definition.
    fn struct_or_enum(
        &mut self,
        schema: &'c Schema,
        holder: Holder,
        remaining: &mut Keywords,
        inner: &mut Vec<Marker>,
    ) -> Ty {
        let Some(identity) = self.identities.get(schema) else {
            return Ty::Value;
        };
        if let Some(embedding) = self.embedding(identity, holder) {
            inner.extend(self.embedded_markers(&embedding, schema, remaining));
            return Ty::Kubernetes(embedding);
        }
        remaining.retain(|keyword, _| !self.common[&identity].contains_key(keyword));
        Ty::Defined(self.define(identity))
    }
}

/// Whether the node must become a `Value`, because any more exact Rust type would lose data that
/// the server stores.
pub(crate) fn is_opaque(schema: &Schema) -> bool {
    let has_members = !schema.properties.is_empty() || schema.additional_properties.is_some();
    match schema.ty {
        None => has_members || schema.items.is_some(),
        Some(_) if schema.int_or_string => true,
        Some(Type::Object) => schema.items.is_some(),
        // The objects in such a list keep their unknown fields, although their own schema is closed.
        Some(Type::Array) => has_members || schema.preserve_unknown_fields && holds_objects(schema),
        Some(_) => has_members || schema.items.is_some(),
    }
}

fn holds_objects(list: &Schema) -> bool {
    std::iter::successors(Some(list), |list| list.items.as_deref())
        .any(|item| item.is(Type::Object))
}
