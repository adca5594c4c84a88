//! Chooses a short name for each type in one API version, from the names of the fields that have
//! the type.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::fmt;

use crdgen_engine::model::{Edge, Path, Schema, Step};

use super::kind::Kind;
use super::shapes::{Shape, Shapes, is_struct_or_enum};
use super::words::{pascal_case, snake_case};

/// Imported code already uses these names, so no imported type may have them.
const RESERVED: &str = "\
    BTreeMap Box Clone Copy CustomResource Debug Default Deserialize Eq Err From IntOrString \
    Into Iterator JsonSchema None Ok Option PartialEq Present D Quantity Resource Result Self \
    Serialize Sized Some String Value Vec";
/// The parent type's name is used as a prefix only if the result has at most this many letters.
const LONGEST_NAME: usize = 30;
/// These words say too little to name a type by themselves, so they get a prefix.
const VAGUE: &str = "\
    Condition Config Configuration Data Entry From Item Items Key Kind List Match Metadata Mode \
    Name Options Policy Ref Reference Rule Selector Settings Source Spec Status Template To Type";

/// The path of a field in a kind, such as `Certificate.spec.privateKey`.
#[derive(Clone, Debug, PartialEq)]
pub struct KindPath {
    /// The kind's API version. `None` matches every version.
    pub api_version: Option<String>,
    /// The kind's name.
    pub kind: String,
    /// The path from the root of the object.
    pub path: Path,
}

/// A name for a type, from the configuration or from an earlier import.
#[derive(Clone, Debug)]
pub struct ChosenName {
    /// A field that has the type.
    pub kind_path: KindPath,
    /// The name that the type is to have.
    pub name: String,
}

/// The names of the types in one API version. No two types have the same name.
pub struct Names {
    by_shape: BTreeMap<Shape, (String, KindPath)>,
    /// The names in use. They are in lower case, because Markdown anchors and some file systems
    /// ignore case.
    taken: HashSet<String>,
}

/// A type that needs a name, and the fields that have this type.
struct FoundType<'c> {
    shape: Shape,
    schema: &'c Schema,
    /// The field of this type that is nearest to a root.
    kind_path: KindPath,
    /// The kind's name, followed by the name of each field on the way to `kind_path`.
    trail: Vec<String>,
    /// The type that declares the field at `kind_path`. `None` if the root of a kind declares it.
    owner: Option<Shape>,
    /// The names of all fields of this type, in Pascal case. The `status` of a `Cache` counts as
    /// `CacheStatus`.
    fields: Vec<String>,
}

impl KindPath {
    /// Parses `Cache.spec.storage` or `example.com/v1 Cache.spec.storage`.
    pub fn parse(text: &str) -> Option<Self> {
        let (api_version, rest) = match text.split_once(' ') {
            Some((first, rest)) if first.contains('/') && !first.contains('[') => {
                (Some(first.to_owned()), rest)
            }
            _ => (None, text),
        };
        let (kind, path) = rest.split_at(rest.find(['.', '['])?);
        let path = Path::parse(path).filter(|path| !kind.is_empty() && *path != Path::root())?;
        Some(Self {
            api_version,
            kind: kind.to_owned(),
            path,
        })
    }

    /// The struct or enum at this path in `kind`. For a list or a map, that is the type of its
    /// elements.
    pub fn type_in<'c>(&self, kind: Kind<'c>) -> Option<&'c Schema> {
        if !self.is_in(kind) {
            return None;
        }
        let inside = |schema: &&'c Schema| schema.items.as_deref().or(schema.values());
        let first = kind.schema.at(&self.path);
        std::iter::successors(first, inside).find(|schema| is_struct_or_enum(schema))
    }

    /// Whether the path is about this kind and version.
    pub fn is_in(&self, kind: Kind) -> bool {
        let is_version = |own: &String| *own == kind.api_version();
        self.kind == kind.name() && self.api_version.as_ref().is_none_or(is_version)
    }
}

