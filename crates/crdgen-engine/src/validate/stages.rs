//! The checks on a pruned and defaulted value, in the server's order: keywords, then rules.

use serde_json::Value;

use super::check::Checker;
use super::previous::Previous;
use super::trail::Trail;
use super::{Pending, Settings, Subject, advice, metadata, rules, verdict};
use crate::model::{Finding, ObjectRule, Path, Schema, across_targets};
use crate::{Target, Targets};

/// Adds the findings of each server. Pruning and defaulting are the same on all of them.
pub(super) fn check_all(
    schema: &Schema,
    value: &Value,
    old: Option<&Value>,
    subject: Subject,
    pending: &Pending,
    targets: Targets,
    findings: &mut Vec<Finding>,
) {
    *findings = across_targets(targets, |target| {
        let mut findings = findings.clone();
        let settings = Settings::new(subject, pending, target);
        check_on_one(schema, value, old, settings, &mut findings);
        findings
    });
}

fn check_on_one(
    schema: &Schema,
    value: &Value,
    old: Option<&Value>,
    settings: Settings,
    findings: &mut Vec<Finding>,
) {
    let (subject, pending) = (settings.subject, settings.pending);
    let has_rules = check_keywords(schema, value, old, subject, findings, settings.target);
    findings.retain(|finding| !pending.excuses(finding, schema));
    if !has_rules {
        return;
    }
    let blocks_rules = |finding: &Finding| match subject {
        Subject::Stored => finding.is(ObjectRule::Type),
        _ => verdict::blocks_rules(finding),
    };
    if findings.iter().any(blocks_rules) {
        let message = "the CEL rules were not run, since the server stops at errors like these";
        let finding = Finding::new(ObjectRule::RulesSkipped, Path::root(), message);
        return findings.push(finding.with_help("fix the errors and check again"));
    }
    let mut run = |value: &Value, old: Option<&Value>| {
        let (value, old) = (pending.marked(value), old.map(|old| pending.marked(old)));
        let (value, old) = (&*value, old.as_deref());
        let previous = old.map(|old| Previous::top(schema, value, old));
        rules::check(schema, value, previous.as_ref(), settings, findings);
    };
    // Only through `dyn` can a rule take the metadata for a map, and count its members.
    if subject.is_whole_object() && schema.rules.iter().any(|rule| rule.rule.contains("dyn")) {
        let seen = |object| metadata::as_rules_see(object, old.is_some());
        let (value, old) = (seen(value), old.map(seen));
        run(&value, old.as_ref());
    } else {
        run(value, old);
    }
}

/// Checks the keywords, and returns true if the value reached a schema with rules.
fn check_keywords(
    schema: &Schema,
    value: &Value,
    old: Option<&Value>,
    subject: Subject,
    findings: &mut Vec<Finding>,
    target: Target,
) -> bool {
    let run = |schema, value, previous: Option<&Previous>, at: &Trail| {
        let mut checker = Checker::new(subject, target);
        checker.check(schema, value, previous, at);
        checker
    };
    let previous = match old {
        Some(old) if subject.is_ratcheted(target) => Some(Previous::top(schema, value, old)),
        _ => None,
    };
    let mut whole = run(schema, value, previous.as_ref(), &Trail::Top);
    // The server excuses all repeats at once: if any list in the old object is faulty, every list in
    // the new object may be faulty.
    let had_faulty_list = |old| {
        let old = run(schema, old, None, &Trail::Top);
        !old.repeats.is_empty() || old.saw_keyless_item
    };
    if whole.repeats.is_empty() || subject == Subject::Stored || !old.is_some_and(had_faulty_list) {
        findings.append(&mut whole.repeats)
    } else {
        findings.extend(whole.repeats.drain(..).map(advice::ratcheted))
    }
    if subject != Subject::Status {
        findings.append(&mut whole.findings);
        findings.append(&mut whole.resources);
        findings.extend(whole.excused.into_iter().map(advice::ratcheted));
    } else if let Some((schema, status)) = schema.properties.get("status").zip(value.get("status"))
    {
        // Only the keywords of the status are checked, and embedded resources are not checked.
        let previous = previous.and_then(|object| object.member("status"));
        let status = run(
            schema,
            status,
            previous.as_ref(),
            &Trail::Top.field("status"),
        );
        findings.extend(status.findings);
        findings.extend(status.excused.into_iter().map(advice::ratcheted));
    }
    whole.saw_rules
}
