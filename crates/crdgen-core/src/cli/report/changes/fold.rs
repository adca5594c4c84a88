//! Merges the changes that have one cause, so that a report tells the cause once, with its places.

use std::collections::{BTreeSet, HashMap, HashSet};

use crdgen_engine::diff::{Cause, Change, ChangeKind, Impact, Proof};
use crdgen_engine::manifest::to_yaml;
use crdgen_engine::model::{Location, Path, floor_boundary};
use serde_json::Value;

use crate::project::release::GatedChange;

/// The most places that are listed below a change.
const LISTED_PLACES: usize = 10;

/// The heading that a change stands under, in the order of the report.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Section {
    Breaking,
    Review,
    Accepted,
    Compatible,
}

impl Section {
    pub(super) fn word(self) -> &'static str {
        match self {
            Self::Breaking => "breaking",
            Self::Review => "review",
            Self::Accepted => "accepted",
            Self::Compatible => "compatible",
        }
    }

    /// `2 breaking`, or `1 to review`.
    pub(super) fn count(self, number: usize) -> String {
        match self {
            Self::Review => format!("{number} to review"),
            other => format!("{number} {}", other.word()),
        }
    }
}

/// The changes that have one cause.
pub(super) struct Folded<'r> {
    /// The first of the changes, which is also the worst.
    pub change: &'r Change,
    pub location: Option<&'r Location>,
    pub section: Section,
    pub reason: Option<&'r str>,
    /// The indexes of the objects from `--objects` that any of the changes affects.
    pub hits: BTreeSet<usize>,
    /// The first occurrence is the place of `change`.
    places: Vec<Occurrence<'r>>,
}

/// The same change at the same path, in some versions of a CRD.
struct Occurrence<'r> {
    change: &'r Change,
    versions: Vec<&'r str>,
}

/// A line below a change. The printer decides how to mark the place.
pub(super) enum PlaceLine<'r> {
    /// Another use of the same type.
    AlsoAt(String),
    /// A field, and what another version's schema does to the field.
    Field(String, &'r str),
    /// The number of places that are not listed.
    More(usize),
}

/// What a change says, apart from its place.
type Meaning<'r> = (Impact, ChangeKind, &'r str, [&'r Value; 2]);

/// Changes are merged if they have the same key, and were accepted for the same reason or not at all.
#[derive(PartialEq, Eq, Hash)]
enum CauseKey<'r> {
    Type(u64, Meaning<'r>),
    Event { crd: &'r str, event: &'r str },
}

/// Merges the changes, and sorts them by section and CRD.
pub(super) fn fold<'r>(changes: impl IntoIterator<Item = &'r GatedChange>) -> Vec<Folded<'r>> {
    let mut folded = Vec::<Folded>::new();
    let mut by_cause = HashMap::new();
    let mut by_place = HashMap::<(&str, &Path, Meaning, _), (usize, usize)>::new();
    for gated in changes {
        let (change, reason) = (&gated.change, gated.accepted.as_deref());
        let (crd, values) = (change.resource(), [&change.old, &change.new]);
        let meaning = (change.severity, change.rule, change.message(), values);
        let cause = match &change.cause {
            Cause::Type(place) => Some((CauseKey::Type(*place, meaning), reason)),
            Cause::OtherVersion { event, .. } => Some((CauseKey::Event { crd, event }, reason)),
            Cause::Own | Cause::VersionAnnotation => None,
        };
        let place = (crd, &change.path, meaning, reason);
        let index = if let Some(&(index, nth)) = by_place.get(&place) {
            folded[index].places[nth].versions.extend(change.version());
            index
        } else if let Some(index) = cause.as_ref().and_then(|key| by_cause.get(key).copied()) {
            let one: &mut Folded = &mut folded[index];
            by_place.insert(place, (index, one.places.len()));
            one.places.push(Occurrence::of(change));
            index
        } else {
            by_place.insert(place, (folded.len(), 0));
            folded.push(Folded::of(gated));
            folded.len() - 1
        };
        folded[index].hits.extend(&gated.hits);
        if let Some(cause) = cause {
            by_cause.entry(cause).or_insert(index);
        }
    }
    folded.sort_by_key(|one| (one.section, one.change.resource()));
    folded
}

impl<'r> Occurrence<'r> {
    fn of(change: &'r Change) -> Self {
        Self {
            change,
            versions: Vec::from_iter(change.version()),
        }
    }

    /// `v1, v1beta1 .spec.size`
    fn in_crd(&self) -> String {
        let path = &self.change.path;
        let path = (!path.steps().is_empty()).then(|| path.to_string());
        let text = format!("{} {}", self.versions.join(", "), path.unwrap_or_default());
        text.trim().to_owned()
    }

    fn effect(&self) -> &'r str {
        match &self.change.cause {
            Cause::OtherVersion { effect, .. } => effect,
            _ => &self.change.message,
        }
    }
}

impl<'r> Folded<'r> {
    pub(super) fn of(gated: &'r GatedChange) -> Self {
        Self {
            change: &gated.change,
            location: gated.location.as_ref(),
            section: match (gated.change.severity, &gated.accepted) {
                (_, Some(_)) => Section::Accepted,
                (Impact::Breaking, _) => Section::Breaking,
                (Impact::Review, _) => Section::Review,
                (Impact::Compatible, _) => Section::Compatible,
            },
            reason: gated.accepted.as_deref(),
            hits: gated.hits.iter().copied().collect(),
            places: vec![Occurrence::of(&gated.change)],
        }
    }

