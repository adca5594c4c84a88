//! The paths and operations that the server serves for a kind, under the server's own ids.

use crdgen_engine::model::Scope;
use serde_json::{Value, json};

use super::parameters;
use super::schemas::{DELETE_OPTIONS, SCALE, STATUS, gvk, reference};
use crate::generate::naming::lower_first;
use crate::generate::render::api::Kind;
use crate::generate::render::catalog::pascal_case;

#[derive(Clone, Copy, PartialEq)]
enum Verb {
    List,
    Create,
    DeleteCollection,
    Read,
    Replace,
    Patch,
    Delete,
}

#[derive(Clone, Copy, PartialEq)]
enum Target {
    AllNamespaces,
    Collection,
    Object,
    Status,
    Scale,
}

pub(super) fn of(kind: Kind) -> Vec<(String, Value)> {
    let root = format!("/apis/{}", kind.api_version());
    let plural = &kind.crd.names.plural;
    let namespaced = kind.crd.scope == Scope::Namespaced;
    let all = format!("{root}/{plural}");
    let collection = match kind.crd.scope {
        Scope::Namespaced => format!("{root}/namespaces/{{namespace}}/{plural}"),
        Scope::Cluster => all.clone(),
    };
    let object = format!("{collection}/{{name}}");
    let subresources = &kind.version.subresources;
    let paths = [
        namespaced.then_some((all, Target::AllNamespaces)),
        (subresources.status).then(|| (format!("{object}/status"), Target::Status)),
        (subresources.scale.is_some()).then(|| (format!("{object}/scale"), Target::Scale)),
        Some((collection, Target::Collection)),
        Some((object, Target::Object)),
    ];
    let item = |(path, target): (String, Target)| {
        let mut item = json!({"parameters": parameters::of_path(&path)});
        for &verb in target.verbs() {
            item[verb.method()] = operation(kind, target, verb);
        }
        (path, item)
    };
    paths.into_iter().flatten().map(item).collect()
}

impl Target {
    fn verbs(self) -> &'static [Verb] {
        match self {
            Self::AllNamespaces => &[Verb::List],
            Self::Collection => &[Verb::List, Verb::Create, Verb::DeleteCollection],
            Self::Object => &[Verb::Read, Verb::Replace, Verb::Patch, Verb::Delete],
            Self::Status | Self::Scale => &[Verb::Read, Verb::Replace, Verb::Patch],
        }
    }
}

impl Verb {
    fn method(self) -> &'static str {
        match self {
            Self::List | Self::Read => "get",
            Self::Create => "post",
            Self::Replace => "put",
            Self::Patch => "patch",
            Self::Delete | Self::DeleteCollection => "delete",
        }
    }

    fn word(self) -> &'static str {
        match self {
            Self::List => "list",
            Self::Create => "create",
            Self::Read => "read",
            Self::Replace => "replace",
            Self::Patch => "patch",
            Self::Delete | Self::DeleteCollection => "delete",
        }
    }

    fn action(self) -> &'static str {
        match self {
            Self::List => "list",
            Self::DeleteCollection => "deletecollection",
            _ => self.method(),
        }
    }

    fn parameters(self) -> &'static [&'static str] {
        match self {
            Self::List => parameters::LIST,
            Self::Read => parameters::READ,
            Self::Create | Self::Replace => parameters::WRITE,
            Self::Patch => parameters::PATCH,
            Self::Delete => parameters::DELETE,
            Self::DeleteCollection => parameters::DELETE_COLLECTION,
        }
    }

    /// The error responses that a client is likely to handle.
    fn failures(self) -> &'static [(&'static str, &'static str)] {
        const MISSING: (&str, &str) = ("404", "Not Found");
        const CONFLICT: (&str, &str) = ("409", "Conflict");
        const INVALID: (&str, &str) = ("422", "Invalid");
        match self {
            Self::List | Self::DeleteCollection => &[],
            Self::Read | Self::Delete => &[MISSING],
            Self::Create => &[CONFLICT, INVALID],
            Self::Replace | Self::Patch => &[MISSING, CONFLICT, INVALID],
        }
    }

    fn successes(self) -> &'static [(&'static str, &'static str)] {
        const OK: (&str, &str) = ("200", "OK");
        const CREATED: (&str, &str) = ("201", "Created");
        const ACCEPTED: (&str, &str) = ("202", "Accepted");
        match self {
            Self::List | Self::Read | Self::DeleteCollection => &[OK],
            Self::Create => &[OK, CREATED, ACCEPTED],
            // An apply patch creates an object that is missing.
            Self::Replace | Self::Patch => &[OK, CREATED],
            Self::Delete => &[OK, ACCEPTED],
        }
    }
}

