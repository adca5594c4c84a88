//! A self-contained OpenAPI 3.0 document for one version of a group.

mod nulls;
mod parameters;
mod paths;
mod schemas;

use std::collections::HashMap;

use serde_json::{Value, json};

use super::Error;
use super::api::Api;
use super::header::MARK;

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
    let mut paths: Vec<_> = api.kinds.iter().flat_map(|&kind| paths::of(kind)).collect();
    number_repeated_ids(&mut paths);
    document["paths"] = paths.into_iter().collect();
    document["components"]["parameters"] = parameters::components();
    document["components"]["schemas"] = schemas::components(api)?.into();
    Ok(document)
}

/// The server's names give `Job`'s status and a kind `JobStatus` the same ids, which OpenAPI forbids.
fn number_repeated_ids(paths: &mut [(String, Value)]) {
    let mut uses = HashMap::<String, usize>::new();
    let operations = paths
        .iter_mut()
        .filter_map(|(_, path)| path.as_object_mut())
        .flat_map(|path| path.values_mut());
    for id in operations.filter_map(|operation| operation.get_mut("operationId")) {
        let Value::String(id) = id else { continue };
        let count = uses.entry(id.clone()).or_default();
        *count += 1;
        if *count > 1 {
            *id += &format!("_{count}");
        }
    }
}
