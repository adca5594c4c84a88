//! Decides which structs and enums are one type.
//!
//! An equal shape is not enough: a `whitelist` is no `Blacklist`, and a field that is added to one
//! must not appear in the other. Two fields of equal shape have one type only if
//!
//! - their names end alike, as `tokenSecretRef` and `keySecretRef` do, or they have one description
//!   that names what they hold;
//! - the descriptions inside them agree; and
//! - they have not been given different names.

use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;
use std::ptr;

use crdgen_engine::model::Schema;

use super::chosen::{ChosenName, NameSource};
use super::kind::Kind;
use super::meaning::{subject, telling_ending};
use super::members::{held_type, members, root_members};
use super::shapes::{Fingerprint, Shapes};

/// An undocumented struct with fewer fields may have the shape of another by chance. A vague name,
/// such as `config`, then does not show that the two are one thing.
const FEWEST_FIELDS: usize = 3;

/// Identifies a type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Identity(usize);

/// What the types are for.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// Rust code. A struct with no description in it may be one type with a documented struct, as
    /// when a project strips the descriptions from its largest CRD.
    Code,
    /// The reference or OpenAPI, in which each field must show its own description and no other.
    Documentation,
}

/// The type of each struct and enum in some kinds. Nodes are found by their addresses, so the
/// schemas must not move.
pub struct Identities<'c> {
    by_address: HashMap<*const Schema, Identity>,
    types: Vec<MergedType<'c>>,
}

/// What the uses of a type have in common.
pub struct MergedType<'c> {
    /// One of the nodes that have the type. It is a documented node, if there is one.
    pub schema: &'c Schema,
    /// The description that all the uses have. `None` if they differ.
    pub description: Option<&'c str>,
    /// The name that was chosen for one of the uses.
    pub chosen: Option<ChosenName>,
}

/// A field of a type or of a kind's root.
struct Use<'c> {
    /// What the field calls one value.
    name: String,
    /// The kind's name, if this is a field of a root.
    root_of: Option<&'c str>,
    /// The field's struct or enum, in each place where the CRDs spell out the field's owner. The
    /// first node stands for them all.
    nodes: Vec<&'c Schema>,
    fingerprint: Fingerprint,
}

/// Uses that have one type.
type Group<'c> = Vec<Use<'c>>;

/// A name that was chosen for a node, and the API version of that node.
type Choice<'n> = (&'n ChosenName, String);

struct Merger<'n> {
    purpose: Purpose,
    choices: HashMap<*const Schema, Vec<Choice<'n>>>,
}

impl<'c> Identities<'c> {
    /// Finds the types in the schemas of `kinds`.
    pub fn of(kinds: &[Kind<'c>], chosen: &[ChosenName], purpose: Purpose) -> Self {
        let (shapes, merger) = (Shapes::of(kinds), Merger::new(kinds, chosen, purpose));
        let mut pending = BTreeMap::<_, Vec<_>>::new();
        let enqueue = |pending: &mut BTreeMap<_, Vec<_>>, name, root_of, nodes: Vec<&'c Schema>| {
            let fingerprint = shapes.get(nodes[0]);
            pending.entry(fingerprint.shape).or_default().push(Use {
                name,
                root_of,
                nodes,
                fingerprint,
            });
        };
        for &kind in kinds {
            for member in root_members(kind) {
                enqueue(
                    &mut pending,
                    member.name,
                    Some(kind.name()),
                    vec![member.schema],
                );
            }
        }
        let (mut by_address, mut types) = (HashMap::new(), Vec::new());
        // Outer shapes come first, so all the uses of a shape are known when it is its turn.
        while let Some((_, mut uses)) = pending.pop_last() {
            uses.sort_by_key(|one| one.fingerprint.position);
            for mut group in merger.groups(uses) {
                group.sort_by_key(|one| one.fingerprint.inner_docs.is_none());
                let nodes = Vec::from_iter(group.iter().flat_map(|one| one.nodes.iter().copied()));
                let identity = Identity(types.len());
                by_address.extend(nodes.iter().map(|&node| (ptr::from_ref(node), identity)));
                types.push(MergedType {
                    schema: nodes[0],
                    description: merger.description(&group),
                    chosen: merger.chosen(&group).cloned(),
                });
                for member in members(nodes[0]) {
                    let fields = nodes.iter().map(|node| &node.properties[member.field]);
                    let held = fields.filter_map(held_type).map(|(_, schema)| schema);
                    enqueue(&mut pending, member.name, None, held.collect());
                }
            }
        }
        Self { by_address, types }
    }

    /// The node's type. `None` for the root of a kind, and for a node that is no struct or enum.
    pub fn get(&self, schema: &Schema) -> Option<Identity> {
        self.by_address.get(&ptr::from_ref(schema)).copied()
    }

    /// What the uses of the type have in common.
    pub fn merged(&self, identity: Identity) -> &MergedType<'c> {
        &self.types[identity.0]
    }
}

