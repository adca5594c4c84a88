//! A minimal object of a kind, as a manifest to start from.

use crdgen_engine::Target;
use crdgen_engine::manifest::to_yaml;
use crdgen_engine::model::Schema;
use crdgen_engine::sample::Sampler;
use serde_json::{Map, Value, json};

use super::api::Kind;
use super::templates::Templates;
use super::{Error, escape};

const COMMENT_WIDTH: usize = 90;

pub(super) fn object(kind: Kind) -> Value {
    let (Ok(object) | Err(object)) =
        Sampler::new(kind.crd, kind.version, Target::default()).sample();
    object
}

pub(super) fn manifest(kind: Kind, templates: &Templates) -> Result<String, Error> {
    let found = Sampler::new(kind.crd, kind.version, Target::default()).sample();
    let (Ok(object) | Err(object)) = &found;
    let members = object.as_object().into_iter().flatten();
    let lines = members.flat_map(|(name, value)| {
        let is_standard = ["apiVersion", "kind", "metadata"].contains(&name.as_str());
        member(
            name,
            value,
            kind.schema.member(name).filter(|_| !is_standard),
            kind.schema,
        )
    });
    let context = json!({
        "kind": kind.name(),
        "api_version": kind.api_version(),
        "description": summary(kind.schema).join("\n"),
        "accepted": found.is_ok(),
        "object": object,
        "yaml": lines.collect::<Vec<_>>().join("\n"),
    });
    templates.render("sample.yaml.j2", &context)
}

/// The lines of `name: value`, under its description unless that repeats the `owner`'s.
fn member(name: &str, value: &Value, schema: Option<&Schema>, owner: &Schema) -> Vec<String> {
    let described = schema.filter(|schema| schema.description != owner.description);
    let mut lines: Vec<_> = described
        .map(summary)
        .into_iter()
        .flatten()
        .map(|line| escape::comment(&line))
        .collect();
    let as_yaml = |value: &Value| {
        to_yaml(&Value::Object(Map::from_iter([(
            name.to_owned(),
            value.clone(),
        )])))
    };
    let key = as_yaml(&Value::Null);
    let key = key
        .strip_suffix(" null\n")
        .filter(|key| !key.contains('\n'));
    match (key, schema.and_then(|schema| nested(value, schema))) {
        (Some(key), Some(nested)) => lines.extend([key.to_owned()].into_iter().chain(nested)),
        _ => lines.extend(as_yaml(value).split_terminator('\n').map(str::to_owned)),
    }
    lines
}

/// The lines below a key, for an object or a list of objects that has fields to describe.
fn nested(value: &Value, schema: &Schema) -> Option<Vec<String>> {
    match value {
        Value::Object(members) if !members.is_empty() => {
            let lines = (members.iter())
                .flat_map(|(name, value)| member(name, value, schema.member(name), schema));
            Some(
                lines
                    .map(|line| {
                        if line.is_empty() {
                            line
                        } else {
                            format!("  {line}")
                        }
                    })
                    .collect(),
            )
        }
        Value::Array(items) if !items.is_empty() && items.iter().all(Value::is_object) => {
            let item = |item| {
                let mut lines = nested(item, schema.items.as_deref()?)?;
                let first = lines.iter_mut().find(|line| !line.starts_with("  #"))?;
                first.replace_range(..1, "-");
                Some(lines)
            };
            items
                .iter()
                .map(item)
                .collect::<Option<Vec<_>>>()
                .map(|items| items.concat())
        }
        _ => None,
    }
}

/// The description's first paragraph, wrapped, and the values to choose from.
fn summary(schema: &Schema) -> Vec<String> {
    let text = escape::lines(schema.description.as_deref().unwrap_or_default());
    let paragraph = text.iter().take_while(|line| !line.trim().is_empty());
    let values: Vec<_> = schema
        .allowed_values()
        .iter()
        .map(Value::to_string)
        .collect();
    let choices = (values.len() > 1).then(|| format!("One of {}.", values.join(", ")));
    let mut lines: Vec<String> = Vec::new();
    for word in paragraph
        .chain(&choices)
        .flat_map(|line| line.split_whitespace())
    {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < COMMENT_WIDTH => *line += &format!(" {word}"),
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}
