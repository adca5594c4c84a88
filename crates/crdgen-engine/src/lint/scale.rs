//! The scale subresource.

use super::jsonpath::{self, Destination};
use super::sink::{FindingSink, quoted};
use crate::model::{Finding, LintRule, Path, Schema, Type, Version};

pub(super) fn check(version: &Version, root: &Schema, sink: &mut FindingSink) {
    let Some(scale) = &version.subresources.scale else {
        return;
    };
    let (spec, status) = (&scale.spec_replicas_path, &scale.status_replicas_path);
    let selector = scale.label_selector_path.as_ref().filter(|s| !s.is_empty());
    let paths: [(_, _, &[_], _); 3] = [
        ("specReplicasPath", Some(spec), &[".spec."], Type::Integer),
        (
            "statusReplicasPath",
            Some(status),
            &[".status."],
            Type::Integer,
        ),
        (
            "labelSelectorPath",
            selector,
            &[".spec.", ".status."],
            Type::String,
        ),
    ];
    for (name, text, starts, wanted) in paths {
        let Some(text) = text else { continue };
        let at = (sink.version_path()).join(&Path::of(["subresources", "scale", name]));
        if !starts.iter().any(|start| text.starts_with(start)) {
            let starts = quoted(starts).replace(',', " or");
            let message =
                format!("the scale subresource needs a `{name}` that starts with {starts}");
            let finding = Finding::new(LintRule::InvalidScale, at, message);
            sink.in_manifest(finding.with_help("write field names with a dot before each"));
            continue;
        }
        // The server only splits these paths at the dots.
        let path = Path::of(text.split('.').skip(1));
        let finding = match jsonpath::follow(root, &path) {
            Destination::Unknown => continue,
            Destination::Field(ty) if ty == wanted => continue,
            Destination::Nothing { reason, help } => {
                let message = format!("`{name}` reaches no field: {reason}");
                Finding::new(LintRule::ScalePath, path, message).with_help(help)
            }
            Destination::Field(_) | Destination::IntOrString => {
                let message =
                    format!("`{name}` needs a field of type `{wanted}`, or scaling fails");
                Finding::new(LintRule::ScaleType, path, message).with_help(match wanted {
                    Type::String => "point it at a selector in text form, such as `app=web`",
                    _ => "point it at the count of replicas",
                })
            }
        };
        sink.at(at, finding);
    }
}
