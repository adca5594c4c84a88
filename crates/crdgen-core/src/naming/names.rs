//! A short name for each type of one version of a group, from the fields that hold it.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::fmt;

use crdgen_engine::model::{Edge, Path, Schema, Step};

use super::{Kind, Shape, Shapes, has_name, pascal_case, snake_case};

/// Names that the code around an imported type needs.
const RESERVED: [&str; 31] = [
    "BTreeMap",
    "Box",
    "Clone",
    "Copy",
    "CustomResource",
    "Debug",
    "Default",
    "Deserialize",
    "Eq",
    "Err",
    "From",
    "IntOrString",
    "Into",
    "Iterator",
    "JsonSchema",
    "None",
    "Ok",
    "Option",
    "PartialEq",
    "Present",
    "D",
    "Quantity",
    "Resource",
    "Result",
    "Self",
    "Serialize",
    "Sized",
    "Some",
    "String",
    "Value",
    "Vec",
];
/// A name that would be longer with its owner's before it takes only the owner's field's.
const LONGEST: usize = 30;
/// Words that say too little without their owner's name.
const VAGUE: [&str; 28] = [
    "Condition",
    "Config",
    "Configuration",
    "Data",
    "Entry",
    "From",
    "Item",
    "Items",
    "Key",
    "Kind",
    "List",
    "Match",
    "Metadata",
    "Mode",
    "Name",
    "Options",
    "Policy",
    "Ref",
    "Reference",
    "Rule",
    "Selector",
    "Settings",
    "Source",
    "Spec",
    "Status",
    "Template",
    "To",
    "Type",
];

/// A field of a kind, in one version or in all: `Certificate.spec.privateKey`.
#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    /// Of the kind. `None` stands for any.
    pub api_version: Option<String>,
    pub kind: String,
    pub path: Path,
}

/// The name that the type at a place is to have.
#[derive(Clone, Debug)]
pub struct ChosenName {
    pub place: Place,
    pub name: String,
}

pub struct Names {
    by_shape: BTreeMap<Shape, (String, Place)>,
    /// In lower case, since anchors and some file systems take no notice of case.
    taken: HashSet<String>,
}

/// A type, and how the kinds use it.
struct Found<'c> {
    shape: Shape,
    schema: &'c Schema,
    /// The first of its shallowest uses.
    place: Place,
    /// The kind, and the name of each field on the way there.
    trail: Vec<String>,
    /// The type that has that field, unless a root does.
    owner: Option<Shape>,
    /// The name of each field that holds it. A root's `status` has its kind's name before it.
    fields: Vec<String>,
}

impl Place {
    /// Reads a place as it is displayed.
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

    /// The struct or enum here. The place of a list or a map stands for what it holds.
    pub fn type_in<'c>(&self, kind: Kind<'c>) -> Option<&'c Schema> {
        let is_here = self.kind == kind.name()
            && self
                .api_version
                .as_ref()
                .is_none_or(|own| *own == kind.api_version());
        let inside = |schema: &&'c Schema| schema.items.as_deref().or(schema.values());
        let first = kind.schema.at(&self.path).filter(|_| is_here);
        std::iter::successors(first, inside).find(|schema| has_name(schema))
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(api_version) = &self.api_version {
            write!(f, "{api_version} ")?;
        }
        write!(f, "{}{}", self.kind, self.path)
    }
}

impl Names {
    /// Of two chosen names for one type, or one for two, the earlier wins.
    pub fn of(kinds: &[Kind], shapes: &Shapes, chosen: &[ChosenName]) -> Self {
        let of_kinds = kinds
            .iter()
            .flat_map(|kind| [kind.name(), &kind.crd.names.list_kind]);
        let mut names = Self {
            by_shape: BTreeMap::new(),
            taken: of_kinds.chain(RESERVED).map(str::to_lowercase).collect(),
        };
        for ChosenName { place, name } in chosen {
            for &kind in kinds {
                if let Some(shape) = place.type_in(kind).and_then(|schema| shapes.get(schema))
                    && !names.by_shape.contains_key(&shape)
                    && names.taken.insert(name.to_lowercase())
                {
                    let place = Place {
                        api_version: Some(kind.api_version()),
                        ..place.clone()
                    };
                    names.by_shape.insert(shape, (name.clone(), place));
                }
            }
        }
        for found in find(kinds, shapes) {
            if !names.by_shape.contains_key(&found.shape) {
                let owner = found.owner.and_then(|owner| names.get(owner));
                let name = names.claim(&found.candidates(owner));
                names.by_shape.insert(found.shape, (name, found.place));
            }
        }
        names
    }

