//! Where in the Rust source a finding or a change is.
//!
//! A kind's schema is generated once more for this, with places recorded, and only when something
//! about that kind is to be reported.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use crdgen_engine::diff::ChangeKind;
use crdgen_engine::model::{Crd, LintRule, Location, Path, Step};
use crdgen_engine::{Change, Finding};

use super::resource::SchemaFn;
use super::{Options, rust_source};
use crate::generate::lower::{Clue, SchemarsOutput};
use crate::generate::panics;
use crate::marker::{with_open_gates, with_places};

/// The rules whose message quotes the marker that is at fault.
const ABOUT_MARKERS: [LintRule; 6] = [
    LintRule::LostValue,
    LintRule::MisplacedMarker,
    LintRule::NeededField,
    LintRule::UnknownGate,
    LintRule::UnknownMarkerField,
    LintRule::UnknownRule,
];

/// The places of one channel's registered types.
#[derive(Clone, Default)]
pub(crate) struct Places {
    /// The folder of the crate that called `registry!`.
    package: Option<&'static str>,
    open_gates: BTreeSet<String>,
    versions: Vec<Arc<VersionPlaces>>,
}

struct VersionPlaces {
    resource: String,
    version: String,
    schema: SchemaFn,
    options: Options,
    output: OnceLock<Option<SchemarsOutput>>,
}

impl Places {
    pub(super) fn new(package: Option<&'static str>, open_gates: BTreeSet<String>) -> Self {
        Self {
            package,
            open_gates,
            versions: Vec::new(),
        }
    }

    /// `crd` has the type's version alone.
    pub(super) fn add(&mut self, crd: &Crd, schema: SchemaFn, options: &Options) {
        self.versions.extend(crd.versions.iter().map(|version| {
            Arc::new(VersionPlaces {
                resource: crd.name().to_owned(),
                version: version.name.clone(),
                schema,
                options: options.clone(),
                output: OnceLock::new(),
            })
        }));
    }

    pub(super) fn of_finding(&self, crd: &Crd, finding: &Finding) -> Option<Location> {
        let output = self.output(crd.name(), finding.version())?;
        let place = match clue(crd, finding) {
            Some(clue) => output.place(&finding.path, &clue),
            None => output.place_of_kind(),
        };
        Some(rust_source::locate(&place?, self.package))
    }

    /// For a change whose new side is the registry.
    pub(crate) fn of_change(&self, change: &Change) -> Option<Location> {
        let output = self.output(change.resource(), change.version())?;
        let place = match change.version() {
            Some(_) => output.place(&change.path, &clue_of_change(change)),
            None => output.place_of_kind(),
        };
        Some(rust_source::locate(&place?, self.package))
    }

    /// Without a version, that of the kind's first type.
    fn output(&self, resource: &str, version: Option<&str>) -> Option<&SchemarsOutput> {
        let one = (self.versions.iter()).find(|one| {
            one.resource == resource && version.is_none_or(|name| one.version == name)
        })?;
        let generate = || {
            let mut output = SchemarsOutput::new(resource, one.schema);
            one.options.mark(&mut output);
            output
        };
        let record = || with_places(|| panics::catch(generate).ok());
        (one.output
            .get_or_init(|| with_open_gates(&self.open_gates, record)))
        .as_ref()
    }
}

/// `None` if the finding is about the kind's names, columns or subresources, and not about its schema.
fn clue<'a>(crd: &'a Crd, finding: &'a Finding) -> Option<Clue<'a>> {
    let version = crd.version(finding.version()?)?;
    let Some(source) = &finding.source else {
        let quotes_marker = ABOUT_MARKERS.iter().any(|&rule| finding.is(rule));
        return Some(if quotes_marker {
            Clue::Message(&finding.message)
        } else {
            Clue::None
        });
    };
    let index = crd
        .versions
        .iter()
        .position(|other| other.name == version.name)?;
    let node = finding.path.in_manifest(index);
    if !source.starts_with(&Path::root().in_manifest(index)) {
        return None;
    }
    Some(match source.steps().strip_prefix(node.steps()) {
        Some([Step::Field(keyword), Step::Index(nth), ..])
            if keyword == "x-kubernetes-validations" =>
        {
            let schema = version
                .schema
                .as_ref()
                .and_then(|root| root.at(&finding.path));
            let rule = schema.and_then(|schema| schema.rules.get(*nth));
            rule.map_or(Clue::None, |rule| Clue::Rule(&rule.rule))
        }
        Some([Step::Field(keyword), ..]) => Clue::Keyword(keyword),
        _ => Clue::None,
    })
}

fn clue_of_change(change: &Change) -> Clue<'_> {
    Clue::Keyword(match change.rule {
        ChangeKind::RuleAdded | ChangeKind::RuleChanged => {
            return change.new.as_str().map_or(Clue::None, Clue::Rule);
        }
        ChangeKind::BoundChanged => &change.subject,
        ChangeKind::DefaultChanged | ChangeKind::DefaultTripsRule => "default",
        ChangeKind::EmbeddedResourceChanged => "x-kubernetes-embedded-resource",
        ChangeKind::EnumChanged => "enum",
        ChangeKind::FormatChanged => "format",
        ChangeKind::ListTypeChanged => "x-kubernetes-list-type",
        ChangeKind::MapTypeChanged => "x-kubernetes-map-type",
        ChangeKind::NullableChanged => "nullable",
        ChangeKind::PatternChanged => "pattern",
        ChangeKind::RequiredAdded => "required",
        ChangeKind::UnknownFieldsChanged => "x-kubernetes-preserve-unknown-fields",
        _ => return Clue::None,
    })
}
