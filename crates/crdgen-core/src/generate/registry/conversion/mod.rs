//! Checks that objects get from each version of a kind to the others whole and valid.

mod coverage;
mod places;
mod shrink;
mod size;
mod trial;
mod version;

use std::collections::HashSet;
use std::panic::AssertUnwindSafe;

use crdgen_engine::model::{Converter, Crd, Finding, LintRule, Path, Strategy, Version};
use crdgen_engine::{Severity, Target, threads};
use serde_json::Value;

use crate::convert::link::Link;
use crate::convert::step::{Action, Side};
use crate::convert::{Conversion, KindConversion};
use trial::{Fault, Trial};
use version::Sampled;

pub(super) use coverage::check_declarations;
pub(super) use version::{RustType, RustTypes, seeded_objects};

/// Lets `validate` and `diff --objects` convert the objects of this CRD.
pub(super) fn attach(conversion: &Conversion, crd: &mut Crd) {
    if let Some(own) = conversion.of_kind(&crd.group, &crd.names.kind)
        && crd.strategy() == Strategy::Webhook
    {
        // A conversion catches the panics of the author's functions itself.
        let own = AssertUnwindSafe(own.clone());
        crd.converter = Converter::new(move |object, to| {
            KindConversion::convert(&own, object, to).map_err(|error| error.to_string())
        });
    }
}

/// Adds the findings about the versions of `crd` to those of `lint`.
pub(super) fn check(
    crd: &Crd,
    conversion: &Conversion,
    types: &RustTypes,
    target: Target,
    findings: &mut Vec<Finding>,
) {
    let own = conversion.of_kind(&crd.group, &crd.names.kind);
    let found = match (crd.strategy(), own) {
        (Strategy::None, None) => {
            let shown = without_conversion(crd, types, target);
            // `lint` has warned of missing fields, and an object shows more than those warnings do.
            let is_shown = |old: &Finding| shown.iter().any(|new| new.path == old.path);
            findings.retain(|old| !(old.is(LintRule::LossyVersions) && is_shown(old)));
            shown
        }
        (Strategy::Webhook, Some(own)) if own.mistakes.is_empty() => {
            let uncovered = coverage::check(crd, own);
            if uncovered.is_empty() {
                with_conversion(crd, own, types, target)
            } else {
                uncovered
            }
        }
        _ => Vec::new(),
    };
    findings.extend(found.into_iter().map(|finding| Finding {
        resource: Some(crd.name().to_owned()),
        ..finding
    }));
    for finding in findings.iter_mut().filter(|one| one.is_about_lost_data()) {
        finding.severity = Severity::Error;
    }
}

fn without_conversion(crd: &Crd, types: &RustTypes, target: Target) -> Vec<Finding> {
    let in_use = Vec::from_iter(crd.versions.iter().filter(|one| one.served || one.storage));
    if in_use
        .windows(2)
        .all(|pair| pair[0].schema == pair[1].schema)
    {
        return Vec::new();
    }
    let versions = Sampled::all(crd, &in_use, types, target);
    let help = "give the versions the same schema; or declare the steps with `conversion!`, register them with `Registry::conversion`, and name their webhook with `Options::conversion`";
    let finding = |(fault, object): (Fault, Value)| {
        let message = format!("nothing converts the versions, so {}", fault.message);
        let finding = Finding::new(
            LintRule::LossyVersions,
            fault.path,
            with_object(&message, &object),
        );
        Finding {
            version: Some(fault.version),
            ..finding.with_help(help)
        }
    };
    faults(&versions, None).into_iter().map(finding).collect()
}

fn with_conversion(
    crd: &Crd,
    own: &KindConversion,
    types: &RustTypes,
    target: Target,
) -> Vec<Finding> {
    let all: Vec<&Version> = crd.versions.iter().collect();
    let versions = Sampled::all(crd, &all, types, target);
    let finding = |(fault, object): (Fault, Value)| {
        let help = fault.help(own);
        let message = with_object(&fault.message, &object);
        Finding {
            version: Some(fault.version),
            ..Finding::new(LintRule::LossyConversion, fault.path, message).with_help(help)
        }
    };
    let mut findings = Vec::from_iter(faults(&versions, Some(own)).into_iter().map(finding));
    for version in versions.iter().filter(|one| one.objects.is_empty()) {
        let message = "the conversion was not checked, since crdgen found no object that this version and its Rust type accept";
        findings.push(Finding {
            version: Some(version.name().to_owned()),
            ..Finding::new(LintRule::LossyConversion, Path::root(), message)
                .with_help("give the fields that are hard to guess an `example`")
        });
    }
    let mut kept = Vec::new();
    for link in &own.links {
        let named = |side| versions.iter().find(|one| one.name() == link.version(side));
        if let [Some(old), Some(new)] = Side::BOTH.map(named) {
            kept.extend(check_steps(link, [old, new], &mut findings));
        }
    }
    findings.extend(size::check(crd, &kept));
    findings
}

/// The annotation hides what a function loses, so each pair of functions is also tried alone. Gives
/// the fields whose values may be kept in the annotation, each with its version.
fn check_steps(
    link: &Link,
    versions: [&Sampled; 2],
    findings: &mut Vec<Finding>,
) -> Vec<(String, Path)> {
    let mut kept = Vec::new();
    for step in &link.steps {
        let place = |side| {
            Some((
                link.version(side).to_owned(),
                coverage::schema_path(step.path(side)?),
            ))
        };
        match &step.action {
            Action::Move => {}
            Action::Fill(_) => kept.extend(Side::BOTH.into_iter().filter_map(place)),
            Action::Map {
                functions,
                is_approximate,
            } => {
                let lost = Side::BOTH.map(|side| {
                    let (function, inverse) =
                        (&functions[side as usize], &functions[side.other() as usize]);
                    let objects = versions[side as usize].objects.iter();
                    let values = objects.flat_map(|object| Link::values_of(step, side, object));
                    let lost = values.filter(|value| !function.is_undone_by(inverse, value));
                    lost.min_by_key(|value| value.to_string().len())
                });
                let lossy_sides = Side::BOTH
                    .into_iter()
                    .filter(|&side| lost[side as usize].is_some());
                kept.extend(lossy_sides.filter_map(place));
                if let ([Some(old), Some(new)], false, Some((version, path))) =
                    (&lost, *is_approximate, place(Side::Old))
                {
                    let message = format!(
                        "the functions lose data in both directions: they give back neither {old} of {version} nor {new} of {}",
                        link.version(Side::New)
                    );
                    let help = "correct the function that loses too much; if each version really has values that the other cannot hold, write `approximated` for `mapped`";
                    findings.push(Finding {
                        version: Some(version),
                        ..Finding::new(LintRule::LossyConversion, path, message).with_help(help)
                    });
                }
            }
        }
    }
    kept
}

/// One fault for each field, with the smallest object that has it.
fn faults(versions: &[Sampled], conversion: Option<&KindConversion>) -> Vec<(Fault, Value)> {
    let pairs = versions.iter().flat_map(|from| {
        let others = versions.iter().filter(move |to| to.name() != from.name());
        others.map(move |to| (from, to))
    });
    let mut faults = threads::flat_map(pairs, |(from, to)| Trial::new(from, to, conversion).run());
    let mut told = HashSet::new();
    faults.retain(|(fault, _)| told.insert(fault.path.clone()));
    faults
}

fn with_object(message: &str, object: &Value) -> String {
    format!("{message}. The smallest object that shows it: {object}")
}
