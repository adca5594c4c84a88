//! Compares the declared steps with the schemas.

use crdgen_engine::model::{Crd, Finding, LintRule, Path, Schema, Step, Strategy, nearest};

use super::places;
use crate::convert::field_path::{Segment, show};
use crate::convert::link::{self, Link};
use crate::convert::step::{Action, Side, destination};
use crate::convert::{Conversion, KindConversion};

pub(super) fn schema_path(path: &[Segment]) -> Path {
    let step = |segment: &Segment| match segment {
        Segment::Field(name) => Step::Field(name.clone()),
        Segment::Items(_) => Step::Items,
        Segment::Values => Step::Values,
    };
    path.iter().map(step).collect()
}

/// A path as a step should name it, with the keys that `root` gives its lists.
fn step_path(root: &Schema, path: &Path) -> Vec<Segment> {
    let segment = |(parent, step): (&Schema, &Step)| match step {
        Step::Field(name) => Segment::Field(name.clone()),
        Step::Values => Segment::Values,
        _ => Segment::Items(parent.list_map_keys.clone()),
    };
    root.along(path).zip(path.steps()).map(segment).collect()
}

fn schema_of<'c>(crd: &'c Crd, version: &str) -> Option<&'c Schema> {
    crd.version(version)?.schema.as_ref()
}

fn error(message: String, help: impl Into<String>) -> Finding {
    Finding::new(LintRule::IncompleteConversion, Path::root(), message).with_help(help)
}

/// Finds what a conversion names wrongly. `crds` have every gate open.
pub(crate) fn check_declarations(conversion: &Conversion, crds: &[&Crd]) -> Vec<Finding> {
    let mut findings = Vec::new();
    for own in &conversion.kinds {
        let is_it = |crd: &&&Crd| crd.group == own.group && crd.names.kind == own.kind;
        let Some(crd) = crds.iter().find(is_it) else {
            let message = format!(
                "a conversion is for {} of {}, which is not registered",
                own.kind, own.group
            );
            findings.push(error(
                message,
                "register the kind, or remove its conversion",
            ));
            continue;
        };
        let mistakes = own.mistakes.iter();
        let mut found =
            Vec::from_iter(mistakes.map(|mistake| {
                Finding::new(LintRule::IncompleteConversion, Path::root(), mistake)
            }));
        if crd.strategy() == Strategy::None {
            let message = "the kind has a conversion but no webhook, so the server never calls the conversion";
            found.push(error(message.to_owned(), "register a version with `Options::new().conversion(Webhook::service(namespace, name))`"));
        }
        for link in &own.links {
            found.extend(
                Side::BOTH
                    .into_iter()
                    .flat_map(|side| check_paths(crd, link, side)),
            );
        }
        findings.extend(found.into_iter().map(|finding| Finding {
            resource: Some(crd.name().to_owned()),
            ..finding
        }));
    }
    findings
}

fn check_paths(crd: &Crd, link: &Link, side: Side) -> Vec<Finding> {
    let version = link.version(side);
    let Some(root) = schema_of(crd, version) else {
        let message = format!("a conversion names the version {version}, which is not registered");
        return vec![error(
            message,
            "register the version, or remove its conversion",
        )];
    };
    let mut findings = Vec::new();
    for step in &link.steps {
        let Some(path) = step.path(side) else {
            continue;
        };
        let (text, place) = (show(path), schema_path(path));
        let nodes = Vec::from_iter(root.along(&place));
        let last = nodes.last().copied().unwrap_or(root);
        if nodes.len() <= path.len() && !last.preserve_unknown_fields {
            let meant = match path.get(nodes.len() - 1) {
                Some(Segment::Field(name)) => {
                    nearest(name, last.properties.keys().map(String::as_str))
                }
                _ => None,
            };
            let help = meant.map_or("spell each field as it is on the wire".to_owned(), |name| {
                format!("did you mean `{name}`?")
            });
            findings.push(error(
                format!("a step names `{text}`, which {version} does not have"),
                help,
            ));
            continue;
        }
        for (depth, (list, segment)) in nodes.iter().zip(path).enumerate() {
            let Segment::Items(keys) = segment else {
                continue;
            };
            let is_known = |key: &String| {
                list.items
                    .as_ref()
                    .is_some_and(|item| item.member(key).is_some())
            };
            let has_keys = |other: &[Segment]| {
                other.starts_with(&path[..=depth])
                    && matches!(&other[depth], Segment::Items(keys) if !keys.is_empty())
            };
            let is_keyed = link
                .steps
                .iter()
                .filter_map(|other| other.path(side))
                .any(has_keys);
            let needs_keys = !list.list_map_keys.is_empty() && !matches!(step.action, Action::Move);
            let message = if !keys.iter().all(is_known) {
                format!("`{text}` has a key that the list's items lack in {version}")
            } else if needs_keys && !is_keyed {
                format!(
                    "`{text}` does not name the list's keys, so an edit to an item would lose its kept values"
                )
            } else {
                continue;
            };
            findings.push(error(
                message,
                format!("write `{}`", show(&step_path(root, &place))),
            ));
        }
    }
    findings
}

