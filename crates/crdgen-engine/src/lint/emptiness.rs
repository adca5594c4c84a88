//! Whether a version accepts any object at all.
//!
//! An object from the sampler settles the question. Without one, the schema is called empty only
//! with a proof: either two bounds contradict each other, or so few values matter that the
//! validator can try them all.

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};

use super::bounds::crossed_bounds;
use crate::Targets;
use crate::cel::reads::{Extent, reads};
use crate::model::{
    Crd, Finding, LintRule, Path, RESOURCE_FIELDS, Rule, Schema, Step, Type, Version,
};
use crate::sample::Sampler;
use crate::validate::check_value;

/// The most values that a proof tries at one node.
const MOST_VALUES: usize = 4_096;

/// Reports an error for each version that provably accepts no object. If there is no proof but no
/// accepted object is found either, the version gets a warning.
pub fn check_accepts_an_object(crd: &Crd, targets: Targets) -> Vec<Finding> {
    let findings = crd.versions.iter().filter_map(|version| {
        Some(Finding {
            resource: Some(crd.name().to_owned()),
            version: Some(version.name.clone()),
            ..check_version(crd, version, targets)?
        })
    });
    findings.collect()
}

fn check_version(crd: &Crd, version: &Version, targets: Targets) -> Option<Finding> {
    let root = version.schema.as_ref()?;
    let sampler = Sampler::new(crd, version, targets);
    let nearest = sampler.sample().err()?;
    let refusal = sampler.create(&nearest).errors().next()?.clone();
    if sampler.holding(&Path::of(["spec"]), None).is_some() {
        return None;
    }
    let proof = if version.subresources.status && root.requires("status") {
        let reason = "it is required, but the server removes it from a new object";
        Some((Path::of(["status"]), reason.to_owned()))
    } else {
        why_empty(root, &Path::root(), targets)
    };
    Some(match proof {
        Some((path, reason)) => {
            let message =
                format!("the server would refuse every object because of this field: {reason}");
            Finding::new(LintRule::AcceptsNothing, path, message).with_help(
                "loosen the constraints that contradict each other, or make the field optional",
            )
        }
        None => {
            let message = format!(
                "crdgen found no object that this version accepts; the nearest is refused here: {}",
                refusal.message
            );
            let help = "check that the constraints do not contradict each other; if `crdgen validate` accepts an object of yours, allow this warning";
            let path = (refusal.path.steps().iter())
                .map(|step| match step {
                    Step::Index(_) => Step::Items,
                    step => step.clone(),
                })
                .collect();
            Finding::new(LintRule::NoAcceptedObject, path, message).with_help(help)
        }
    })
}

/// The place and the reason, if `schema` provably accepts no value.
fn why_empty(schema: &Schema, path: &Path, targets: Targets) -> Option<(Path, String)> {
    if schema.nullable || schema.ty.is_none() {
        return None;
    }
    let is_resource = path.steps().is_empty() || schema.embedded_resource;
    let in_field = schema.required.iter().find_map(|name| {
        let field = schema.member(name)?;
        why_empty(field, &path.field(name), targets)
    });
    let in_items = || {
        if schema.min_items <= Some(0) {
            return None;
        }
        why_empty(schema.items.as_deref()?, &path.with(Step::Items), targets)
    };
    let here = || {
        let reason = match (crossed_bounds(schema), all_values(schema)) {
            (Some((_, reason)), _) => reason,
            (None, Some(values)) => refusal_of_all(schema, values.into_iter(), targets)?,
            (None, None) if schema.is(Type::Object) => {
                refusal_of_all_objects(schema, is_resource, targets)?
            }
            (None, None) => return None,
        };
        Some((path.clone(), reason))
    };
    in_field.or_else(in_items).or_else(here)
}

/// Every value that the node's type and bounds leave, if there are only a few.
fn all_values(schema: &Schema) -> Option<Vec<Value>> {
    match (schema.allowed_values(), schema.ty?) {
        (listed @ [_, ..], _) => Some(listed.to_vec()),
        (_, Type::Boolean) => Some(vec![json!(false), json!(true)]),
        (_, Type::Integer) => {
            let (least, most) = schema.minimum.zip(schema.maximum)?;
            let range = least as i64..=most as i64;
            (most - least < MOST_VALUES as f64).then(|| range.map(Value::from).collect())
        }
        _ => None,
    }
}

