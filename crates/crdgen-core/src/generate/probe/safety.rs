//! Holds a repaired schema to two rules, on the examples that were gathered for the repair.
//!
//! 1. An object that serde reads, and that the schema accepted, is still accepted and keeps its fields.
//! 2. An object that the author's own `oneOf`, `anyOf`, `not` or rule refused is still refused.

use crdgen_engine::Target;
use crdgen_engine::model::{Finding, ObjectRule, Path, Schema};
use crdgen_engine::validate::{Verdict, check_value, is_from_rule, meets};
use serde_json::Value;

use super::place::value_at;
use super::repair::{Example, Repair};
use crate::generate::stated::HasStated;

/// The repaired schema. If the repair is not safe, the error holds the example that shows it, or
/// `None` if no schema can have the change.
pub(super) fn checked<'e>(
    root: &Schema,
    repair: &Repair,
    examples: &'e [Example],
    has_status: bool,
    target: Target,
) -> Result<Schema, Option<&'e Example>> {
    let mut repaired = root.clone();
    if !repair.change.apply(&mut repaired, &repair.path, has_status) {
        return Err(None);
    }
    let is_harmed = |example: &&Example| {
        let judge = |root, object: &Value| Judged {
            root,
            verdict: check_value(root, object, target),
            target,
        };
        if repair.change.narrows() && !example.is_read {
            return false;
        }
        let before = judge(root, &example.object);
        let after = judge(&repaired, &example.object);
        let respelt = repair.change.with_aliases(&example.object, &example.at);
        let lets_in = |after: &Judged| before.refuses_more_than(after, &example.at, repair);
        example.is_read && is_lost(&before.verdict, &after.verdict, &example.at)
            || !repair.change.narrows() && lets_in(&after)
            || respelt
                .iter()
                .any(|object| lets_in(&judge(&repaired, object)))
    };
    match examples.iter().find(is_harmed) {
        Some(example) => Err(Some(example)),
        None => Ok(repaired),
    }
}

/// Whether the repaired schema refuses or drops something that the schema kept. An example need not
/// be valid elsewhere, so only the errors at `at`, at its owner and at the same place count.
fn is_lost(before: &Verdict, after: &Verdict, at: &Path) -> bool {
    let mut owner = at.clone();
    owner.pop();
    if before.pruned.iter().any(|path| path.starts_with(at)) {
        return false;
    }
    let was_refused = |error: &Finding| {
        is_from_rule(error) && has_skipped_rules(before)
            || before.errors().any(|old| {
                if is_from_rule(old) {
                    old == error
                } else {
                    [&error.path, at, &owner].contains(&&old.path)
                }
            })
    };
    after.errors().any(|error| !was_refused(error))
        || after
            .pruned
            .iter()
            .any(|path| !before.pruned.contains(path))
}

fn has_skipped_rules(verdict: &Verdict) -> bool {
    (verdict.findings().iter()).any(|finding| finding.is(ObjectRule::RulesSkipped))
}

/// An object, as one of the two schemas sees it.
struct Judged<'s> {
    root: &'s Schema,
    verdict: Verdict,
    target: Target,
}

impl Judged<'_> {
    /// Whether one of the author's checks on the way to `at` fails here, and passes in `after`.
    fn refuses_more_than(&self, after: &Self, at: &Path, repair: &Repair) -> bool {
        let failed_rules = |judged: &Self| {
            judged
                .verdict
                .errors()
                .filter(|error| is_from_rule(error))
                .count()
        };
        let mut owners =
            (0..at.steps().len()).map(|depth| Path::from_iter(at.steps()[..depth].iter().cloned()));
        !has_skipped_rules(&after.verdict) && failed_rules(self) > failed_rules(after)
            || owners.any(|owner| {
                let is_struct = repair.structs.contains(&owner.steps().len());
                !self.passes_branches(&owner, is_struct) && after.passes_branches(&owner, is_struct)
            })
    }

    fn passes_branches(&self, path: &Path, is_struct: bool) -> bool {
        match (self.root.at(path), value_at(&self.verdict.stored, path)) {
            (Some(schema), Some(value)) => {
                meets(&authors_checks(schema, is_struct), value, self.target)
            }
            _ => true,
        }
    }
}

/// What the author asks of an object's fields together. That leaves out the branches that crdgen
/// made for an enum's variants. Where serde reads a struct, every branch is the author's.
fn authors_checks(schema: &Schema, is_struct: bool) -> Schema {
    let unless_variants = |branches: &[Schema]| {
        let are_variants = branches
            .iter()
            .any(|branch| branch.stated().variant.is_some());
        if are_variants && !is_struct {
            Vec::new()
        } else {
            branches.to_vec()
        }
    };
    let part = |branch: &Schema| Schema {
        required: branch.required.clone(),
        properties: branch.properties.clone(),
        ..authors_checks(branch, is_struct)
    };
    Schema {
        all_of: schema.all_of.iter().map(part).collect(),
        any_of: unless_variants(&schema.any_of),
        one_of: unless_variants(&schema.one_of),
        not: schema.not.clone(),
        min_properties: schema.min_properties,
        max_properties: schema.max_properties,
        ..Schema::default()
    }
}