    /// The event, such as a storage move, if it affects several fields.
    fn event(&self) -> Option<&'r str> {
        match &self.change.cause {
            Cause::OtherVersion { event, .. } if self.places.len() > 1 => Some(event),
            _ => None,
        }
    }

    /// The names of the CRDs that the cause affects.
    pub(super) fn crds(&self) -> BTreeSet<&'r str> {
        let changes = self.places.iter().map(|place| place.change);
        changes.map(Change::resource).collect()
    }

    fn versions(&self) -> BTreeSet<&'r str> {
        let versions = self.places.iter().flat_map(|place| &place.versions);
        versions.copied().collect()
    }

    pub(super) fn message(&self) -> String {
        let Some(event) = self.event() else {
            return self.change.message.clone();
        };
        let paths = HashSet::<_>::from_iter(self.places.iter().map(|place| &place.change.path));
        let fields = crate::cli::report::count(paths.len(), "field");
        format!("{event}; this affects {fields}")
    }

    /// `v1, v1beta1 .spec.size`. An event has only the versions.
    pub(super) fn place(&self) -> String {
        if self.event().is_some() {
            Vec::from_iter(self.versions()).join(", ")
        } else {
            self.places[0].in_crd()
        }
    }

    /// The CRD, the versions and the path, as in `caches.example.com v1 .spec.size`.
    pub(super) fn subject(&self) -> String {
        let subject = format!("{} {}", self.change.resource, self.place());
        subject.trim_end().to_owned()
    }

    /// The first few places that [`Self::place`] does not name, and the number of the others.
    pub(super) fn place_lines(&self) -> Vec<PlaceLine<'r>> {
        let (mut lines, total) = if self.event().is_some() {
            (self.fields(), self.places.len())
        } else {
            (self.other_uses(), self.places.len() - 1)
        };
        if total > lines.len() {
            lines.push(PlaceLine::More(total - lines.len()));
        }
        lines
    }

    /// The CRD is named only where it differs from the first CRD.
    fn other_uses(&self) -> Vec<PlaceLine<'r>> {
        let line = |place: &Occurrence| {
            PlaceLine::AlsoAt(if place.change.resource == self.change.resource {
                place.in_crd()
            } else {
                format!("{} {}", place.change.resource, place.in_crd())
            })
        };
        let others = self.places.iter().skip(1);
        others.take(LISTED_PLACES).map(line).collect()
    }

    /// Each effect is listed for one field before any effect is listed for a second field.
    fn fields(&self) -> Vec<PlaceLine<'r>> {
        let mut listed = in_turns(self.places.iter().enumerate(), |(_, place)| place.effect());
        listed.truncate(LISTED_PLACES);
        listed.sort_by_key(|(_, (index, _))| *index);
        let has_several_versions = self.versions().len() > 1;
        let line = |(_, (_, place)): (usize, (usize, &Occurrence<'r>))| {
            let field = if has_several_versions {
                place.in_crd()
            } else {
                place.change.path()
            };
            PlaceLine::Field(field, place.effect())
        };
        listed.into_iter().map(line).collect()
    }

    /// A sentence about the witness, and the witness as YAML. An accepted change shows no witness.
    pub(super) fn witness(&self) -> Option<(String, String)> {
        if self.reason.is_some() {
            return None;
        }
        let witness = self.change.witness.as_ref()?;
        let (request, yaml) = match &witness.proof {
            Proof::Create(object) => ("this object", to_yaml(object)),
            Proof::Status(object) => ("this write to /status", to_yaml(object)),
            Proof::Update { from, to } => (
                "an update from the first object to the second",
                format!("{}---\n{}", to_yaml(from), to_yaml(to)),
            ),
            Proof::StatusUpdate { from, to } => (
                "these two writes to /status, one after the other",
                format!("{}---\n{}", to_yaml(from), to_yaml(to)),
            ),
        };
        let detail = &witness.detail;
        let claim = format!("The old CRD accepts {request}. The new one {detail}");
        Some((claim, shortened(yaml)))
    }
}

/// Cuts a long example object short. An example for `maxItems: 5000` would bury the report.
fn shortened(yaml: String) -> String {
    const LINES: usize = 80;
    const BYTES: usize = 4_000;
    let end = yaml
        .match_indices('\n')
        .nth(LINES)
        .map_or(yaml.len(), |(at, _)| at);
    match floor_boundary(&yaml, end.min(BYTES)) {
        end if end + 1 >= yaml.len() => yaml,
        end => format!(
            "{}\n# Cut short: `--output json` has all of it.\n",
            &yaml[..end]
        ),
    }
}

impl PlaceLine<'_> {
    /// Writes the line. `code` formats a place, and `text` formats a sentence.
    pub(super) fn write(&self, code: fn(&str) -> String, text: fn(&str) -> String) -> String {
        match self {
            Self::AlsoAt(place) => format!("Also at {}", code(place)),
            Self::Field(field, effect) => format!("{}: {}", code(field), text(effect)),
            Self::More(number) => format!("And {number} more, which `--output json` lists"),
        }
    }
}

/// Orders the items so that the first of each key comes first, then the second of each key, and so
/// on. Each item comes with its turn, counted from 0.
pub(super) fn in_turns<T, K: Eq + std::hash::Hash>(
    items: impl Iterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> Vec<(usize, T)> {
    let mut taken = HashMap::new();
    let with_turn = |item| {
        let turns = taken.entry(key(&item)).or_insert(0);
        *turns += 1;
        (*turns - 1, item)
    };
    let mut items = Vec::from_iter(items.map(with_turn));
    items.sort_by_key(|(turn, _)| *turn);
    items
}