/// Why the first of these values is refused, if the validator refuses them all.
fn refusal_of_all(
    schema: &Schema,
    values: impl Iterator<Item = Value>,
    targets: Targets,
) -> Option<String> {
    let mut first = None;
    for value in values {
        let verdict = check_value(schema, &value, targets);
        let error = verdict.errors().next()?;
        first.get_or_insert_with(|| error.message.clone());
    }
    Some(format!(
        "every possible value fails a check, such as: {}",
        first?
    ))
}

/// What a check needs to know of a field.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Need {
    Presence,
    Value,
}

type Needs = Vec<(String, Need)>;

/// Tries every combination of the fields that the object's own checks look at. A check that
/// depends on more than a few values is left out, which can only let more objects in.
fn refusal_of_all_objects(schema: &Schema, is_resource: bool, targets: Targets) -> Option<String> {
    let has_few_values = |name: &str| schema.member(name).and_then(all_values).is_some();
    let mut fields = BTreeMap::new();
    let mut admit = |needs: Option<Needs>| {
        let is_small =
            |(name, need): &(String, Need)| *need == Need::Presence || has_few_values(name);
        let Some(needs) = needs.filter(|needs| needs.iter().all(is_small)) else {
            return false;
        };
        for (name, need) in needs {
            let known = fields.entry(name).or_insert(need);
            *known = need.max(*known);
        }
        true
    };
    let mut reduced = Schema::of(Type::Object);
    let only = |edit: &dyn Fn(&mut Schema)| {
        let mut check = Schema::default();
        edit(&mut check);
        check
    };
    let checks = [
        only(&|check| check.required.clone_from(&schema.required)),
        only(&|check| check.any_of.clone_from(&schema.any_of)),
        only(&|check| check.one_of.clone_from(&schema.one_of)),
        only(&|check| check.not.clone_from(&schema.not)),
    ];
    let checks = checks.into_iter().chain(schema.all_of.iter().cloned());
    reduced
        .all_of
        .extend(checks.filter(|check| admit(needs_of_branch(check))));
    let rules = schema
        .rules
        .iter()
        .filter(|rule| admit(needs_of_rule(rule)));
    reduced.rules.extend(rules.cloned());

    let takes_any_key = schema.preserve_unknown_fields || schema.additional_properties.is_some();
    let mut objects = vec![Map::new()];
    for (name, need) in fields {
        let is_supplied = is_resource && RESOURCE_FIELDS.contains(&name.as_str());
        let (field, mut values) = match (schema.member(&name), need) {
            (Some(field), Need::Value) => (field.clone(), all_values(field)?),
            (None, _) if !takes_any_key && !is_supplied => continue,
            (field, _) => {
                let stand_in = Schema {
                    nullable: field.is_none_or(|field| field.nullable),
                    ..Schema::of(Type::String)
                };
                (stand_in, vec![json!("example")])
            }
        };
        values.extend(field.nullable.then_some(Value::Null));
        let with_field = objects.iter().flat_map(|object| {
            values.iter().map(|value| {
                let mut object = object.clone();
                object.insert(name.clone(), value.clone());
                object
            })
        });
        let mut with_field = Vec::from_iter(with_field.take(MOST_VALUES + 1));
        if !schema.requires(&name) {
            with_field.append(&mut objects);
        }
        objects = with_field;
        if objects.len() > MOST_VALUES {
            return None;
        }
        reduced.properties.insert(name, field);
    }
    refusal_of_all(&reduced, objects.into_iter().map(Value::Object), targets)
}

/// `None` if the branch looks at more than single fields.
fn needs_of_branch(branch: &Schema) -> Option<Needs> {
    let counts_fields = branch.min_properties.or(branch.max_properties).is_some();
    if counts_fields || !branch.enum_values.is_empty() || branch.additional_properties.is_some() {
        return None;
    }
    let required = branch
        .required
        .iter()
        .map(|name| (name.clone(), Need::Presence));
    let described = branch
        .properties
        .keys()
        .map(|name| (name.clone(), Need::Value));
    let mut needs = Vec::from_iter(required.chain(described));
    for inner in branch.all_branches() {
        needs.extend(needs_of_branch(inner)?);
    }
    Some(needs)
}

/// `None` if the rule reads the whole object, or something inside a field.
fn needs_of_rule(rule: &Rule) -> Option<Needs> {
    let mut needs = Vec::new();
    for read in reads(rule) {
        match (read.path.steps(), read.extent) {
            ([], Extent::Presence) => {}
            ([Step::Field(name)], Extent::Presence) => needs.push((name.clone(), Need::Presence)),
            ([Step::Field(name)], _) => needs.push((name.clone(), Need::Value)),
            _ => return None,
        }
    }
    Some(needs)
}
