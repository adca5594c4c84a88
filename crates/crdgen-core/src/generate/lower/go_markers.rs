//! kubebuilder's markers in a doc comment, where they enforce nothing.

use crdgen_engine::model::LintRule;
use heck::ToSnakeCase;
use serde_json::Value;

use super::draft::{Draft, Edit};

/// Warns of each marker in `doc`, and shows how to say the same in Rust.
pub(super) fn report(doc: &str, schema: &mut Draft) {
    let markers = (doc.lines()).filter_map(|line| line.trim().strip_prefix("+kubebuilder:"));
    for marker in markers {
        let message = format!(
            "`+kubebuilder:{marker}` is only text in a Rust doc comment, and enforces nothing"
        );
        let help = match rust_form(marker) {
            Some(form) => format!("replace that line with {form}"),
            None => "remove that line; docs/markers.md has the Rust form of each marker".to_owned(),
        };
        schema.fail(LintRule::GoMarker, message, help);
    }
}

fn rust_form(marker: &str) -> Option<String> {
    let marker = (["validation:", "pruning:"].iter())
        .find_map(|prefix| marker.strip_prefix(prefix))
        .unwrap_or(marker);
    let attribute = |key: String| format!("`#[crd({key})]`");
    if let Some(of_items) = marker.strip_prefix("items:") {
        return Some(attribute(format!("items({})", as_key(of_items)?)));
    }
    let (name, argument) = split(marker);
    let form = match (name, argument) {
        ("Optional", _) => "the type `Option<..>`",
        ("default" | "title" | "example", _) => {
            return Some(attribute(format!("{name} = {}", literal(argument))));
        }
        ("Type", _) => "`#[schemars(with = \"..\")]`",
        ("object", _) => "`#[derive(CustomResource)]`",
        ("subresource", "status") => "`#[kube(status = \"..\")]`",
        ("subresource", _) => "`#[kube(scale(..))]`",
        ("printcolumn", _) => {
            "`#[kube(printcolumn(name = \"..\", type_ = \"..\", json_path = \"..\"))]`"
        }
        ("resource", _) => "`#[kube(plural = \"..\", shortname = \"..\", namespaced)]`",
        ("selectablefield", _) => "`#[kube(selectable = \"..\")]`",
        ("storageversion", _) => "`Options::storage` in the registry",
        ("rbac", _) => "a `Role` in the registry",
        ("webhook", _) => "an `AdmissionWebhook` in the registry",
        _ => return as_key(marker).map(attribute),
    };
    Some(form.to_owned())
}

/// The entry of `#[crd(..)]` that does the same.
fn as_key(marker: &str) -> Option<String> {
    let (name, argument) = split(marker);
    let key = name.strip_prefix('X').unwrap_or(name).to_snake_case();
    Some(match name {
        "Minimum" | "Maximum" | "MultipleOf" | "MinLength" | "MaxLength" | "MinItems"
        | "MaxItems" | "MinProperties" | "MaxProperties" => format!("{key} = {argument}"),
        "ExclusiveMinimum" | "ExclusiveMaximum" => format!("{key} = .."),
        "Pattern" | "Format" => format!("{key} = {:?}", unquoted(argument)),
        "Enum" | "AtMostOneOf" | "ExactlyOneOf" | "AtLeastOneOf" => {
            let words = argument.trim_matches(['{', '}']).split([';', ',']);
            format!("{key}({})", Vec::from_iter(words.map(literal)).join(", "))
        }
        "XValidation" => {
            let rule = argument
                .split_once("rule=\"")
                .and_then(|(_, rest)| rest.split('"').next());
            let rule = rule.filter(|rule| !rule.ends_with('\\')).unwrap_or("..");
            format!("rule(\"{rule}\")")
        }
        "UniqueItems" => "list_type = \"set\"".to_owned(),
        "Required"
        | "Schemaless"
        | "EmbeddedResource"
        | "PreserveUnknownFields"
        | "XEmbeddedResource"
        | "XPreserveUnknownFields"
        | "XIntOrString" => key,
        _ => return None,
    })
}

/// A value in a marker as a Rust literal, or `..` for a list or an object.
fn literal(value: &str) -> String {
    match serde_json::from_str(value) {
        Ok(scalar @ (Value::Number(_) | Value::Bool(_))) => scalar.to_string(),
        _ if value.starts_with(['{', '[']) => "..".to_owned(),
        _ => format!("{:?}", unquoted(value)),
    }
}

/// `Minimum=1` and `Minimum:=1` both give `Minimum` and `1`.
fn split(marker: &str) -> (&str, &str) {
    let (name, argument) = marker.split_once([':', '=']).unwrap_or((marker, ""));
    (name, argument.trim_start_matches('=').trim())
}

fn unquoted(text: &str) -> &str {
    text.trim().trim_matches(['`', '"'])
}
