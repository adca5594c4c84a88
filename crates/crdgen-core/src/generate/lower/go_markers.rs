//! kubebuilder's markers in a doc comment, where they enforce nothing.

use crdgen_engine::model::LintRule;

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
    let transform = |marker: String| format!("`#[schemars(transform = {marker})]`");
    if let Some(of_items) = marker.strip_prefix("items:") {
        return Some(transform(format!(
            "marker::Items({})",
            as_marker(of_items)?
        )));
    }
    let (name, argument) = split(marker);
    let form = match (name, argument) {
        ("Optional", _) => "the type `Option<..>`",
        ("default", _) => "`#[serde(default = \"function\")]`",
        ("title", _) => "`#[schemars(title = \"..\")]`",
        ("example", _) => "`#[schemars(example = ..)]`",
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
        _ => return as_marker(marker).map(transform),
    };
    Some(form.to_owned())
}

/// The value in `crdgen::marker` that does the same.
fn as_marker(marker: &str) -> Option<String> {
    let (name, argument) = split(marker);
    let call = match name {
        "Minimum" | "Maximum" | "MultipleOf" | "MinLength" | "MaxLength" | "MinItems"
        | "MaxItems" | "MinProperties" | "MaxProperties" => format!("{name}({argument})"),
        "ExclusiveMinimum" | "ExclusiveMaximum" => format!("{name}(..)"),
        "Pattern" | "Format" => format!("{name}({:?})", unquoted(argument)),
        "Enum" | "AtMostOneOf" | "ExactlyOneOf" | "AtLeastOneOf" => {
            let literal = |word: &str| match word.parse::<i64>() {
                Ok(number) => number.to_string(),
                Err(_) => format!("{:?}", unquoted(word)),
            };
            let words = argument.trim_matches(['{', '}']).split([';', ',']);
            format!(
                "{name}(&[{}])",
                Vec::from_iter(words.map(literal)).join(", ")
            )
        }
        "XValidation" => {
            let rule = argument
                .split_once("rule=\"")
                .and_then(|(_, rest)| rest.split('"').next());
            let rule = rule.filter(|rule| !rule.ends_with('\\')).unwrap_or("..");
            format!("Rule::new(\"{rule}\")")
        }
        "UniqueItems" => "ListType::Set".to_owned(),
        "Required" | "Schemaless" | "EmbeddedResource" | "PreserveUnknownFields" => name.to_owned(),
        "XEmbeddedResource" | "XPreserveUnknownFields" | "XIntOrString" => name[1..].to_owned(),
        _ => return None,
    };
    Some(format!("marker::{call}"))
}

/// `Minimum=1` and `Minimum:=1` both give `Minimum` and `1`.
fn split(marker: &str) -> (&str, &str) {
    let (name, argument) = marker.split_once([':', '=']).unwrap_or((marker, ""));
    (name, argument.trim_start_matches('=').trim())
}

fn unquoted(text: &str) -> &str {
    text.trim().trim_matches(['`', '"'])
}
