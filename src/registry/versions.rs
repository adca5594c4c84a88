//! Joins the versions of a kind into one CRD.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use crate::model::{Crd, Finding, Path};

/// The CRD of one registered type.
pub(super) struct Part {
    pub crd: Crd,
    pub rust_name: &'static str,
    /// By `Options::storage`.
    pub is_storage: bool,
}

impl Part {
    fn version(&self) -> &str {
        self.crd
            .versions
            .first()
            .map_or("", |version| &version.name)
    }

    fn error(&self, rule: &'static str, place: &[&str], message: String, help: &str) -> Finding {
        Finding {
            resource: Some(self.crd.name().to_owned()),
            rust: Some(self.rust_name.to_owned()),
            ..Finding::error(rule, Path::of(place.iter().copied()), message).with_help(help)
        }
    }
}

/// The versions stand in Kubernetes' order, the one that clients prefer first.
pub(super) fn merge(mut parts: Vec<Part>, findings: &mut Vec<Finding>) -> Option<Crd> {
    parts.sort_by_cached_key(|part| Reverse(kube::core::Version::parse(part.version()).priority()));
    parts.dedup_by(|again, first| {
        let is_repeat = again.version() == first.version();
        if is_repeat {
            let message = format!(
                "{} {} is registered twice, first as `{}`",
                first.crd.names.kind,
                first.version(),
                first.rust_name
            );
            let help = "register it once, or change its `#[kube(version)]`";
            findings.push(again.error("duplicate-kind", &["spec", "versions"], message, help));
        }
        is_repeat
    });
    choose_storage(&mut parts, findings);
    let mut parts = parts.into_iter();
    let mut whole = parts.next()?;
    for part in parts {
        join(&mut whole, part, findings);
    }
    Some(whole.crd)
}

fn choose_storage(parts: &mut [Part], findings: &mut Vec<Finding>) {
    let by_option = parts.iter().any(|part| part.is_storage);
    let is_chosen = |part: &Part| match by_option {
        true => part.is_storage,
        false => parts.len() == 1 || part.crd.storage_version().is_some(),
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
        findings.push(first.error("storage-version", &["spec", "versions"], message, help));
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
            findings.push(part.error("inconsistent-versions", &["spec"], message, help));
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

/// The server takes a second CRD with a name that its group already has, but never serves it.
pub(super) fn check_names(crds: &[Crd], findings: &mut Vec<Finding>) {
    let mut owners = HashMap::new();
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
            let finding = Finding::error("duplicate-kind", Path::of(["spec", "names"]), message);
            findings.push(Finding {
                resource: Some(crd.name().to_owned()),
                ..finding.with_help("change the `plural`, `singular` or `shortname` of one")
            });
        }
    }
}
