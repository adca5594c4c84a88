//! Decides whether a schema node is meant as one of Kubernetes' own types, and as which.

use std::cmp::Reverse;

use crdgen_core::toolkit::{pascal_case, singular, snake_case};
use crdgen_engine::model::Schema;

use super::fit::{Fit, starts_alike};
use super::known::{KNOWN, KnownType};
use super::newer_fields;

/// A node with fewer fields than this, counting nested fields, may look like a known type by
/// chance. Its descriptions or its field's name must then show that it is that type.
const FEWEST_FIELDS: usize = 5;

/// The field that holds a node, perhaps in a list or a map.
#[derive(Clone, Copy)]
pub(crate) struct Holder<'c> {
    /// The object that declares the field.
    pub owner: &'c Schema,
    pub field: &'c str,
}

/// What speaks for a known type, the weightiest evidence first. A greater likeness is better.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Likeness {
    /// How many descriptions are as in Kubernetes, the node's own included.
    descriptions: usize,
    /// Whether Kubernetes has the type under a name like that of the field.
    is_named_alike: bool,
    /// How many fields the node lacks that the type has always had.
    missing_fields: Reverse<usize>,
    /// How many words of the field's name are in the type's name.
    shared_words: usize,
    /// How many of the field's neighbours stand beside the type in Kubernetes too.
    shared_neighbours: usize,
    /// How often Kubernetes uses the type.
    uses: usize,
}

struct Candidate {
    known: &'static KnownType,
    fit: Fit,
    likeness: Likeness,
    /// Whether the node is too much like the type for that to be chance.
    is_convincing: bool,
}

/// `None` if the node is like no known type, or equally like two.
pub(super) fn recognise(schema: &Schema, holder: Holder) -> Option<(&'static KnownType, Fit)> {
    let candidates = KNOWN.iter();
    let mut candidates =
        Vec::from_iter(candidates.filter_map(|known| Candidate::new(schema, holder, known)));
    if !candidates.iter().any(|one| one.is_convincing) {
        return None;
    }
    candidates.sort_by(|a, b| a.likeness.cmp(&b.likeness));
    let best = candidates.pop()?;
    let is_ambiguous = (candidates.last()).is_some_and(|second| second.likeness == best.likeness);
    (!is_ambiguous).then_some((best.known, best.fit))
}

impl Candidate {
    fn new(schema: &Schema, holder: Holder, known: &'static KnownType) -> Option<Self> {
        let name = known.rust_name();
        if newer_fields::TYPES.contains(&name) || schema.properties.is_empty() {
            return None;
        }
        let fit = Fit::of(schema, known.schema).ok()?;
        // A CRD that was built with an older Kubernetes lacks the fields that were added later.
        let fields = known.schema.properties.keys();
        let original = Vec::from_iter(fields.filter(|field| !newer_fields::was_added(name, field)));
        let is_missing = |field: &&&String| !schema.properties.contains_key(**field);
        let missing = original.iter().filter(is_missing).count();
        if fit.needs_asking || missing * 3 > original.len() {
            return None;
        }

        let (field, type_name) = (name_of_one(holder.field), snake_case(name));
        let names = known.uses.iter().map(|(field, _)| name_of_one(field));
        let is_ending = |name: &String| field == *name || field.ends_with(&format!("_{name}"));
        let like_names = Vec::from_iter(names.filter(is_ending));
        // One common word, such as `options`, says little unless the type is called that too.
        let is_telling = |name: &String| name.contains('_') || type_name.starts_with(name.as_str());
        let is_shown_by_name =
            like_names.iter().any(is_telling) && missing == 0 && !fit.may_overflow;
        let is_described_alike = is_described_alike(schema, holder, known);
        let in_type_name = |word: &&str| type_name.split('_').any(|other| other == *word);
        Some(Self {
            known,
            is_convincing: fit.fields >= FEWEST_FIELDS
                || fit.described_alike * 2 > fit.fields
                || is_described_alike
                || is_shown_by_name,
            likeness: Likeness {
                descriptions: fit.described_alike + usize::from(is_described_alike),
                is_named_alike: !like_names.is_empty(),
                missing_fields: Reverse(missing),
                shared_words: field.split('_').filter(in_type_name).count(),
                shared_neighbours: shared_neighbours(holder, known),
                uses: known.uses.len(),
            },
            fit,
        })
    }
}

/// Turns `imagePullSecrets` into `image_pull_secret`.
fn name_of_one(field: &str) -> String {
    snake_case(&singular(&pascal_case(field)))
}

/// Whether the node or its field is described as the type is, or as a field of that type is.
fn is_described_alike(schema: &Schema, holder: Holder, known: &KnownType) -> bool {
    let own = [Some(schema), holder.owner.properties.get(holder.field)];
    let fields = known.uses.iter();
    let mut theirs = fields
        .map(|(field, owner)| &owner.properties[*field].description)
        .chain([&known.schema.origin.type_doc]);
    theirs.any(|theirs| {
        let is_alike = |own: &&Schema| starts_alike(own.description.as_deref(), theirs.as_deref());
        own.iter().flatten().any(is_alike)
    })
}

fn shared_neighbours(holder: Holder, known: &KnownType) -> usize {
    let shared = |(_, owner): &(&str, &Schema)| {
        let neighbours = holder.owner.properties.keys();
        neighbours
            .filter(|name| *name != holder.field && owner.properties.contains_key(*name))
            .count()
    };
    known.uses.iter().map(shared).max().unwrap_or_default()
}
