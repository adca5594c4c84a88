//! Fields that the schema does not have, and what was probably meant.

use crate::model::{Finding, ObjectRule, Path, Schema, Step, nearest, object_meta_fields};

pub(super) fn finding(root: &Schema, path: Path) -> Finding {
    let mut parent = path.clone();
    let name = match parent.pop() {
        Some(Step::Field(name)) => name,
        _ => path.to_string(),
    };
    let finding = Finding::new(
        ObjectRule::UnknownField,
        path,
        format!("unknown field `{name}`"),
    );
    let known = known_fields(root, &parent);
    finding.with_help(if let Some(meant) = nearest(&name, known.iter().copied()) {
        format!("did you mean `{meant}`?")
    } else if let Some(home) = other_level(root, &parent, &name) {
        format!(
            "check the indentation: there is a field `{}`",
            home.field(&name)
        )
    } else if (1..=8).contains(&known.len()) {
        format!("the fields here are `{}`", known.join("`, `"))
    } else {
        "the server does not store it; remove it, or add it to the CRD".to_owned()
    })
}

fn known_fields<'s>(root: &'s Schema, path: &Path) -> Vec<&'s str> {
    let is_resource = |path: &Path| {
        path.steps().is_empty() || root.at(path).is_some_and(|schema| schema.embedded_resource)
    };
    let mut above = path.clone();
    if matches!(above.pop(), Some(Step::Field(name)) if name == "metadata") && is_resource(&above) {
        return object_meta_fields().collect();
    }
    let declared = root
        .at(path)
        .into_iter()
        .flat_map(|schema| schema.properties.keys());
    let mut known: Vec<_> = declared.map(String::as_str).collect();
    if is_resource(path) {
        known.extend(["apiVersion", "kind", "metadata"]);
        known.sort_unstable();
        known.dedup();
    }
    known
}

/// An object next above or below `parent` that has a field `name`.
fn other_level(root: &Schema, parent: &Path, name: &str) -> Option<Path> {
    let mut above = parent.clone();
    while let Some(Step::Index(_)) = above.pop() {}
    let below = known_fields(root, parent)
        .into_iter()
        .map(|child| parent.field(child));
    (std::iter::once(above).chain(below)).find(|path| known_fields(root, path).contains(&name))
}
