//! kube's own schema, with the Rust names and the markers that kube knows nothing of.
//!
//! The type is expanded as usual, but without any addition. That draft is then walked beside kube's
//! schema, and each node's Rust name and each marker's effect are copied to kube's node.

use crdgen_engine::Targets;
use crdgen_engine::model::{Edge, Finding, LintRule, Path, Schema, Type};

use super::draft::{Draft, Edit, Note, hints_of};
use super::finish::{Lowered, finish};
use super::settings::Lowering;
use super::source::SchemarsOutput;
use super::tighten::{Tighten, extend_new};
use super::{describe, embedded, expand};
use crate::generate::stated::HasStated;
use crate::marker::{Addition, Descriptions, FieldEdit, Hint};

pub(crate) fn like_kube(
    kubes: Schema,
    source: &SchemarsOutput,
    settings: &Lowering,
    targets: Targets,
) -> Lowered {
    let settings = Lowering {
        is_like_kube: true,
        nullable_options: true,
        left_out: Addition::ALL.iter().copied().collect(),
        ..settings.clone()
    };
    let ours = expand::root(source, &settings);
    let mut root: Draft = kubes.without_notes();
    // Rules see a bound on the name only if these are declared too, and kube declares neither.
    let has_rules = !root.rules.is_empty() || !ours.rules.is_empty();
    if has_rules && ours.at(&Path::of(["metadata", "name"])).is_some() {
        for name in ["apiVersion", "kind"] {
            root.properties
                .entry(name.to_owned())
                .or_insert(Draft::of(Type::String));
        }
    }
    let mut findings = Vec::new();
    graft(&ours, Some(&mut root), &mut Path::root(), &mut findings);
    describe::shorten(
        &mut root,
        settings.descriptions.unwrap_or(Descriptions::All),
    );
    Lowered {
        findings,
        ..finish(root, &settings, targets)
    }
}

fn graft(
    ours: &Draft,
    mut kubes: Option<&mut Draft>,
    path: &mut Path,
    findings: &mut Vec<Finding>,
) {
    let mut refuse = |why: &str| {
        let message = format!("under `like_kube` this marker cannot take effect, since {why}");
        let help = "move the marker to a field that kube describes, or register this kind without `like_kube`";
        findings
            .push(Finding::new(LintRule::MisplacedMarker, path.clone(), message).with_help(help));
    };
    let hints = || hints_of(ours);
    let changes_schema = |hint: &Hint| !matches!(hint, Hint::Descriptions(_) | Hint::Without(_));
    match kubes.as_deref_mut() {
        None if !ours.rules.is_empty() || hints().any(changes_schema) => {
            refuse("kube's schema has no such field")
        }
        None => {}
        Some(kubes) => {
            if ours.has(&Note::Hint(Hint::Schemaless)) {
                embedded::forget_structure(kubes);
            }
            kubes.origin = ours.origin.clone();
            if ours.has(&Note::VaryingDefault) && kubes.default.is_some() {
                kubes.default.clone_from(&ours.default);
            }
            for name in &ours.stated().left_out {
                kubes.properties.remove(name);
                kubes.required.retain(|required| required != name);
            }
            if ours.has(&Note::HiddenVariant) && !hide_variants(ours, kubes) {
                refuse("kube's schema of this enum is not a list of values");
            }
            extend_new(&mut kubes.rules, ours.rules.clone());
            let is_required =
                |(_, field): &(&String, &Draft)| field.has(&Note::Hint(Hint::Required));
            let required = ours.properties.iter().filter(is_required);
            extend_new(&mut kubes.required, required.map(|(name, _)| name.clone()));
            if !hints().all(|hint| apply(hint, ours, kubes)) {
                refuse("it is about only some of an enum's variants");
            }
        }
    }
    findings.extend(ours.notes.iter().filter_map(|note| match note {
        Note::Finding(finding) if is_about_marker(finding) => Some(Finding { path: path.clone(), ..(**finding).clone() }),
        Note::DroppedRule => {
            let message = "under `like_kube` this rule cannot take effect, since it is about only one of an enum's variants";
            let finding = Finding::new(LintRule::MisplacedMarker, path.clone(), message);
            Some(finding.with_help("put the rule on the enum"))
        }
        _ => None,
    }));
    for (edge, child) in ours.children().filter(|(edge, _)| !edge.is_junctor()) {
        let twin = kubes.as_deref_mut().and_then(|kubes| match edge {
            Edge::Field(name) => kubes.properties.get_mut(name),
            Edge::Items => kubes.items.as_deref_mut(),
            _ => kubes.values_mut(),
        });
        path.push(edge.step());
        graft(child, twin, path, findings);
        path.pop();
    }
}

fn is_about_marker(finding: &Finding) -> bool {
    use LintRule::{
        GoMarker, LostValue, MisplacedMarker, NeededField, UnknownGate, UnknownMarkerField,
    };
    [
        GoMarker,
        LostValue,
        MisplacedMarker,
        NeededField,
        UnknownGate,
        UnknownMarkerField,
    ]
    .into_iter()
    .any(|rule| finding.is(rule))
}

/// Removes the hidden variants from kube's `enum`. Gives false if kube's schema has no `enum` to
/// remove them from.
fn hide_variants(ours: &Draft, kubes: &mut Draft) -> bool {
    kubes
        .enum_values
        .retain(|value| value.is_null() || ours.enum_values.contains(value));
    !kubes.enum_values.is_empty()
}

/// Applies the hint to kube's node. Gives false if the hint is about only some variants of an enum.
fn apply(hint: &Hint, ours: &Draft, kubes: &mut Draft) -> bool {
    match hint {
        Hint::Descriptions(_) | Hint::Immutable { .. } => kubes.note(Note::Hint(hint.clone())),
        Hint::Fields(FieldEdit::Optional, names) => {
            kubes.required.retain(|name| !names.contains(name))
        }
        // Defaults are the only addition that kube's schema has too.
        Hint::Without(Addition::Defaults) => kubes.walk_mut(&mut |node| node.default = None),
        Hint::Format(_) if ours.format.is_none() => return false,
        Hint::Format(_) => kubes.format.clone_from(&ours.format),
        Hint::Keywords(keywords) => {
            let keywords: Draft = Schema::decode(keywords).value.without_notes();
            let mut tightened = ours.clone();
            tightened.tighten(keywords.clone());
            if tightened != *ours {
                return false;
            }
            if keywords.int_or_string {
                (kubes.ty, kubes.format) = (None, None);
            }
            kubes.tighten(keywords);
        }
        _ => {}
    }
    true
}