    pub fn get(&self, shape: Shape) -> Option<&str> {
        self.by_shape.get(&shape).map(|(name, _)| name.as_str())
    }

    /// A place that has the type, by which a later run can give it the same name.
    pub fn place(&self, shape: Shape) -> Option<&Place> {
        self.by_shape.get(&shape).map(|(_, place)| place)
    }

    /// Takes the first of these names that is free, or else the last with a number.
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

    pub fn is_legal(name: &str) -> bool {
        name.starts_with(|first: char| first.is_ascii_uppercase())
            && name.chars().all(|letter| letter.is_ascii_alphanumeric())
    }

    /// Whether imported code has another use for this name.
    pub fn is_reserved(name: &str) -> bool {
        RESERVED.contains(&name)
    }
}

/// The shallowest types first, so that a new field seldom takes the name of an old one.
fn find<'c>(kinds: &[Kind<'c>], shapes: &Shapes) -> Vec<Found<'c>> {
    let (mut found, mut positions) = (Vec::<Found>::new(), HashMap::new());
    let mut queue = VecDeque::from_iter(kinds.iter().map(|kind| {
        let place = Place {
            api_version: Some(kind.api_version()),
            kind: kind.name().to_owned(),
            path: Path::root(),
        };
        (kind.schema, place, vec![type_name_of_kind(kind.name())])
    }));
    while let Some((owner, place, trail)) = queue.pop_front() {
        for (edge, mut schema) in owner.children() {
            let mut path = place.path.with(edge.step());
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
            let Some(shape) = shapes.get(schema).filter(|_| has_name(schema)) else {
                continue;
            };
            if is_many {
                field = singular(&field);
            }
            let position = *positions.entry(shape).or_insert(found.len());
            if position == found.len() {
                let place = Place {
                    path,
                    ..place.clone()
                };
                let trail = [&trail[..], &[field.clone()]].concat();
                queue.push_back((schema, place.clone(), trail.clone()));
                found.push(Found {
                    shape,
                    schema,
                    place,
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

/// A kind may have a hyphen, or start in lower case.
fn type_name_of_kind(kind: &str) -> String {
    match kind.starts_with(char::is_uppercase) && !kind.contains('-') {
        true => kind.to_owned(),
        false => pascal_case(kind),
    }
}

impl Found<'_> {
    /// The field's name, and then that with more and more of the names before it.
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
        let is_vague = |name: &str| VAGUE.contains(&name) || is_enum && words(name).len() == 1;
        let mut candidates = Vec::from_iter(Some(name.clone()).filter(|name| !is_vague(name)));
        if is_part_of_root && self.fields.len() == 1 {
            return vec![format!("{kind}{field}")];
        }
        let owner = owner.map(|owner| {
            ["Spec", "Status"]
                .iter()
                .find_map(|part| owner.strip_suffix(part))
                .unwrap_or(owner)
        });
        let owned = owner
            .filter(|owner| !name.starts_with(owner))
            .map(|owner| format!("{owner}{name}"));
        candidates.extend(owned.filter(|name| name.len() <= LONGEST));
        // `.spec` adds nothing to the kind's name.
        let owners = between
            .iter()
            .enumerate()
            .filter(|&(depth, owner)| depth > 0 || owner != "Spec");
        for owner in owners.map(|(_, owner)| owner).rev() {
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

/// The longest ending of most of the names: `SecretRef`, for `TokenSecretRef` and `KeySecretRef`.
fn common_ending(names: &[String]) -> Option<String> {
    let mut counts = BTreeMap::<String, usize>::new();
    for name in names {
        let words = words(name);
        for ending in BTreeSet::from_iter((0..words.len()).map(|first| words[first..].concat())) {
            *counts.entry(ending).or_default() += 1;
        }
    }
    let most = counts
        .into_iter()
        .filter(|(ending, count)| count * 2 > names.len() && !VAGUE.contains(&ending.as_str()));
    most.map(|(ending, _)| ending).max_by_key(String::len)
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
