//! Fields that the schema does not have, and what was probably meant.

use crate::model::{
    Finding, ObjectRule, Path, RESOURCE_FIELDS, Schema, Step, nearest, object_meta_fields,
};

pub(super) fn finding(root: &Schema, path: Path) -> Finding {
    let mut parent = path.clone();
    let name = match parent.pop() {
        Some(Step::Field(name)) => name,
        _ => path.to_string(),
    };
    let message = format!("unknown field `{name}`");
    let finding = Finding::new(ObjectRule::UnknownField, path, message);
    let known = known_fields(root, &parent, &name);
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

/// The fields at `path` that `name` may have been meant for.
fn known_fields<'s>(root: &'s Schema, path: &Path, name: &str) -> Vec<&'s str> {
    if is_metadata(root, path) {
        return object_meta_fields().collect();
    }
    let mut known = (root.at(path)).map_or_else(Vec::new, |schema| fields_around(schema, name));
    if is_resource(root, path) {
        known.extend(RESOURCE_FIELDS);
        known.sort_unstable();
        known.dedup();
    }
    known
}

/// Lists every field, or in a very wide object only the fields that sort next to `name`.
fn fields_around<'s>(schema: &'s Schema, name: &str) -> Vec<&'s str> {
    const WIDE: usize = 200;
    const EACH_WAY: usize = 16;
    let fields = &schema.properties;
    if fields.len() <= WIDE {
        return fields.keys().map(String::as_str).collect();
    }
    let before = fields.range(..name.to_owned()).rev().take(EACH_WAY);
    let after = fields.range(name.to_owned()..).take(EACH_WAY);
    before.chain(after).map(|(name, _)| name.as_str()).collect()
}

fn is_resource(root: &Schema, path: &Path) -> bool {
    path.steps().is_empty() || root.at(path).is_some_and(|schema| schema.embedded_resource)
}

fn is_metadata(root: &Schema, path: &Path) -> bool {
    let mut above = path.clone();
    matches!(above.pop(), Some(Step::Field(name)) if name == "metadata")
        && is_resource(root, &above)
}

fn has_field(root: &Schema, path: &Path, name: &str) -> bool {
    if is_metadata(root, path) {
        return object_meta_fields().any(|field| field == name);
    }
    (root.at(path)).is_some_and(|schema| schema.properties.contains_key(name))
        || RESOURCE_FIELDS.contains(&name) && is_resource(root, path)
}

/// An object next above or below `parent` that has a field `name`.
fn other_level(root: &Schema, parent: &Path, name: &str) -> Option<Path> {
    let mut above = parent.clone();
    while let Some(Step::Index(_)) = above.pop() {}
    let below = known_fields(root, parent, name)
        .into_iter()
        .map(|child| parent.field(child));
    (std::iter::once(above).chain(below)).find(|path| has_field(root, path, name))
}
