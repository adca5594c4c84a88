//! The status and its subresource.

use super::sink::FindingSink;
use crate::model::{Finding, LintRule, Path, Schema, Version};

pub(super) fn check(version: &Version, root: &Schema, sink: &mut FindingSink) {
    let has_subresource = version.subresources.status;
    let status = || Path::of(["status"]);
    if has_subresource {
        check_root(root, sink);
    } else if version.served && root.properties.contains_key("status") {
        let message = "the status has no subresource, so whoever edits the spec can overwrite it, \
                       and writing it raises `metadata.generation`";
        let finding = Finding::new(LintRule::StatusWithoutSubresource, status(), message);
        sink.at_schema(finding.with_help("add `subresources: {status: {}}` to the version"));
    }
    if root.requires("status") {
        let message = if has_subresource {
            "the status is required, but is removed from a new object, so every create fails"
        } else {
            "the status is required, so users must write one to create an object"
        };
        let finding = Finding::new(LintRule::RequiredStatus, status(), message);
        sink.at_schema(finding.with_help("take `status` out of the root's `required`"));
    }
}

/// The server checks a status apart from its object, so the root cannot tie the two together.
fn check_root(root: &Schema, sink: &mut FindingSink) {
    let keywords = [
        ("allOf", !root.all_of.is_empty()),
        ("anyOf", !root.any_of.is_empty()),
        ("oneOf", !root.one_of.is_empty()),
        ("not", root.not.is_some()),
        ("default", root.default.is_some()),
        ("enum", !root.enum_values.is_empty()),
        ("minProperties", root.min_properties.is_some()),
        ("maxProperties", root.max_properties.is_some()),
        ("x-kubernetes-embedded-resource", root.embedded_resource),
        ("x-kubernetes-int-or-string", root.int_or_string),
        ("x-kubernetes-map-type", root.map_type.is_some()),
        ("x-kubernetes-list-map-keys", false),
        ("definitions", false),
        ("patternProperties", false),
    ];
    let is_set = |&(keyword, is_set): &(&str, bool)| is_set || root.origin.has_empty(keyword);
    for (keyword, _) in keywords.into_iter().filter(is_set) {
        let message = format!("with the status subresource, the root cannot have `{keyword}`");
        let finding = Finding::new(LintRule::RootSchema, Path::root(), message);
        sink.at_keyword(
            keyword,
            finding.with_help(if root.origin.has_empty(keyword) {
                "remove it: the server counts it even when it is empty"
            } else {
                "move it under `spec`, or use a CEL rule"
            }),
        );
    }
}
