//! A self-contained OpenAPI 3.0 document for one version of a group.

mod parameters;
mod paths;
mod schemas;

use serde_json::{Value, json};

use super::Error;
use super::api::Api;
use super::files::MARK;

pub(super) fn document(api: &Api) -> Result<Value, Error> {
    let title = format!("{}/{}", api.group, api.version);
    let kinds: Vec<_> = api.kinds.iter().map(|kind| kind.name()).collect();
    let mut document = json!({
        "openapi": "3.0.3",
        "info": {
            "title": title,
            "version": api.version,
            "description": format!("The Kubernetes API of {}.", kinds.join(", ")),
            "x-comment": MARK,
        },
        "security": [{"BearerToken": []}],
        "components": {"securitySchemes": {"BearerToken": {"type": "http", "scheme": "bearer"}}},
    });
    document["paths"] = api.kinds.iter().flat_map(|&kind| paths::of(kind)).collect();
    document["components"]["parameters"] = parameters::components();
    document["components"]["schemas"] = schemas::components(api)?.into();
    Ok(document)
}

fn reference(name: &str) -> Value {
    json!({"$ref": format!("#/components/schemas/{name}")})
}
