//! CEL rules.

use schemars::Schema;
use schemars::transform::Transform;
use serde_json::{Map, Value};

use super::hint::Hint;

/// `+kubebuilder:validation:XValidation`: a CEL rule, on any type or field.
///
/// ```
/// # use crdgen_core as crdgen;
/// #[crdgen::api]
/// #[derive(schemars::JsonSchema)]
/// #[crd(rule("self.min <= self.max", message = "min is above max"))]
/// struct Replicas {
///     min: i32,
///     max: i32,
/// }
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Rule(Map<String, Value>);

/// The cause that a failed [`Rule`] reports to clients.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason {
    /// `FieldValueInvalid`, the server's default.
    Invalid,
    /// `FieldValueForbidden`
    Forbidden,
    /// `FieldValueRequired`
    Required,
    /// `FieldValueDuplicate`
    Duplicate,
}

impl Rule {
    /// An expression that must hold for `self`, the value here. One that uses `oldSelf` is only
    /// checked on an update.
    pub fn new(rule: impl Into<String>) -> Self {
        Self(Map::new()).with("rule", rule.into())
    }

    /// What to tell the user when the rule fails.
    pub fn message(self, message: impl Into<String>) -> Self {
        self.with("message", message.into())
    }

    /// An expression that gives the message. [`Rule::message`] is used if it fails.
    pub fn message_expression(self, expression: impl Into<String>) -> Self {
        self.with("messageExpression", expression.into())
    }

    /// The cause to report.
    pub fn reason(self, reason: Reason) -> Self {
        let word = match reason {
            Reason::Invalid => "FieldValueInvalid",
            Reason::Forbidden => "FieldValueForbidden",
            Reason::Required => "FieldValueRequired",
            Reason::Duplicate => "FieldValueDuplicate",
        };
        self.with("reason", word)
    }

    /// The field to blame, relative to `self`: `.max`.
    pub fn field_path(self, path: impl Into<String>) -> Self {
        self.with("fieldPath", path.into())
    }

    /// Also checks the rule when there is no old value, with `oldSelf` as a CEL optional.
    pub fn optional_old_self(self) -> Self {
        self.with("optionalOldSelf", true)
    }

    fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.0.insert(key.to_owned(), value.into());
        self
    }
}

impl Transform for Rule {
    #[track_caller]
    fn transform(&mut self, schema: &mut Schema) {
        let rule = Value::Object(self.0.clone());
        // The list keeps the rules in order, and the hint survives flattening.
        Hint::Rule(rule.clone()).leave(schema);
        let rules = schema.ensure_object().entry("x-kubernetes-validations");
        if let Value::Array(rules) = rules.or_insert(Value::Array(Vec::new())) {
            rules.push(rule);
        }
    }
}