/// Finds the versions that no link reaches, and the differences that no step covers.
pub(super) fn check(crd: &Crd, conversion: &KindConversion) -> Vec<Finding> {
    if conversion.custom.is_some() {
        return Vec::new();
    }
    let mut findings = Vec::new();
    for pair in crd.versions.windows(2) {
        let (new, old, kind) = (&pair[0].name, &pair[1].name, &crd.names.kind);
        if link::route(&conversion.links, old, new).is_none() {
            let help = format!("add `.and(conversion!({old}::{kind} => {new}::{kind}))`");
            findings.push(error(
                format!("nothing converts between {old} and {new}"),
                help,
            ));
        }
    }
    for link in &conversion.links {
        if let [Some(old), Some(new)] = Side::BOTH.map(|side| schema_of(crd, link.version(side))) {
            findings.extend(check_link(link, [old, new]));
        }
    }
    findings
}

fn check_link(link: &Link, roots: [&Schema; 2]) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut report = |side: Side, path: &Path, message: String, help: String| {
        findings.push(Finding {
            version: Some(link.version(side).to_owned()),
            path: path.clone(),
            ..error(message, help)
        });
    };
    let mut unmatched = [Vec::new(), Vec::new()];
    for side in Side::BOTH {
        let (root, other_root) = (roots[side as usize], roots[side.other() as usize]);
        root.walk_while(|node| {
            let place = node.path();
            if node.in_junctor || places::is_header(&place) {
                return false;
            }
            let path = step_path(root, &place);
            let Some(there) = destination(&link.steps, side, &path) else {
                return false;
            };
            let there = schema_path(&there);
            let mut inner = link.steps.iter().filter_map(|step| step.path(side));
            let has_steps_inside =
                inner.any(|inner| inner.len() > path.len() && inner.starts_with(&path));
            let is_wrapper = has_steps_inside && node.schema.items.is_none();
            match other_root.at(&there) {
                None if other_root
                    .along(&there)
                    .last()
                    .is_some_and(|last| last.preserve_unknown_fields) =>
                {
                    false
                }
                None if !is_wrapper => {
                    unmatched[side as usize].push((place, show(&path), node.schema.ty));
                    false
                }
                Some(other) if other.ty.zip(node.schema.ty).is_some_and(|(a, b)| a != b) => {
                    let mut inner = link.steps.iter().filter_map(|step| step.path(Side::New));
                    let is_filled = inner.any(|inner| {
                        schema_path(inner).starts_with(&there) && inner.len() > there.steps().len()
                    });
                    if side == Side::Old && !has_steps_inside && !is_filled {
                        let message = format!(
                            "the field has another type in {}, and no step converts it",
                            link.version(Side::New)
                        );
                        let (old, new) = (show(&path), show(&step_path(other_root, &there)));
                        report(
                            side,
                            &place,
                            message,
                            format!(
                                "convert it with `.mapped(\"{old}\", \"{new}\", to_new, to_old)`"
                            ),
                        );
                    }
                    has_steps_inside
                }
                _ => true,
            }
        });
    }
    for side in Side::BOTH {
        for (place, text, ty) in &unmatched[side as usize] {
            let message = format!(
                "{} lacks this field, and no step says what becomes of it",
                link.version(side.other())
            );
            let alike = unmatched[side.other() as usize]
                .iter()
                .find(|other| other.2 == *ty);
            let other = alike.map_or("..", |other| other.1.as_str());
            let (step, old, new) = match side {
                Side::Old => ("removed", text.as_str(), other),
                Side::New => ("added", other, text.as_str()),
            };
            let help = format!(
                "add `.{step}(\"{text}\")`, or `.moved(\"{old}\", \"{new}\")` if the field has another place there"
            );
            report(side, place, message, help);
        }
    }
    findings
}
