//! Uses a type from k8s-openapi for a node, with markers that keep what the CRD says differently.

use crdgen_core::toolkit::Identity;
use crdgen_engine::model::{Path, Schema, Step};
use serde_json::Value;

use super::build::Types;
use super::markers::{Keywords, MAP_TYPE, markers, verbatim};
use super::model::Ty;
use crate::kubernetes::{Difference, Embedding, Holder};
use crate::request::Form;
use crate::syntax::literal;
use crate::syntax::marker::{Arguments, Marker};

impl<'c> Types<'c> {
    /// The type from k8s-openapi that stands for `identity`. It is decided once, at the first use.
    pub(super) fn embedding(&mut self, identity: Identity, holder: Holder) -> Option<Embedding> {
        if let Some(decided) = self.embeddings.get(&identity) {
            return decided.clone();
        }
        let merged = self.identities.merged(identity);
        let embedding = match &merged.chosen {
            Some(chosen) if chosen.is_kubernetes() => {
                Embedding::named(merged.schema, &chosen.name).ok()
            }
            Some(_) => None,
            None if self.around_own_names.contains(&identity) => None,
            None => Embedding::find(merged.schema, holder, self.request),
        };
        self.embeddings.insert(identity, embedding.clone());
        embedding
    }

    /// The markers for the inside of an embedded type. A map type that the CRD lacks is added to
    /// `remaining`, to be removed.
    pub(super) fn embedded_markers(
        &self,
        embedding: &Embedding,
        schema: &Schema,
        remaining: &mut Keywords,
    ) -> Vec<Marker> {
        if embedding.schema.map_type.is_some() {
            if embedding.schema.map_type == schema.map_type {
                remaining.remove(MAP_TYPE);
            } else {
                remaining.entry(MAP_TYPE).or_insert(Value::Null);
            }
        }
        let differences = embedding.differences(schema).into_iter();
        differences
            .flat_map(|difference| self.markers_for(difference))
            .collect()
    }

    fn markers_for(&self, difference: Difference) -> Vec<Marker> {
        let fields = |key, names: Vec<&str>| {
            let names = names.into_iter().map(literal::string);
            Marker::new(key, Arguments::List(names.collect()))
        };
        let mut all = markers(difference.schema, difference.added);
        if !difference.replaced.is_empty() {
            all.push(verbatim(difference.replaced));
        }
        if !difference.optional.is_empty() {
            all.push(fields("optional_fields", difference.optional));
        }
        if difference.has_more_fields && self.request.form == Form::Exact {
            let names = difference.schema.properties.keys().map(String::as_str);
            all.push(fields("keep_fields", names.collect()));
        }
        let path: Path = difference.path;
        let required = (difference.required.into_iter())
            .map(|name| Marker::flag("required").at(&path.with(Step::Field(name.to_owned()))));
        let all = all.into_iter().map(|marker| marker.at(&path));
        all.chain(required).collect()
    }
}

/// `without(..)`, for a field of this type whose CRD lacks some of what crdgen would add. The marker
/// must stand on the field itself, and has no effect inside `at`.
pub(super) fn without(ty: &Ty) -> Option<Marker> {
    let Ty::Kubernetes(embedding) = ty.innermost() else {
        return None;
    };
    let additions = embedding.left_out();
    (!additions.is_empty()).then(|| Marker::new("without", Arguments::Additions(additions)))
}
