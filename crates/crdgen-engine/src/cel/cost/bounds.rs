//! The keywords that limit a node's size, and how often they let a rule run.

use std::collections::HashMap;
use std::ptr;

use crate::Target;
use crate::cel::view::Role;
use crate::cel::{Ty, View};
use crate::model::{Node, Path, Schema, Type, keywords};
use crate::server_version::Feature;

/// The largest request that the server reads, in bytes.
const MAX_REQUEST: u64 = 3 << 20;
const LONGEST_NAME: u64 = 253;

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
    /// container is unbounded, the bounds of the other containers are ignored.
    pub(crate) fn runs(&self, view: View, containers: &[&Schema]) -> u64 {
        let mut bounds = containers.iter().map(|container| self.of(container));
        let product = bounds.try_fold(1_u64, |product, bound| Some(product.saturating_mul(bound?)));
        product.unwrap_or_else(|| MAX_REQUEST / (view.min_bytes() + 1))
    }
}

impl View<'_> {
    fn is_date(self) -> bool {
        self.schema.format.as_deref() == Some("date")
    }

    /// The fewest bytes that a value takes as JSON.
    pub(super) fn min_bytes(self) -> u64 {
        if self.element().is_some() || self.schema().is_none() {
            return 2;
        }
        match self.ty() {
            Ty::Dyn | Ty::Int | Ty::Double => 1,
            Ty::Duration => 3,
            Ty::Bool => 4,
            Ty::Timestamp if self.is_date() => 12,
            Ty::Timestamp => 21,
            Ty::Object(_) => {
                let mut required: Vec<_> = self.schema.required.iter().collect();
                required.sort_unstable();
                required.dedup();
                let entries = required.into_iter().filter_map(|name| {
                    let value = self.property(name)?;
                    let defaulted = value.schema().is_some_and(|s| s.default.is_some());
                    (!defaulted).then(|| name.len() as u64 + value.min_bytes() + 4)
                });
                2 + entries.sum::<u64>()
            }
            _ => 2,
        }
    }

    /// The most items, entries or bytes that the estimate allows for.
    pub(super) fn max_size(self, bounds: &Bounds, target: Target) -> u64 {
        let room = MAX_REQUEST - 2;
        let bound = match self.role {
            Role::SuppliedName { is_prefix } if target.has(Feature::BoundedNames) => {
                let field = if is_prefix { "generateName" } else { "name" };
                let declared = self.schema.at(&Path::of(["metadata", field]));
                let longest = LONGEST_NAME - u64::from(is_prefix);
                let stated = declared.and_then(|name| bounds.of(name));
                Some(stated.map_or(longest, |stated| stated.min(longest)))
            }
            _ => self.schema().and_then(|schema| bounds.of(schema)),
        };
        if let Some(element) = self.element() {
            let punctuation = if self.is_map() { 6 } else { 1 };
            return bound.unwrap_or_else(|| room / (element.min_bytes() + punctuation));
        }
        let values = self.schema().map_or(&[][..], |schema| &schema.enum_values);
        match (self.ty(), bound) {
            (Ty::Dyn, _) if !target.has(Feature::IntOrStringLength) => room,
            (Ty::String | Ty::Dyn, Some(characters)) => characters.wrapping_mul(4),
            (Ty::String, None) if !values.is_empty() => {
                let lengths = values
                    .iter()
                    .filter_map(|value| value.as_str())
                    .map(str::len);
                lengths.max().unwrap_or(0) as u64
            }
            (Ty::String | Ty::Dyn | Ty::Bytes, _) => bound.unwrap_or(room),
            (Ty::Timestamp, _) if self.is_date() => 12,
            (Ty::Timestamp | Ty::Duration, _) => 32,
            _ => 0,
        }
    }
}