impl<'c> Use<'c> {
    fn description(&self) -> Option<&'c str> {
        self.nodes[0].description.as_deref()
    }

    /// The part of the name that another use must share, and the description if that must be shared
    /// too. `None` if the name shows nothing.
    fn likeness(&self) -> Option<(String, Option<&'c str>)> {
        if let Some(ending) = telling_ending(&self.name) {
            return Some((ending, None));
        }
        let is_distinctive = self.fingerprint.inner_docs.is_some()
            || self.nodes[0].properties.len() >= FEWEST_FIELDS;
        match self.root_of {
            _ if is_distinctive => Some((self.name.clone(), None)),
            // The versions of a kind have the same fields.
            Some(kind) => Some((format!("{kind}.{}", self.name), None)),
            None => Some((self.name.clone(), Some(self.description()?))),
        }
    }
}

impl<'n> Merger<'n> {
    fn new(kinds: &[Kind], chosen: &'n [ChosenName], purpose: Purpose) -> Self {
        let mut choices = HashMap::<_, Vec<_>>::new();
        for name in chosen {
            for &kind in kinds {
                if let Some(node) = name.kind_path.type_in(kind) {
                    let of_node = choices.entry(ptr::from_ref(node)).or_default();
                    of_node.push((name, kind.api_version()));
                }
            }
        }
        Self { purpose, choices }
    }

    /// Sorts the uses of one shape into types.
    fn groups<'c>(&self, uses: Vec<Use<'c>>) -> Vec<Group<'c>> {
        let groups = gather(uses, Use::likeness).into_iter();
        let groups = groups.flat_map(|group| self.split_by_docs(group));
        let groups = join(groups, |group| {
            let description = self.description(group)?;
            subject(description).map(|_| (description, inner_docs(group)))
        });
        let groups = groups.flat_map(|group| self.split_by_choice(group));
        let groups = join(groups, |group| {
            let chosen = self.chosen(group)?;
            let docs = (self.purpose == Purpose::Documentation).then(|| inner_docs(group));
            (chosen.source == NameSource::Configuration).then_some((&chosen.name, docs))
        });
        groups.collect()
    }

    fn split_by_docs<'c>(&self, group: Group<'c>) -> Vec<Group<'c>> {
        let of_undocumented = match self.purpose {
            Purpose::Code => inner_docs(&group),
            Purpose::Documentation => None,
        };
        gather(group, |one| {
            Some(one.fingerprint.inner_docs.or(of_undocumented))
        })
    }

    /// Parts two uses to which one source gives different names in the same API version. Each
    /// version has its own names, and the configuration renames what an earlier import has named.
    fn split_by_choice<'c>(&self, group: Group<'c>) -> Vec<Group<'c>> {
        let conflict = |(a, version_a): &Choice, (b, version_b): &Choice| {
            a.source == b.source && version_a == version_b && a.name != b.name
        };
        let mut parts = Vec::<(Group, Vec<&Choice>)>::new();
        for one in group {
            let own = self.choices_of(&one);
            let agrees = |theirs: &[&Choice]| {
                !(own.iter()).any(|own| theirs.iter().any(|other| conflict(own, other)))
            };
            match parts.iter_mut().find(|(_, theirs)| agrees(theirs)) {
                Some((part, theirs)) => {
                    part.push(one);
                    theirs.extend(own);
                }
                None => parts.push((vec![one], own)),
            }
        }
        parts.into_iter().map(|(part, _)| part).collect()
    }

    fn choices_of(&self, one: &Use) -> Vec<&Choice<'n>> {
        let nodes = one.nodes.iter();
        let choices = nodes.filter_map(|&node| self.choices.get(&ptr::from_ref(node)));
        choices.flatten().collect()
    }

    fn chosen(&self, group: &[Use]) -> Option<&'n ChosenName> {
        let choices = group.iter().flat_map(|one| self.choices_of(one));
        choices
            .map(|(name, _)| *name)
            .min_by_key(|name| name.source)
    }

    /// The description that all the uses have.
    fn description<'c>(&self, group: &[Use<'c>]) -> Option<&'c str> {
        let all = group.iter().map(Use::description);
        let mut all = all.filter(|text| text.is_some() || self.purpose == Purpose::Documentation);
        let first = all.next()?;
        all.all(|text| text == first).then_some(first)?
    }
}

fn inner_docs(group: &[Use]) -> Option<u64> {
    group.iter().find_map(|one| one.fingerprint.inner_docs)
}

/// Gathers the items that have the same key, and keeps their order. An item without a key stays alone.
fn gather<T, K: Eq + Hash>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> Option<K>,
) -> Vec<Vec<T>> {
    let (mut groups, mut positions) = (Vec::<Vec<T>>::new(), HashMap::new());
    for item in items {
        let next = groups.len();
        let position = key(&item).map_or(next, |key| *positions.entry(key).or_insert(next));
        if position == next {
            groups.push(Vec::new());
        }
        groups[position].push(item);
    }
    groups
}

/// Joins the groups that have the same key.
fn join<'c, K: Eq + Hash>(
    groups: impl Iterator<Item = Group<'c>>,
    key: impl Fn(&Group<'c>) -> Option<K>,
) -> impl Iterator<Item = Group<'c>> {
    let gathered = gather(groups, key).into_iter();
    gathered.map(|groups| groups.into_iter().flatten().collect())
}
