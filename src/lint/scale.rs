//! The scale subresource.

use super::found::{Found, quoted};
use super::jsonpath::{self, Target};
use crate::model::{Finding, Path, Schema, Type, Version};

pub(super) fn check(version: &Version, root: &Schema, found: &mut Found) {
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
        let at = (found.version_path()).join(&Path::of(["subresources", "scale", name]));
        if !starts.iter().any(|start| text.starts_with(start)) {
            let starts = quoted(starts).replace(',', " or");
            let message =
                format!("the scale subresource needs a `{name}` that starts with {starts}");
            let finding = Finding::error("invalid-scale", at, message);
            found.in_manifest(finding.with_help("write field names with a dot before each"));
            continue;
        }
        // The server only splits these paths at the dots.
        let path = Path::of(text.split('.').skip(1));
        let finding = match jsonpath::follow(root, &path) {
            Target::Unknown => continue,
            Target::Field(ty) if ty == wanted => continue,
            Target::Nothing { reason, help } => {
                let message = format!("`{name}` reaches no field: {reason}");
                Finding::warning("scale-path", path, message).with_help(help)
            }
            Target::Field(_) | Target::IntOrString => {
                let message =
                    format!("`{name}` needs a field of type `{wanted}`, or scaling fails");
                Finding::warning("scale-type", path, message).with_help(match wanted {
                    Type::String => "point it at a selector in text form, such as `app=web`",
                    _ => "point it at the count of replicas",
                })
            }
        };
        found.at(at, finding);
    }
}
