//! Chooses a short name for each type in one API version, from the names of the fields that have
//! the type. A name must be true of every such field.

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};

use crdgen_engine::model::{Path, Step};

use super::chosen::{ChosenName, KindPath};
use super::identity::{Identities, Identity, MergedType};
use super::kind::Kind;
use super::meaning::{common_ending, is_vague, subject, telling_ending};
use super::members::{Member, members, root_members, type_name_of_kind};
use super::words::words;

/// Imported code already uses these names, so no imported type may have them.
const RESERVED: &str = "\
    BTreeMap Box Clone Copy CustomResource Debug Default Deserialize Eq Err From IntOrString \
    Into Iterator JsonSchema None Ok Option PartialEq D Quantity Resource Result Self \
    Serialize Sized Some String Value Vec";
/// The parent type's name is used as a prefix only if the result has at most this many letters.
const LONGEST_NAME: usize = 30;

/// The names of the types in one API version. No two types have the same name.
pub struct Names {
    by_identity: BTreeMap<Identity, (String, KindPath)>,
    /// The names in use. They are in lower case, because Markdown anchors and some file systems
    /// ignore case.
    taken: HashSet<String>,
}

/// A type that needs a name, and what its uses have in common.
struct FoundType {
    identity: Identity,
    /// The field of this type that is nearest to a root.
    kind_path: KindPath,
    /// The distinct names of the fields that have this type.
    fields: Vec<String>,
    /// The distinct types that declare those fields. `None` stands for the root of a kind.
    owners: Vec<Option<Identity>>,
    /// The names of the fields that lie on the way to every use, the outermost first.
    ancestors: Vec<String>,
    /// The distinct kinds that use this type.
    kinds: Vec<String>,
}

impl Names {
    /// Names every type of the kinds. If two entries of `chosen` are about the same type, or give
    /// the same name, the earlier entry wins.
    pub fn of(kinds: &[Kind], identities: &Identities, chosen: &[ChosenName]) -> Self {
        let of_kinds = kinds.iter().map(|kind| &kind.crd.names);
        let of_kinds = of_kinds.flat_map(|names| [names.kind.as_str(), &names.list_kind]);
        let taken = of_kinds.chain(RESERVED.split(' ')).map(str::to_lowercase);
        let mut names = Self {
            by_identity: BTreeMap::new(),
            taken: taken.collect(),
        };
        for chosen in chosen.iter().filter(|chosen| !chosen.is_kubernetes()) {
            for &kind in kinds {
                let node = chosen.kind_path.type_in(kind);
                if let Some(identity) = node.and_then(|node| identities.get(node))
                    && !names.by_identity.contains_key(&identity)
                    && names.taken.insert(chosen.name.to_lowercase())
                {
                    let kind_path = KindPath {
                        api_version: Some(kind.api_version()),
                        ..chosen.kind_path.clone()
                    };
                    (names.by_identity).insert(identity, (chosen.name.clone(), kind_path));
                }
            }
        }
        for found in find(kinds, identities) {
            if !names.by_identity.contains_key(&found.identity) {
                let owner = match found.owners[..] {
                    [Some(only)] => names.get(only),
                    _ => None,
                };
                let name = names.claim(&found.candidates(identities.merged(found.identity), owner));
                (names.by_identity).insert(found.identity, (name, found.kind_path));
            }
        }
        names
    }

    /// The name of the type.
    pub fn get(&self, identity: Identity) -> Option<&str> {
        let (name, _) = self.by_identity.get(&identity)?;
        Some(name)
    }

    /// The path of one field of this type. A later import finds the type by this path, and keeps
    /// its name.
    pub fn kind_path(&self, identity: Identity) -> Option<&KindPath> {
        let (_, kind_path) = self.by_identity.get(&identity)?;
        Some(kind_path)
    }

    /// Reserves the first candidate that is free. If all are taken, it adds a number to the last
    /// candidate.
    pub fn claim(&mut self, candidates: &[String]) -> String {
        let last = candidates
            .iter()
            .rfind(|name| Self::is_legal(name))
            .map_or("Type", String::as_str);
        let numbered = (2..).map(|number| format!("{last}{number}"));
        (candidates.iter().cloned().chain(numbered))
            .filter(|name| Self::is_legal(name))
            .find(|name| self.taken.insert(name.to_lowercase()))
            .unwrap_or_default()
    }

    /// Whether the name is an ASCII capital followed by letters and digits.
    pub fn is_legal(name: &str) -> bool {
        name.starts_with(|first: char| first.is_ascii_uppercase())
            && name.chars().all(|letter| letter.is_ascii_alphanumeric())
    }

