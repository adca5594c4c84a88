//! Merges equal changes, so that a change to a shared type is reported once, with a list of the
//! versions, fields and CRDs in which it occurs.

use std::collections::{BTreeSet, HashMap};

use crdgen_engine::diff::{Change, ChangeKind, Impact, Proof};
use crdgen_engine::manifest::to_yaml;
use crdgen_engine::model::{Location, Path, floor_boundary};

use crate::project::release::GatedChange;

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
}

pub(super) struct Folded<'r> {
    pub change: &'r Change,
    pub location: Option<&'r Location>,
    pub section: Section,
    pub reason: Option<&'r str>,
    /// The indexes of the objects from `--objects` that any occurrence of the change affects.
    pub hits: BTreeSet<usize>,
    /// The first occurrence is the place of `change`.
    places: Vec<Occurrence<'r>>,
}

struct Occurrence<'r> {
    crd: &'r str,
    path: &'r Path,
    versions: Vec<&'r str>,
}

/// Merges equal changes and sorts them by section. Changes to descriptions are left out.
pub(super) fn fold(changes: &[GatedChange]) -> Vec<Folded<'_>> {
    let mut folded = Vec::<Folded>::new();
    let (mut by_meaning, mut by_place) = (HashMap::new(), HashMap::new());
    let is_listed = |gated: &&GatedChange| !gated.change.is_description();
    for gated in changes.iter().filter(is_listed) {
        let change = &gated.change;
        let key = (meaning(change), &gated.accepted);
        let index = *by_meaning.entry(key).or_insert(folded.len());
        let place = (index, &change.resource, &change.path);
        let Some(one) = folded.get_mut(index) else {
            by_place.insert(place, 0);
            folded.push(Folded::of(gated));
            continue;
        };
        one.hits.extend(&gated.hits);
        let nth = *by_place.entry(place).or_insert(one.places.len());
        match one.places.get_mut(nth) {
            Some(known) => known.versions.extend(change.version()),
            None => one.places.push(Occurrence::of(change)),
        }
    }
    folded.sort_by_key(|one| one.section);
    folded
}

/// Two changes are merged if this key is equal for both.
fn meaning(change: &Change) -> impl Eq + std::hash::Hash {
    use ChangeKind::{FieldAdded, FieldRemoved, RequiredAdded, RequiredRemoved, StorageLosesData};
    // These messages do not name the field, so the key must include the field's name.
    let is_about_field = matches!(
        change.rule,
        FieldAdded | FieldRemoved | RequiredAdded | RequiredRemoved | StorageLosesData
    );
    let field = is_about_field.then(|| change.path.steps().last());
    let is_shared = change.version.is_some() && !change.path.steps().is_empty();
    let place = (!is_shared).then_some((&change.resource, &change.path));
    let values =
        [&change.old, &change.new].map(|value| (!is_about_field).then(|| value.to_string()));
    (
        change.severity,
        change.rule,
        &change.message,
        values,
        field,
        place,
    )
}

impl<'r> Occurrence<'r> {
    fn of(change: &'r Change) -> Self {
        Self {
            crd: &change.resource,
            path: &change.path,
            versions: Vec::from_iter(change.version()),
        }
    }

    /// `v1, v1beta1 .spec.size`
    fn in_crd(&self) -> String {
        let path = (!self.path.steps().is_empty()).then(|| self.path.to_string());
        let text = format!("{} {}", self.versions.join(", "), path.unwrap_or_default());
        text.trim().to_owned()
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

    /// `v1, v1beta1 .spec.size`
    pub(super) fn place(&self) -> String {
        self.places
            .first()
            .map(Occurrence::in_crd)
            .unwrap_or_default()
    }

    /// The CRD, the versions and the path, as in `caches.example.com v1 .spec.size`.
    pub(super) fn subject(&self) -> String {
        let subject = format!("{} {}", self.change.resource, self.place());
        subject.trim_end().to_owned()
    }

    /// The occurrences after the first. The CRD is named only where it differs from the first CRD.
    pub(super) fn other_places(&self) -> impl ExactSizeIterator<Item = String> {
        let describe = |place: &Occurrence| {
            if place.crd == self.change.resource {
                place.in_crd()
            } else {
                format!("{} {}", place.crd, place.in_crd())
            }
        };
        self.places.iter().skip(1).map(describe)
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
