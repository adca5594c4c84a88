//! One field of a kind, as `kubectl explain` shows it, with all that the schema says of it.

use anyhow::Context;
use crdgen_engine::model::{Crd, Keyword, Path, Schema, Step, Version, nearest};
use serde_json::Value;

use super::indented;
use crate::cli::error::with_help;

/// These keywords are shown elsewhere in the text, so they are not listed as constraints.
const SHOWN_APART: [&str; 4] = [
    "description",
    "required",
    "type",
    "x-kubernetes-validations",
];

pub(crate) fn field(crd: &Crd, version: &Version, path: &Path) -> anyhow::Result<String> {
    let missing = || format!("{} has no schema for {}", crd.name(), version.name);
    let root = version.schema.as_ref().with_context(missing)?;
    let (schema, path) = follow(root, path)?;
    let mut owner = path.clone();
    let is_required = matches!(owner.pop(), Some(Step::Field(name)) if root.at(&owner).is_some_and(|owner| owner.index().requires(&name)));
    let mut text = format!(
        "KIND:     {}\nVERSION:  {}\n",
        crd.names.kind,
        crd.api_version(version)
    );
    if path != Path::root() {
        text += &format!("FIELD:    {path} {}\n", signature(schema, is_required));
    }
    if root.origin.type_name.is_some() {
        let field = root.rust_field(&path).unwrap_or_default();
        text += &match innermost(schema).origin.rust_name() {
            Some(name) if name != field => format!("RUST:     {field}, of {name}\n"),
            _ => format!("RUST:     {field}\n"),
        };
    }
    let levels = || std::iter::successors(Some(("", schema)), |(_, schema)| inside(schema));
    let rules = levels().flat_map(|(of, schema)| schema.rules.iter().map(move |rule| (of, rule)));
    let rules = rules.map(|(of, rule)| {
        let message = indented(rule.message.as_deref().unwrap_or_default());
        format!("{of}{}\n{message}", rule.rule.trim())
    });
    let fields = innermost(schema).properties.iter().map(|(name, field)| {
        let description = field.description.as_deref().unwrap_or_default();
        let about = description.split("\n\n").next().unwrap_or_default();
        let is_required = innermost(schema).index().requires(name);
        format!(
            "{} {}\n{}{}",
            name.escape_debug(),
            signature(field, is_required),
            indented(about),
            indented(&constraints("", field))
        )
    });
    let description = schema.description.clone().unwrap_or_default();
    let constraints = levels().map(|(of, schema)| constraints(of, schema));
    for (heading, body) in [
        ("DESCRIPTION", description),
        ("CONSTRAINTS", constraints.collect()),
        ("RULES", rules.collect()),
        ("FIELDS", Vec::from_iter(fields).join("\n")),
    ] {
        if !body.is_empty() {
            text += &format!("\n{heading}:\n{}", indented(&body));
        }
    }
    Ok(text)
}

/// As in kubectl, a path may leave out the `[]` of a list and the `{}` of a map.
fn follow<'s>(mut schema: &'s Schema, wanted: &Path) -> anyhow::Result<(&'s Schema, Path)> {
    let mut path = Path::root();
    for step in wanted.steps() {
        while let (Step::Field(_), Some((_, inner))) = (step, inside(schema)) {
            path.push(if schema.items.is_some() {
                Step::Items
            } else {
                Step::Values
            });
            schema = inner;
        }
        let Some(child) = schema.child(step) else {
            let names = || schema.properties.keys().map(String::as_str);
            let near = match step {
                Step::Field(name) => nearest(name, names()),
                _ => None,
            };
            let help = match near {
                Some(near) => format!("did you mean `{near}`?"),
                _ if schema.properties.is_empty() => format!("`{path}` has no fields"),
                _ => format!("its fields are {}", Vec::from_iter(names()).join(", ")),
            };
            let message = format!("there is no field `{}`", path.with(step.clone()));
            return Err(with_help(message, help));
        };
        path.push(step.clone());
        schema = child;
    }
    Ok((schema, path))
}

/// The schema of a list's items or a map's values, with a label for its constraints.
fn inside(schema: &Schema) -> Option<(&'static str, &Schema)> {
    (schema.items.as_deref().map(|items| ("each item: ", items)))
        .or(schema.values().map(|values| ("each value: ", values)))
}

fn innermost(schema: &Schema) -> &Schema {
    inside(schema).map_or(schema, |(_, inner)| innermost(inner))
}

fn signature(schema: &Schema, is_required: bool) -> String {
    fn type_name(schema: &Schema) -> String {
        match (schema.items.as_deref(), schema.values(), schema.ty) {
            (Some(items), ..) => format!("[]{}", type_name(items)),
            (_, Some(values), _) => format!("map[string]{}", type_name(values)),
            (.., Some(ty)) => ty.as_str().to_owned(),
            _ if schema.int_or_string => "int-or-string".to_owned(),
            _ => "any".to_owned(),
        }
    }
    let required = if is_required { " -required-" } else { "" };
    format!("<{}>{required}", type_name(schema))
}

fn constraints(of: &str, schema: &Schema) -> String {
    let is_implied = |keyword: &str| {
        schema.int_or_string && ["anyOf", "x-kubernetes-int-or-string"].contains(&keyword)
    };
    let keywords = schema
        .own_keywords()
        .into_iter()
        .filter(|(keyword, _)| !SHOWN_APART.contains(&keyword.as_str()) && !is_implied(keyword));
    let line = |(keyword, value): (String, Value)| match value.as_str() {
        Some(text) if keyword != "default" && !text.contains('\n') => {
            format!("{of}{keyword}: {text}\n")
        }
        _ => format!("{of}{keyword}: {value}\n"),
    };
    keywords.map(line).collect()
}
