//! `allOf`, `anyOf`, `oneOf` and `not`. Nothing inside a branch is excused in an update.

use serde_json::Value;

use super::check::Checker;
use super::trail::Trail;
use super::verdict::show;
use crate::model::{Finding, Junctor, ObjectRule, Schema};

/// How many failed branches a finding gives the reason for.
const SHOWN: usize = 6;

impl Checker {
    pub(super) fn junctors(&mut self, schema: &Schema, value: &Value, at: &Trail) {
        for branch in &schema.all_of {
            self.check(branch, value, None, at);
        }
        for (junctor, rule) in [
            (Junctor::AnyOf, ObjectRule::AnyOf),
            (Junctor::OneOf, ObjectRule::OneOf),
        ] {
            let branches = schema.branches(junctor);
            if junctor == Junctor::AnyOf && is_one_of_the_types(branches, value) {
                continue;
            }
            let mut nearest = Vec::new();
            let mut matches = Vec::new();
            for branch in branches {
                match self.try_branch(branch, value, at) {
                    errors if errors.is_empty() => matches.push(branch),
                    errors => keep_if_near(&mut nearest, errors),
                }
                if junctor == Junctor::AnyOf && !matches.is_empty() {
                    break;
                }
            }
            match (matches.as_slice(), nearest.as_mut_slice()) {
                ([_], _) | ([], []) => {}
                // A lone branch, as around a nullable enum, speaks for itself.
                ([], [errors]) => self.findings.append(errors),
                ([], nearest) => {
                    (self.findings).push(no_match(rule, junctor, branches.len(), nearest, at));
                }
                (matches, _) => self.findings.push(many_matches(matches, at)),
            }
        }
        if let Some(branch) = &schema.not
            && self.try_branch(branch, value, at).is_empty()
        {
            let message = match branch.required.as_slice() {
                names @ [_, ..] if value.is_object() && branch.properties.is_empty() => {
                    format!("must not have `{}`", names.join("` together with `"))
                }
                _ => format!("{} matches the schema under `not`", show(value)),
            };
            (self.findings).push(Finding::new(ObjectRule::Not, at.path(), message));
        }
    }

    /// The branch's errors. Its warnings stand whichever branch matches.
    fn try_branch(&mut self, branch: &Schema, value: &Value, at: &Trail) -> Vec<Finding> {
        let mut trial = Self::new(self.subject, self.target);
        trial.check(branch, value, None, at);
        let warnings = trial.findings.extract_if(.., |finding| !finding.is_error());
        self.findings.extend(warnings);
        trial.findings
    }
}

/// Whether the branches only name types, as those of an int-or-string do, and the value has one of
/// the types. Knowing this first saves wording the errors of the other branches.
fn is_one_of_the_types(branches: &[Schema], value: &Value) -> bool {
    let is_bare = |branch: &Schema| branch.ty.is_some_and(|ty| *branch == Schema::of(ty));
    let mut types = branches.iter().filter_map(|branch| branch.ty);
    types.any(|ty| ty.matches(value)) && branches.iter().all(is_bare)
}

/// Keeps the failed branches with the fewest errors, and of equals the first.
fn keep_if_near(nearest: &mut Vec<Vec<Finding>>, errors: Vec<Finding>) {
    let rank = nearest.partition_point(|other| other.len() <= errors.len());
    nearest.insert(rank, errors);
    nearest.truncate(SHOWN);
}

fn no_match(
    rule: ObjectRule,
    junctor: Junctor,
    count: usize,
    nearest: &[Vec<Finding>],
    at: &Trail,
) -> Finding {
    let path = at.path();
    let reasons: Vec<_> = (nearest.iter())
        .filter_map(|errors| errors.first())
        .map(|error| {
            if error.path == path {
                error.message.clone()
            } else {
                format!("{}: {}", error.path, error.message)
            }
        })
        .collect();
    let message = format!("matches none of the {count} alternatives of `{junctor}`");
    Finding::new(rule, path, message).with_help(format!("fix one of these: {}", reasons.join("; ")))
}

fn many_matches(matches: &[&Schema], at: &Trail) -> Finding {
    let count = matches.len();
    let message = format!("matches {count} alternatives of `oneOf`, but must match exactly one");
    let finding = Finding::new(ObjectRule::OneOf, at.path(), message);
    let names: Option<Vec<_>> = (matches.iter())
        .map(|branch| match branch.required.as_slice() {
            [name] => Some(name.as_str()),
            _ => None,
        })
        .collect();
    match names {
        Some(names) => finding.with_help(format!("keep only one of `{}`", names.join("`, `"))),
        None => finding,
    }
}
