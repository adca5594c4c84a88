//! Builds objects of the old CRD that a probe expects the new one to treat differently.

use serde_json::Value;

use super::Probe;
use crate::cel;
use crate::model::{Path, Rule, Schema, Step};
use crate::sample::{Hints, Sampler};
use crate::validate::{check_value, is_from_rule, meets};

/// The most values that a simple probe tries at one path.
const PLAIN: usize = 4;
/// How many objects are paired up as updates.
const UPDATES: usize = 12;

type Objects<'a> = Box<dyn Iterator<Item = Value> + 'a>;

/// Yields candidate objects lazily, so an object is built only if no earlier object was a witness.
pub(super) fn objects<'a>(
    probe: &'a Probe,
    path: &'a Path,
    old: &'a Sampler,
    old_node: Option<&'a Schema>,
) -> Objects<'a> {
    let target = old.targets();
    let holding = move |path: &'a Path, values: Vec<Option<Value>>| {
        values
            .into_iter()
            .filter_map(move |value| old.holding(path, value))
    };
    let present = move |path: &'a Path| {
        let values = old
            .variations(path, &Hints::default())
            .into_iter()
            .filter(|value| !value.is_null());
        holding(path, values.take(PLAIN).map(Some).collect())
    };
    // The server checks a value after it has filled in the defaults.
    let stored = move |value: &Value| match old_node {
        Some(_) if path.steps().is_empty() => old.create(value).stored,
        Some(node) => check_value(node, value, target).stored,
        None => value.clone(),
    };
    match probe {
        Probe::None => Box::new(std::iter::empty()),
        Probe::AnyObject => Box::new(old.sample().into_iter()),
        Probe::Present => Box::new(present(path)),
        Probe::Holding(path, values) if values.is_empty() => Box::new(present(path)),
        Probe::Holding(path, values) | Probe::RefusedValue(path, values) => {
            Box::new(holding(path, values.clone()))
        }
        Probe::Failing(test, likely) => {
            let fails =
                move |value: &Value| !value.is_null() && !meets(test, &stored(value), target);
            let likely = likely
                .iter()
                .filter(|value| fails(value))
                .cloned()
                .map(Some)
                .collect();
            Box::new(holding(path, likely).chain(later(move || {
                old.satisfying(path, &Hints::of(test), &fails)
            })))
        }
        Probe::RefusedBy(path, node) => Box::new(later(move || {
            old.allowance()
                .affords(node.rules.len() + node.required.len())
                .then_some(())?;
            old.satisfying(path, &Hints::of(node), &|value| {
                !check_value(node, value, target).is_accepted()
            })
        })),
        Probe::NullSeenBy(watchers) => {
            let searched = watchers.iter().filter_map(move |(place, node)| {
                let depth = place.steps().len();
                let is_refused = |value: &Value| {
                    let with_null = old.with_null(path, depth, value.clone());
                    !check_value(node, &with_null, target).is_accepted()
                };
                let object = old.satisfying(place, &Hints::of(node), &is_refused)?;
                Some(old.with_null(path, 0, object))
            });
            Box::new(holding(path, vec![Some(Value::Null)]).chain(searched))
        }
        Probe::LeftOutOfUpdate => Box::new(holding(path, vec![None])),
        Probe::Rule(_, rule) if is_transition(rule) && rule.optional_old_self != Some(true) => {
            Box::new(std::iter::empty())
        }
        Probe::Rule(node, rule) => {
            let searched = later(move || {
                let alone = with_only(node, rule, old)?;
                let fails = |value: &Value| {
                    check_value(&alone, value, target)
                        .errors()
                        .any(is_from_rule)
                };
                old.satisfying(path, &Hints::of(&alone), &fails)
            });
            // The search leaves metadata alone, and a rule on the root may be about the name.
            let names =
                (path.steps().is_empty() && rule.rule.contains("metadata")).then(|| names(rule));
            let named =
                move |name: String| old.holding(&Path::of(["metadata", "name"]), Some(name.into()));
            Box::new(
                names
                    .into_iter()
                    .flatten()
                    .filter_map(named)
                    .chain(searched),
            )
        }
        Probe::Repeats(list) => {
            let items = old.variations(&path.with(Step::Items), &Hints::of(list));
            let size = old_node
                .and_then(|old| usize::try_from(old.min_items?).ok())
                .unwrap_or(0)
                .clamp(2, 1000);
            let with = |other: &Value| {
                Some(
                    std::iter::once(other)
                        .chain(std::iter::repeat_n(items.first()?, size - 1))
                        .cloned()
                        .collect::<Value>(),
                )
            };
            let repeats = |value: &Value| {
                old_node.is_none_or(|old| check_value(old, value, target).is_accepted())
                    && !check_value(list, value, target).is_accepted()
            };
            let lists = items.iter().filter_map(with).filter(repeats).take(PLAIN);
            Box::new(holding(path, lists.map(Some).collect()))
        }
    }
}

/// Objects that differ where a transition rule looks.
pub(super) fn update_ends(probe: &Probe, path: &Path, old: &Sampler) -> Vec<Value> {
    match probe {
        Probe::Rule(node, rule) if is_transition(rule) => {
            let Some(alone) = with_only(node, rule, old) else {
                return Vec::new();
            };
            let values = old
                .variations(path, &Hints::of(&alone))
                .into_iter()
                .take(UPDATES * 3);
            values
                .filter_map(|value| old.holding(path, Some(value)))
                .take(UPDATES)
                .collect()
        }
        Probe::LeftOutOfUpdate => old.holding(path, None).into_iter().collect(),
        _ => Vec::new(),
    }
}

/// The names to try: usual names, the longest name, and the names that the rule spells out.
fn names(rule: &Rule) -> Vec<String> {
    let mut names = vec![
        "example".to_owned(),
        "1.a-b".to_owned(),
        "a".to_owned(),
        "a".repeat(253),
    ];
    if let Ok(program) = cel::parse(&rule.rule) {
        let literals = program.root.descendants().filter_map(|expr| expr.as_str());
        names.extend(
            literals.flat_map(|text| [text.to_owned(), format!("{text}a"), format!("a{text}")]),
        );
    }
    names
}

fn later<T>(find: impl FnOnce() -> Option<T>) -> impl Iterator<Item = T> {
    std::iter::once_with(find).flatten()
}

fn is_transition(rule: &Rule) -> bool {
    cel::parse(&rule.rule).is_ok_and(|program| program.uses_old_self)
}

fn with_only(node: &Schema, rule: &Rule, old: &Sampler) -> Option<Schema> {
    let mut alone = old.allowance().affords_copy(node).then(|| node.clone())?;
    alone.walk_mut(&mut |schema| schema.rules.clear());
    alone.rules.push(rule.clone());
    Some(alone)
}