impl fmt::Display for KindPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(api_version) = &self.api_version {
            write!(f, "{api_version} ")?;
        }
        write!(f, "{}{}", self.kind, self.path)
    }
}

impl Names {
    /// Names every type of the kinds. If two entries of `chosen` are about the same type, or give
    /// the same name, the earlier entry wins.
    pub fn of(kinds: &[Kind], shapes: &Shapes, chosen: &[ChosenName]) -> Self {
        let of_kinds = kinds.iter().map(|kind| &kind.crd.names);
        let of_kinds = of_kinds.flat_map(|names| [names.kind.as_str(), &names.list_kind]);
        let taken = of_kinds.chain(RESERVED.split(' ')).map(str::to_lowercase);
        let mut names = Self {
            by_shape: BTreeMap::new(),
            taken: taken.collect(),
        };
        for ChosenName { kind_path, name } in chosen {
            for &kind in kinds {
                if let Some(shape) = kind_path
                    .type_in(kind)
                    .and_then(|schema| shapes.get(schema))
                    && !names.by_shape.contains_key(&shape)
                    && names.taken.insert(name.to_lowercase())
                {
                    let kind_path = KindPath {
                        api_version: Some(kind.api_version()),
                        ..kind_path.clone()
                    };
                    names.by_shape.insert(shape, (name.clone(), kind_path));
                }
            }
        }
        for found in find(kinds, shapes) {
            if !names.by_shape.contains_key(&found.shape) {
                let owner = found.owner.and_then(|owner| names.get(owner));
                let name = names.claim(&found.candidates(owner));
                names.by_shape.insert(found.shape, (name, found.kind_path));
            }
        }
        names
    }

    /// The name of the type with this shape.
    pub fn get(&self, shape: Shape) -> Option<&str> {
        self.by_shape.get(&shape).map(|(name, _)| name.as_str())
    }

    /// The path of one field of this type. A later import finds the type by this path, and keeps
    /// its name.
    pub fn kind_path(&self, shape: Shape) -> Option<&KindPath> {
        self.by_shape.get(&shape).map(|(_, kind_path)| kind_path)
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

/// Lists the types, starting with those nearest to a root. They are named in this order, so a new
/// field deep in the schema seldom takes the name of an existing type.
fn find<'c>(kinds: &[Kind<'c>], shapes: &Shapes) -> Vec<FoundType<'c>> {
    let (mut found, mut positions) = (Vec::<FoundType>::new(), HashMap::new());
    let mut queue = VecDeque::from_iter(kinds.iter().map(|kind| {
        let kind_path = KindPath {
            api_version: Some(kind.api_version()),
            kind: kind.name().to_owned(),
            path: Path::root(),
        };
        (kind.schema, kind_path, vec![type_name_of_kind(kind.name())])
    }));
    while let Some((owner, kind_path, trail)) = queue.pop_front() {
        for (edge, mut schema) in owner.children() {
            let mut path = kind_path.path.with(edge.step());
            let mut field = match edge {
                Edge::Field("apiVersion" | "kind" | "metadata") if trail.len() == 1 => continue,
                Edge::Field(name) => pascal_case(name),
                Edge::Values => "Value".to_owned(),
                _ => continue,
            };
            let mut is_many = false;
            while let Some((step, inner)) =
                (schema.items.as_deref().map(|items| (Step::Items, items)))
                    .or(schema.values().map(|values| (Step::Values, values)))
            {
                path.push(step);
                (schema, is_many) = (inner, true);
            }
            let Some(shape) = shapes.of_struct_or_enum(schema) else {
                continue;
            };
            if is_many {
                field = singular(&field);
            }
            let position = *positions.entry(shape).or_insert(found.len());
            if position == found.len() {
                let kind_path = KindPath {
                    path,
                    ..kind_path.clone()
                };
                let trail = [&trail[..], &[field.clone()]].concat();
                queue.push_back((schema, kind_path.clone(), trail.clone()));
                found.push(FoundType {
                    shape,
                    schema,
                    kind_path,
                    trail,
                    owner: shapes.get(owner),
                    fields: Vec::new(),
                });
            }
            let is_status = trail.len() == 1 && field == "Status";
            found[position].fields.push(if is_status {
                format!("{}Status", trail[0])
            } else {
                field
            });
        }
    }
    found
}

