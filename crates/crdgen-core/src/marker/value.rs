//! What kind of value a field holds.

use schemars::Schema;
use schemars::transform::Transform;
use serde_json::{Value, json};

use super::hint::{Hint, set};

/// `+kubebuilder:pruning:PreserveUnknownFields`: the server keeps an object's fields that the
/// type does not name. `serde_json::Value` and `RawExtension` need no marker.
#[derive(Clone, Copy, Debug)]
pub struct PreserveUnknownFields;

impl Transform for PreserveUnknownFields {
    #[track_caller]
    fn transform(&mut self, schema: &mut Schema) {
        set(
            schema,
            json!({"x-kubernetes-preserve-unknown-fields": true}),
        );
    }
}

/// `+kubebuilder:validation:EmbeddedResource`: the value is a whole Kubernetes object, whose
/// `apiVersion`, `kind` and `metadata` the server checks.
#[derive(Clone, Copy, Debug)]
pub struct EmbeddedResource;

impl Transform for EmbeddedResource {
    #[track_caller]
    fn transform(&mut self, schema: &mut Schema) {
        set(schema, json!({"x-kubernetes-embedded-resource": true}));
    }
}

/// `+kubebuilder:validation:XIntOrString`: the value is an integer or a string. It goes on a
/// `serde_json::Value`, or on a string or integer whose own `Deserialize` reads both.
/// k8s-openapi's `IntOrString` and `Quantity` need no marker.
#[derive(Clone, Copy, Debug)]
pub struct IntOrString;

impl Transform for IntOrString {
    #[track_caller]
    fn transform(&mut self, schema: &mut Schema) {
        set(schema, json!({"x-kubernetes-int-or-string": true}));
    }
}

/// `+kubebuilder:validation:Schemaless`: the Rust type is not described, and the server keeps
/// whatever it is sent, even what the type cannot read. The description, the default and other
/// markers stay.
#[derive(Clone, Copy, Debug)]
pub struct Schemaless;

impl Transform for Schemaless {
    #[track_caller]
    fn transform(&mut self, schema: &mut Schema) {
        const STRUCTURE: &[&str] = &[
            "$ref",
            "additionalProperties",
            "allOf",
            "anyOf",
            "const",
            "format",
            "items",
            "oneOf",
            "patternProperties",
            "prefixItems",
            "properties",
            "required",
            "type",
            "unevaluatedProperties",
            "uniqueItems",
        ];
        schema
            .ensure_object()
            .retain(|keyword, _| !STRUCTURE.contains(&keyword.as_str()));
        PreserveUnknownFields.transform(schema);
        Hint::Schemaless.leave(schema);
    }
}

/// `+kubebuilder:validation:Format`: a string or number has this format, such as `hostname`,
/// `cidr` or `duration`.
#[derive(Clone, Copy, Debug)]
pub struct Format<'a>(pub &'a str);

impl Transform for Format<'_> {
    // `format` itself stays, since it tells an integer's range.
    #[track_caller]
    fn transform(&mut self, schema: &mut Schema) {
        Hint::Format(self.0.to_owned()).leave(schema);
    }
}

/// `+kubebuilder:validation:Pattern`: a string matches this pattern, in Go's syntax. Unlike
/// schemars' `regex`, it also goes on a type and on an int-or-string.
#[derive(Clone, Copy, Debug)]
pub struct Pattern<'a>(pub &'a str);

impl Transform for Pattern<'_> {
    #[track_caller]
    fn transform(&mut self, schema: &mut Schema) {
        set(schema, json!({"pattern": self.0}));
    }
}

/// `+kubebuilder:validation:Enum`, where a Rust enum does not fit: `Enum(&[80, 443])`.
#[derive(Clone, Copy, Debug)]
pub struct Enum<'a, T>(pub &'a [T]);

impl<T: Clone + Into<Value>> Transform for Enum<'_, T> {
    #[track_caller]
    fn transform(&mut self, schema: &mut Schema) {
        set(schema, json!({"enum": Value::from(self.0)}));
    }
}
