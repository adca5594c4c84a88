//! Runs a schema's CEL rules on a value.

use serde_json::Value;

use super::Subject;
use super::previous::Previous;
use super::verdict::NOT_EVALUATED;
use crate::model::{Finding, Path, Schema};

pub(super) fn check(
    _: &Schema,
    _: &Value,
    _: Option<&Previous>,
    _: Subject,
    findings: &mut Vec<Finding>,
) {
    let message = "the CEL rules were not evaluated";
    findings.push(Finding::warning(NOT_EVALUATED, Path::root(), message));
}