/// A kind's name may have a hyphen or start in lower case, which a type's name may not.
fn type_name_of_kind(kind: &str) -> String {
    if kind.starts_with(char::is_uppercase) && !kind.contains('-') {
        kind.to_owned()
    } else {
        pascal_case(kind)
    }
}

impl FoundType<'_> {
    /// Names for the type, the best first: the field's name, and then that name with ever longer
    /// prefixes, such as `Tls`, `ServerTls` and `CacheServerTls`. `owner` is the name of the parent
    /// type.
    fn candidates(&self, owner: Option<&str>) -> Vec<String> {
        let is_enum = !self.schema.allowed_values().is_empty();
        let [kind, between @ .., field] = &self.trail[..] else {
            return Vec::new();
        };
        let is_part_of_root = between.is_empty() && ["Spec", "Status"].contains(&field.as_str());
        if !is_enum && self.schema.properties.is_empty() && !is_part_of_root {
            return vec!["Empty".to_owned(), format!("{kind}Empty")];
        }
        let mut name = common_ending(&self.fields).unwrap_or_else(|| field.clone());
        let needs_prefix = is_vague(&name) || is_enum && words(&name).len() == 1;
        let mut candidates = Vec::from_iter((!needs_prefix).then(|| name.clone()));
        if is_part_of_root && self.fields.len() == 1 {
            return vec![format!("{kind}{field}")];
        }
        if let Some(owner) = owner {
            let stem = owner.strip_suffix("Spec").or(owner.strip_suffix("Status"));
            let stem = stem.unwrap_or(owner);
            if !name.starts_with(stem) && stem.len() + name.len() <= LONGEST_NAME {
                candidates.push(format!("{stem}{name}"));
            }
        }
        // Nearly every field is below `.spec`, so that word would not tell two names apart.
        let owners = between.strip_prefix(&["Spec".to_owned()]);
        for owner in owners.unwrap_or(between).iter().rev() {
            if !name.starts_with(owner) {
                name = format!("{owner}{name}");
                if owner != "Status" && owner != "Spec" {
                    candidates.push(name.clone());
                }
            }
        }
        candidates.push(format!("{kind}{name}"));
        candidates
    }
}

/// The longest ending that more than half of the names share: `SecretRef`, for `TokenSecretRef` and
/// `KeySecretRef`.
fn common_ending(names: &[String]) -> Option<String> {
    let mut counts = BTreeMap::<String, usize>::new();
    for name in names {
        let words = words(name);
        for ending in BTreeSet::from_iter((0..words.len()).map(|first| words[first..].concat())) {
            *counts.entry(ending).or_default() += 1;
        }
    }
    counts.retain(|ending, count| *count * 2 > names.len() && !is_vague(ending));
    counts.into_keys().max_by_key(String::len)
}

fn is_vague(name: &str) -> bool {
    VAGUE.split(' ').any(|vague| vague == name)
}

fn words(name: &str) -> Vec<String> {
    snake_case(name).split('_').map(pascal_case).collect()
}

fn singular(name: &str) -> String {
    let endings = [
        ("Series", "Series"),
        ("Aliases", "Alias"),
        ("Statuses", "Status"),
        ("Cookies", "Cookie"),
        ("Caches", "Cache"),
        ("ies", "y"),
        ("sses", "ss"),
        ("ches", "ch"),
        ("shes", "sh"),
        ("xes", "x"),
        ("ss", "ss"),
        ("us", "us"),
        ("is", "is"),
        ("Tls", "Tls"),
        ("Dns", "Dns"),
        ("s", ""),
    ];
    let replaced =
        |(plural, one): (&str, &str)| Some(format!("{}{one}", name.strip_suffix(plural)?));
    endings
        .into_iter()
        .find_map(replaced)
        .unwrap_or_else(|| name.to_owned())
}
