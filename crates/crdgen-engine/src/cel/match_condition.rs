//! An admission webhook's match conditions, which see a whole request.

use std::sync::LazyLock;

use serde_json::json;

use super::check::{CompileError, Fault, Variables, compile_with};
use super::types::Opaque;
use super::{Ty, View};
use crate::Target;
use crate::model::{Additional, OBJECT_META, Schema, Type};

const VARIABLES: &str = "a condition sees `object`, `oldObject`, `request` and `authorizer`";

/// The part of an AdmissionRequest that the server declares.
static REQUEST: LazyLock<Schema> = LazyLock::new(|| {
    let text = json!({"type": "string"});
    let texts = json!({"type": "array", "items": text});
    let of = |fields| json!({"type": "object", "properties": fields});
    let kind = of(json!({"group": text, "version": text, "kind": text}));
    let resource = of(json!({"group": text, "version": text, "resource": text}));
    let extra = json!({"type": "object", "additionalProperties": texts});
    let request = of(json!({
        "kind": kind, "resource": resource, "subResource": text,
        "requestKind": kind, "requestResource": resource, "requestSubResource": text,
        "name": text, "namespace": text, "operation": text,
        "userInfo": of(json!({"username": text, "uid": text, "groups": texts, "extra": extra})),
        "dryRun": {"type": "boolean"},
        "options": dynamic(),
    }));
    Schema::decode(&request).value
});

/// The part of a Namespace that the server declares. It spells `UID` in capitals.
static NAMESPACE: LazyLock<Schema> = LazyLock::new(|| {
    let (text, integer) = (json!({"type": "string"}), json!({"type": "integer"}));
    let time = json!({"type": "string", "format": "date-time"});
    let texts = json!({"type": "array", "items": text});
    let map = json!({"type": "object", "additionalProperties": text});
    let of = |fields| json!({"type": "object", "properties": fields});
    let condition = of(json!({
        "status": text, "type": text, "lastTransitionTime": time, "message": text, "reason": text,
    }));
    let namespace = of(json!({
        "metadata": of(json!({
            "name": text, "generateName": text, "namespace": text, "labels": map, "annotations": map,
            "UID": text, "creationTimestamp": time, "deletionGracePeriodSeconds": integer,
            "deletionTimestamp": time, "generation": integer, "resourceVersion": text,
            "finalizers": texts,
        })),
        "spec": of(json!({"finalizers": texts})),
        "status": of(json!({"conditions": {"type": "array", "items": condition}, "phase": text})),
    }));
    Schema::decode(&namespace).value
});

/// Why the server refuses the expression. To the server, the objects have no type.
pub(crate) fn refusal(expression: &str, target: Target) -> Option<Box<CompileError>> {
    let mut error = compile(expression, Ty::Dyn, target)?;
    if error.fault == Fault::UnknownName && error.message.ends_with("is not defined") {
        error.help = Some(VARIABLES.to_owned());
    }
    (error.fault != Fault::Undecided).then_some(error)
}

/// The first field that the expression reads and no object of this schema has.
pub(crate) fn missing_field(
    expression: &str,
    root: &Schema,
    target: Target,
) -> Option<Box<CompileError>> {
    let mut object = fields_of(root);
    let metadata = OBJECT_META
        .iter()
        .map(|(name, _)| ((*name).to_owned(), dynamic()));
    let metadata = Schema {
        properties: metadata.collect(),
        ..Schema::of(Type::Object)
    };
    let common = [
        ("apiVersion", dynamic()),
        ("kind", dynamic()),
        ("metadata", metadata),
    ];
    object
        .properties
        .extend(common.map(|(name, schema)| (name.to_owned(), schema)));
    compile(expression, View::typed(&object, false)?.ty(), target)
        .filter(|error| error.fault == Fault::UnknownField)
}

fn compile(expression: &str, object: Ty, target: Target) -> Option<Box<CompileError>> {
    let view = View::typed(&REQUEST, false)?;
    let variables = vec![
        ("object", object.clone()),
        ("oldObject", object),
        ("namespaceObject", View::typed(&NAMESPACE, false)?.ty()),
        ("request", view.ty()),
        ("authorizer", Ty::Opaque(Opaque::Authorizer)),
    ];
    let scope = Variables {
        view,
        optional_old_self: false,
        target,
    };
    compile_with(expression, scope, variables, &Ty::Bool).err()
}

/// The names of the fields, without the types that would give errors which the server does not.
fn fields_of(schema: &Schema) -> Schema {
    let inner = |schema| Box::new(fields_of(schema));
    match schema.ty {
        _ if schema.preserve_unknown_fields || schema.embedded_resource => dynamic(),
        Some(ty @ (Type::Object | Type::Array)) => Schema {
            properties: (schema.properties.iter())
                .map(|(name, field)| (name.clone(), fields_of(field)))
                .collect(),
            items: schema.items.as_deref().map(inner),
            additional_properties: schema.values().map(inner).map(Additional::Schema),
            ..Schema::of(ty)
        },
        _ => dynamic(),
    }
}

/// A node that CEL takes for `dyn`.
fn dynamic() -> Schema {
    Schema {
        int_or_string: true,
        ..Schema::default()
    }
}
