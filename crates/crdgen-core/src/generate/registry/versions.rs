//! Joins the versions of a kind into one CRD.

use std::collections::{BTreeMap, HashMap};

use crdgen_engine::crds::Definition;
use crdgen_engine::go::version_priority;
use crdgen_engine::model::{Crd, Finding, LintRule, Path, Problem};

use super::conversion::RustType;
use super::overflow::Overflow;

/// The CRD of one entry in the registry.
pub(super) struct Part {
    pub crd: Crd,
    /// The Rust type, or where a ready-made CRD stands in the registry.
    pub name: String,
    /// Whether `Options::storage` chose this version.
    pub is_storage: bool,
    pub findings: Vec<Finding>,
    pub rust_type: Option<RustType>,
    /// The integer fields that can overflow. The kind gets one warning for the fields of all its
    /// versions.
    pub overflows: Vec<Overflow>,
    /// For a ready-made CRD, the parts of its manifest that could not be decoded.
    pub problems: Option<Vec<Problem>>,
}

impl Part {
    pub(super) fn new(crd: Crd, name: String) -> Self {
        Self {
            crd,
            name,
            is_storage: false,
            findings: Vec::new(),
            rust_type: None,
            overflows: Vec::new(),
            problems: None,
        }
    }

    /// Splits this CRD into one part for each version.
    fn split(mut self) -> Vec<Self> {
        let versions = std::mem::take(&mut self.crd.versions);
        let part = |version| Self {
            is_storage: self.is_storage,
            ..Self::new(
                Crd {
                    versions: vec![version],
                    ..self.crd.clone()
                },
                self.name.clone(),
            )
        };
        versions.into_iter().map(part).collect()
    }

    pub(super) fn version(&self) -> &str {
        self.crd
            .versions
            .first()
            .map_or("", |version| &version.name)
    }

    fn error(&self, rule: LintRule, place: &[&str], message: String, help: &str) -> Finding {
        Finding {
            resource: Some(self.crd.name().to_owned()),
            rust: Some(self.name.clone()),
            ..Finding::new(rule, Path::of(place.iter().copied()), message).with_help(help)
        }
    }
}

/// Joins the versions of one kind, with the version that clients prefer first. A ready-made CRD
/// that is the only entry of its kind is not changed.
pub(super) fn merge(mut parts: Vec<Part>, findings: &mut Vec<Finding>) -> Option<Definition> {
    if let [
        Part {
            problems: Some(_), ..
        },
    ] = parts[..]
    {
        let Part { crd, problems, .. } = parts.pop()?;
        return Some(Definition {
            problems: problems?,
            ..crd.into()
        });
    }
    // A problem's path has the version's index in its own manifest, so it is reported before the
    // versions are reordered.
    for part in &parts {
        findings.extend(part.problems.iter().flatten().map(|problem| Finding {
            resource: Some(part.crd.name().to_owned()),
            rust: Some(part.name.clone()),
            ..problem.finding(problem.at.clone())
        }));
    }
    let mut parts: Vec<_> = parts.into_iter().flat_map(Part::split).collect();
    parts.sort_by_cached_key(|part| version_priority(part.version()));
    parts.dedup_by(|again, first| {
        let is_repeat = again.version() == first.version();
        if is_repeat {
            let message = format!(
                "{} {} is registered twice, first as `{}`",
                first.crd.names.kind,
                first.version(),
                first.name
            );
            let help = "register it once, or change its `#[kube(version)]`";
            findings.push(again.error(
                LintRule::DuplicateKind,
                &["spec", "versions"],
                message,
                help,
            ));
        }
        is_repeat
    });
    choose_storage(&mut parts, findings);
    let mut parts = parts.into_iter();
    let mut whole = parts.next()?;
    for part in parts {
        join(&mut whole, part, findings);
    }
    Some(whole.crd.into())
}