    /// Whether imported code has another use for this name.
    pub fn is_reserved(name: &str) -> bool {
        RESERVED.split(' ').any(|reserved| reserved == name)
    }
}

/// A field that [`find`] has yet to visit, and the way to it.
struct Visit<'c> {
    kind: Kind<'c>,
    member: Member<'c>,
    owner: Option<Identity>,
    owner_path: Path,
    ancestors: Vec<String>,
}

/// Lists the types, starting with those nearest to a root. They are named in this order, so a new
/// field deep in the schema seldom takes the name of an existing type.
fn find(kinds: &[Kind], identities: &Identities) -> Vec<FoundType> {
    let (mut found, mut positions) = (Vec::<FoundType>::new(), HashMap::new());
    let mut queue = VecDeque::from_iter(kinds.iter().flat_map(|&kind| {
        root_members(kind).map(move |member| Visit {
            kind,
            member,
            owner: None,
            owner_path: Path::root(),
            ancestors: Vec::new(),
        })
    }));
    while let Some(visit) = queue.pop_front() {
        let (kind, member, mut ancestors) = (visit.kind, visit.member, visit.ancestors);
        let Some(identity) = identities.get(member.schema) else {
            continue;
        };
        let mut path = visit.owner_path;
        path.push(Step::Field(member.field.to_owned()));
        member.steps.into_iter().for_each(|step| path.push(step));
        let position = *positions.entry(identity).or_insert(found.len());
        if position == found.len() {
            found.push(FoundType {
                identity,
                kind_path: KindPath {
                    api_version: Some(kind.api_version()),
                    kind: kind.name().to_owned(),
                    path: path.clone(),
                },
                fields: Vec::new(),
                owners: Vec::new(),
                ancestors: ancestors.clone(),
                kinds: Vec::new(),
            });
        }
        let found = &mut found[position];
        add_if_new(&mut found.fields, member.name.clone());
        add_if_new(&mut found.owners, visit.owner);
        add_if_new(&mut found.kinds, type_name_of_kind(kind));
        found.ancestors.retain(|name| ancestors.contains(name));
        match (visit.owner, member.field) {
            // Nearly every field is below `.spec`, so that word would not tell two names apart.
            (None, "spec") => {}
            (None, "status") => ancestors.push("Status".to_owned()),
            _ => ancestors.push(member.name),
        }
        queue.extend(members(member.schema).map(|member| Visit {
            kind,
            member,
            owner: Some(identity),
            owner_path: path.clone(),
            ancestors: ancestors.clone(),
        }));
    }
    found
}

fn add_if_new<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if !list.contains(&item) {
        list.push(item);
    }
}

impl FoundType {
    /// Names for the type, the best first: the fields' name, and then that name with ever longer
    /// prefixes, such as `Tls`, `ServerTls` and `CacheServerTls`. `owner` is the name of the parent
    /// type, if there is only one.
    fn candidates(&self, merged: &MergedType, owner: Option<&str>) -> Vec<String> {
        let subject = merged.description.and_then(subject);
        let ending = common_ending(&self.fields)
            .filter(|ending| self.fields.len() == 1 || telling_ending(ending).is_some());
        let plain = ending.or(subject.clone()).unwrap_or(self.fields[0].clone());
        let is_enum = !merged.schema.allowed_values().is_empty();
        let needs_prefix =
            is_vague(&plain) || is_enum && owner.is_some() && words(&plain).len() == 1;
        let mut candidates = Vec::from_iter((!needs_prefix).then(|| plain.clone()));
        if let Some(owner) = owner {
            let stem = owner.strip_suffix("Spec").or(owner.strip_suffix("Status"));
            let stem = stem.unwrap_or(owner);
            if !plain.starts_with(stem) && stem.len() + plain.len() <= LONGEST_NAME {
                candidates.push(format!("{stem}{plain}"));
            }
        }
        let mut name = plain.clone();
        for ancestor in self.ancestors.iter().rev() {
            if !name.starts_with(ancestor) {
                name.insert_str(0, ancestor);
                if ancestor != "Status" && ancestor != "Spec" {
                    candidates.push(name.clone());
                }
            }
        }
        match common_ending(&self.kinds) {
            Some(kind) if name.starts_with(&kind) => candidates.push(name),
            Some(kind) => candidates.push(kind + &name),
            None => candidates.extend(subject.into_iter().chain([plain, name])),
        }
        candidates
    }
}
