//! The fields that the scale subresource reads.

use serde_json::Value;

use super::verdict::show;
use crate::model::{Finding, ObjectRule, Path, Scale};

const COUNT: &str = "an integer from 0 to 2147483647";

fn is_count(value: &Value) -> bool {
    matches!(value.as_i64().map(i32::try_from), Some(Ok(0..)))
}

pub(super) fn check_spec(scale: &Scale, object: &Value, findings: &mut Vec<Finding>) {
    findings.extend(check_field(
        object,
        &scale.spec_replicas_path,
        is_count,
        COUNT,
    ));
}

pub(super) fn check_status(scale: &Scale, object: &Value, findings: &mut Vec<Finding>) {
    findings.extend(check_field(
        object,
        &scale.status_replicas_path,
        is_count,
        COUNT,
    ));
    if let Some(path) = &scale.label_selector_path {
        findings.extend(check_field(object, path, Value::is_string, "a string"));
    }
}

fn check_field(
    object: &Value,
    dotted: &str,
    fits: fn(&Value) -> bool,
    expected: &str,
) -> Option<Finding> {
    let names = || dotted.strip_prefix('.').unwrap_or(dotted).split('.');
    let mut value = object;
    let mut reached = true;
    for name in names() {
        match value {
            Value::Null => return None,
            Value::Object(members) => value = members.get(name)?,
            _ => reached = false,
        }
    }
    (!reached || !fits(value)).then(|| {
        let found = show(value);
        let message = format!("the scale subresource needs {expected} here, found {found}");
        Finding::new(ObjectRule::Scale, Path::of(names()), message)
    })
}