fn choose_storage(parts: &mut [Part], findings: &mut Vec<Finding>) {
    let by_option = parts.iter().any(|part| part.is_storage);
    let is_chosen = |part: &Part| {
        if by_option {
            part.is_storage
        } else {
            parts.len() == 1 || part.crd.storage_version().is_some()
        }
    };
    let chosen: Vec<_> = parts
        .iter()
        .filter(|part| is_chosen(part))
        .map(Part::version)
        .collect();
    let Some(first) = parts.first() else { return };
    if chosen.len() != 1 {
        let message = match chosen.as_slice() {
            [] => "no version is the storage version".to_owned(),
            several => format!(
                "only one version can be stored, and {} claim to be",
                several.join(" and ")
            ),
        };
        let help = "register one with `Options::new().storage()`, or put `#[kube(storage = false)]` on all but one";
        findings.push(first.error(
            LintRule::StorageVersion,
            &["spec", "versions"],
            message,
            help,
        ));
    }
    let stored = chosen
        .first()
        .copied()
        .unwrap_or(first.version())
        .to_owned();
    for version in parts.iter_mut().flat_map(|part| &mut part.crd.versions) {
        version.storage = version.name == stored;
    }
}

fn join(whole: &mut Part, part: Part, findings: &mut Vec<Finding>) {
    let (ours, theirs) = (shared(&whole.crd), shared(&part.crd));
    for (key, own) in &theirs {
        if let Some(other) = ours.get(key).filter(|other| *other != own) {
            let message = format!(
                "its {key} is {own} in {}, and {other} in {}",
                part.version(),
                whole.version()
            );
            let help = "the versions of a kind share one CRD, so give them the same";
            findings.push(part.error(LintRule::InconsistentVersions, &["spec"], message, help));
        }
    }
    let (whole, part) = (&mut whole.crd, part.crd);
    whole.metadata.labels.extend(part.metadata.labels);
    whole.metadata.annotations.extend(part.metadata.annotations);
    whole.conversion = whole.conversion.take().or(part.conversion);
    whole.versions.extend(part.versions);
    if whole.names.short_names.is_empty() {
        whole.names.short_names = part.names.short_names;
    }
    if whole.names.categories.is_empty() {
        whole.names.categories = part.names.categories;
    }
}

/// What all versions of a kind must agree on, if they give it at all.
fn shared(crd: &Crd) -> BTreeMap<String, String> {
    let set = |names: &[String]| {
        let mut names = names.to_vec();
        names.sort();
        (!names.is_empty()).then(|| names.join(", "))
    };
    let names = &crd.names;
    let conversion = crd
        .conversion
        .as_ref()
        .map(|conversion| serde_json::json!(conversion.webhook).to_string());
    let fixed = [
        ("plural", Some(names.plural.clone())),
        ("singular", Some(names.singular.clone())),
        ("list kind", Some(names.list_kind.clone())),
        ("scope", Some(crd.scope.to_string())),
        ("list of short names", set(&names.short_names)),
        ("list of categories", set(&names.categories)),
        ("conversion webhook", conversion),
    ];
    let fixed = fixed
        .into_iter()
        .filter_map(|(key, value)| Some((key.to_owned(), value?)));
    let labels =
        (crd.metadata.labels.iter()).map(|(key, value)| (format!("label `{key}`"), value.clone()));
    let annotations = (crd.metadata.annotations.iter())
        .map(|(key, value)| (format!("annotation `{key}`"), value.clone()));
    fixed
        .chain(labels)
        .chain(annotations)
        .map(|(key, value)| (key, format!("`{value}`")))
        .collect()
}

/// Finds kinds of one group that share a name. The server stores the second CRD, but never serves
/// it.
pub(super) fn name_clashes<'c>(crds: impl Iterator<Item = &'c Crd>) -> Vec<Finding> {
    let (mut owners, mut findings) = (HashMap::new(), Vec::new());
    for crd in crds {
        let names = &crd.names;
        let resources = [&names.plural, &names.singular]
            .into_iter()
            .chain(&names.short_names);
        let claims = resources
            .map(|name| (name, false))
            .chain([(&names.kind, true), (&names.list_kind, true)]);
        let clash = claims.fold(None, |clash, claim| {
            let owner = *owners.entry((&crd.group, claim)).or_insert(&names.kind);
            clash.or((*owner != names.kind).then_some((claim.0, owner)))
        });
        if let Some((name, owner)) = clash {
            let message = format!("{} and {owner} both have the name `{name}`", names.kind);
            let finding = Finding::new(
                LintRule::DuplicateKind,
                Path::of(["spec", "names"]),
                message,
            );
            findings.push(Finding {
                resource: Some(crd.name().to_owned()),
                ..finding.with_help("change the `plural`, `singular` or `shortname` of one")
            });
        }
    }
    findings
}