fn operation(kind: Kind, target: Target, verb: Verb) -> Value {
    let (group, version) = (group_in_ids(&kind.crd.group), &kind.version.name);
    let subject = match target {
        Target::Scale => SCALE,
        _ => kind.name(),
    };
    let reply = match verb {
        Verb::List => &kind.crd.names.list_kind,
        Verb::Delete | Verb::DeleteCollection => STATUS,
        _ => subject,
    };
    let response = |&(code, description)| {
        let response = json!({"description": description, "content": content(reply)});
        (code, response)
    };
    let mut operation = json!({
        "operationId": id(kind, target, verb),
        "summary": summary(kind, target, verb),
        "tags": [format!("{}_{}", lower_first(&group), lower_first(&pascal_case(version)))],
        "parameters": parameters::references(verb.parameters()),
        "responses": verb.successes().iter().map(response).collect::<Value>(),
        "x-kubernetes-action": verb.action(),
        "x-kubernetes-group-version-kind": gvk(kind, kind.name()),
    });
    let failures = [("401", "Unauthorized"), ("default", "The request failed")];
    for (code, description) in failures.into_iter().chain(verb.failures().iter().copied()) {
        let status = json!({"application/json": {"schema": reference(STATUS)}});
        operation["responses"][code] = json!({"description": description, "content": status});
    }
    let body = match verb {
        Verb::Create | Verb::Replace => Some((true, content(subject))),
        Verb::Patch => Some((true, patches())),
        Verb::Delete => Some((false, content(DELETE_OPTIONS))),
        Verb::List | Verb::Read | Verb::DeleteCollection => None,
    };
    if let Some((required, content)) = body {
        operation["requestBody"] = json!({"required": required, "content": content});
    }
    if kind.version.deprecated {
        operation["deprecated"] = true.into();
    }
    operation
}

/// An operation's id, such as `deleteKubedbComV1alpha2CollectionNamespacedMemcached`.
fn id(kind: Kind, target: Target, verb: Verb) -> String {
    let namespaced = kind.crd.scope == Scope::Namespaced && target != Target::AllNamespaces;
    let only_if = |applies, word| if applies { word } else { "" };
    [
        verb.word(),
        &group_in_ids(&kind.crd.group),
        &pascal_case(&kind.version.name),
        only_if(verb == Verb::DeleteCollection, "Collection"),
        only_if(namespaced, "Namespaced"),
        kind.name(),
        match target {
            Target::AllNamespaces => "ForAllNamespaces",
            Target::Collection | Target::Object => "",
            Target::Status => "Status",
            Target::Scale => "Scale",
        },
    ]
    .concat()
}

/// The server drops Kubernetes' own domain, and whatever cannot start an identifier.
fn group_in_ids(group: &str) -> String {
    let group = group.strip_suffix(".k8s.io").unwrap_or(group);
    pascal_case(group.trim_start_matches(|c: char| !c.is_ascii_alphabetic()))
}

fn summary(kind: Kind, target: Target, verb: Verb) -> String {
    let name = kind.name();
    let object = match (target, verb) {
        (Target::AllNamespaces, _) => format!("{name} objects in all namespaces"),
        (_, Verb::List | Verb::DeleteCollection) => format!("{name} objects"),
        (Target::Status, _) => format!("the status of one {name}"),
        (Target::Scale, _) => format!("the scale of one {name}"),
        _ => format!("one {name}"),
    };
    format!("{} {object}", pascal_case(verb.word()))
}

fn content(schema: &str) -> Value {
    let media = json!({"schema": reference(schema)});
    json!({"application/json": media, "application/yaml": media})
}

/// The media types for PATCH. Custom resources do not support strategic merge patch.
fn patches() -> Value {
    let object = json!({"type": "object", "additionalProperties": true});
    json!({
        "application/apply-patch+yaml": {"schema": object},
        "application/json-patch+json": {"schema": {"type": "array", "items": object}},
        "application/merge-patch+json": {"schema": object},
    })
}
