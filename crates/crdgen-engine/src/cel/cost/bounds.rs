//! The keywords that limit a node's size, and how often they let a rule run.

use std::collections::HashMap;
use std::ptr;

use crate::cel::View;
use crate::cel::view::MAX_REQUEST;
use crate::model::{Node, Schema, Type, keywords};

keywords! {
    /// The keyword that limits a node's size.
    Bound { Items = "maxItems", Properties = "maxProperties", Length = "maxLength" }
}

impl Bound {
    /// The lists and maps around a node. Its rules run once for each of their elements.
    pub(crate) fn containers<'s>(node: &Node<'s, '_>) -> Vec<&'s Schema> {
        let above = node.lineage().skip(1).map(|node| node.schema);
        above
            .filter(|schema| matches!(Self::of(schema), Some(Self::Items | Self::Properties)))
            .collect()
    }

    pub(crate) fn of(schema: &Schema) -> Option<Self> {
        match schema.ty {
            Some(Type::Array) => Some(Self::Items),
            Some(Type::Object) => schema
                .additional_properties
                .as_ref()
                .map(|_| Self::Properties),
            Some(Type::String) => Some(Self::Length),
            _ => schema.int_or_string.then_some(Self::Length),
        }
    }
}

/// A schema's bounds. Some can be overridden, to see what a rule would cost with other bounds.
#[derive(Default)]
pub(crate) struct Bounds(HashMap<usize, u64>);

impl Bounds {
    pub(crate) fn set(&mut self, schema: &Schema, bound: u64) {
        self.0.insert(ptr::from_ref(schema).addr(), bound);
    }

    pub(crate) fn of(&self, schema: &Schema) -> Option<u64> {
        let declared = match Bound::of(schema)? {
            Bound::Items => schema.max_items,
            Bound::Properties => schema.max_properties,
            Bound::Length => schema.max_length,
        };
        let tried = self.0.get(&ptr::from_ref(schema).addr()).copied();
        tried.or(declared.map(|bound| bound.max(0).unsigned_abs()))
    }

    /// How many times a rule at `view` can run on one object, within these lists and maps. If any
    /// is unbounded, the others' bounds count for nothing.
    pub(crate) fn runs(&self, view: View, containers: &[&Schema]) -> u64 {
        let mut bounds = containers.iter().map(|container| self.of(container));
        let product = bounds.try_fold(1_u64, |product, bound| Some(product.saturating_mul(bound?)));
        product.unwrap_or_else(|| MAX_REQUEST / (view.min_bytes() + 1))
    }
}
