//! A manifest to start from: what a kind needs, and its optional fields as comments.

use crdgen_engine::Targets;
use crdgen_engine::manifest::to_yaml;
use crdgen_engine::model::Schema;
use crdgen_engine::sample::Sampler;
use crdgen_engine::validate::check_value;
use serde_json::{Value, json};

use super::api::Kind;
use super::templates::Templates;
use super::{Error, escape};

const COMMENT_WIDTH: usize = 90;
/// The most fields that a comment shows of an object without required fields.
const SHOWN_FIELDS: usize = 4;

pub(super) fn object(kind: Kind, targets: Targets) -> Value {
    let (Ok(object) | Err(object)) = Writer::new(kind, targets).sample(kind);
    object
}

pub(super) fn manifest(
    kind: Kind,
    targets: Targets,
    templates: &Templates,
) -> Result<String, Error> {
    let writer = Writer::new(kind, targets);
    let found = writer.sample(kind);
    let (Ok(object) | Err(object)) = &found;
    let is_standard = |name: &str| ["apiVersion", "kind", "metadata"].contains(&name);
    let members = object.as_object().into_iter().flatten();
    let lines = members.flat_map(|(name, value)| {
        let schema = if is_standard(name) {
            None
        } else {
            kind.schema.member(name)
        };
        writer.member(name, value, schema, kind.schema)
    });
    let optional = writer.optional(object, kind.schema, |name| {
        !is_standard(name) && name != "status"
    });
    let context = json!({
        "kind": kind.name(),
        "api_version": kind.api_version(),
        "description": summary(kind.schema).join("\n"),
        "accepted": found.is_ok(),
        "object": object,
        "yaml": Vec::from_iter(lines.chain(optional)).join("\n"),
    });
    templates.render("sample.yaml.j2", &context)
}

struct Writer<'c>(Sampler<'c>);

impl<'c> Writer<'c> {
    fn new(kind: Kind<'c>, targets: Targets) -> Self {
        Self(Sampler::new(kind.crd, kind.version, targets).keeping_defaults())
    }

    /// An empty spec gets one field, because uncommenting a field below `spec: {}` would be invalid
    /// YAML.
    fn sample(&self, kind: Kind<'c>) -> Result<Value, Value> {
        let object = self.0.sample()?;
        let spec = match kind.schema.properties.get("spec") {
            Some(spec) if object["spec"] == json!({}) => spec,
            _ => return Ok(object),
        };
        let mut fields = Vec::from_iter(&spec.properties);
        fields.sort_by_key(|(_, field)| (!is_scalar(field), field.default.is_none()));
        for (name, field) in fields.into_iter().take(2 * SHOWN_FIELDS) {
            let mut fuller = object.clone();
            fuller["spec"][name] = self.shown(field, name);
            if self.0.create(&fuller).is_accepted() {
                return Ok(fuller);
            }
        }
        Ok(object)
    }

    /// A value that shows what goes into an optional field.
    fn shown(&self, schema: &'c Schema, name: &str) -> Value {
        let plain = schema
            .default
            .clone()
            .unwrap_or_else(|| self.0.plain(schema, name));
        let fuller = match (&plain, schema.values(), schema.items.as_deref()) {
            (Value::Array(items), _, Some(item)) if *items == [json!({})] => {
                json!([self.shown(item, name)])
            }
            _ if plain != json!({}) => return plain,
            (_, Some(values), _) => json!({"key": self.0.plain(values, "")}),
            _ => {
                let fields = schema
                    .properties
                    .iter()
                    .filter(|(_, field)| is_scalar(field))
                    .take(SHOWN_FIELDS);
                fields
                    .map(|(name, field)| (name.clone(), self.0.plain(field, name)))
                    .collect()
            }
        };
        if check_value(schema, &fuller, self.0.targets()).is_accepted() {
            fuller
        } else {
            plain
        }
    }

    /// The fields that `value` lacks, each as a comment under its description.
    fn optional(
        &self,
        value: &Value,
        schema: &'c Schema,
        is_shown: impl Fn(&str) -> bool,
    ) -> Vec<String> {
        let mut lines = Vec::new();
        for (name, field) in &schema.properties {
            if value.get(name).is_none() && is_shown(name) {
                let example = escape::comment(&to_yaml(&json!({name: self.shown(field, name)})));
                lines.extend(described(field));
                lines.extend(example.lines().map(str::to_owned));
            }
        }
        lines
    }

    /// The lines of `name: value`. The field's description comes first, unless it repeats the
    /// description of `owner`.
    fn member(
        &self,
        name: &str,
        value: &Value,
        schema: Option<&'c Schema>,
        owner: &Schema,
    ) -> Vec<String> {
        let is_repeat = |schema: &&Schema| {
            schema.description.is_some() && schema.description == owner.description
        };
        let mut lines = schema
            .filter(|schema| !is_repeat(schema))
            .map(described)
            .unwrap_or_default();
        let key = to_yaml(&json!({name: null}));
        let key = key
            .strip_suffix(" null\n")
            .filter(|key| !key.contains('\n'));
        match (key, schema.and_then(|schema| self.nested(value, schema))) {
            (Some(key), Some(nested)) => {
                let empty = if *value == json!({}) { " {}" } else { "" };
                lines.extend([format!("{key}{empty}")].into_iter().chain(nested));
            }
            _ => lines.extend(
                to_yaml(&json!({name: value}))
                    .split_terminator('\n')
                    .map(str::to_owned),
            ),
        }
        lines
    }

    /// The lines below a key, for an object or a list of objects that has fields to describe.
    fn nested(&self, value: &Value, schema: &'c Schema) -> Option<Vec<String>> {
        match value {
            Value::Object(members) => {
                let set = members.iter().flat_map(|(name, value)| {
                    self.member(name, value, schema.member(name), schema)
                });
                // The optional fields of Kubernetes' own types are left out, since they are many
                // and documented elsewhere.
                let optional = self.optional(value, schema, |_| !schema.origin.is_kubernetes());
                let indented = |line: String| match line.as_str() {
                    "" => line,
                    _ => format!("  {line}"),
                };
                Some(set.chain(optional).map(indented).collect())
            }
            Value::Array(items) if !items.is_empty() && items.iter().all(Value::is_object) => {
                let item = |item| {
                    let mut lines = self.nested(item, schema.items.as_deref()?)?;
                    let first = lines.iter_mut().find(|line| !line.starts_with("  #"))?;
                    first.replace_range(..1, "-");
                    Some(lines)
                };
                let items: Option<Vec<_>> = items.iter().map(item).collect();
                Some(items?.concat())
            }
            _ => None,
        }
    }
}

fn is_scalar(schema: &Schema) -> bool {
    use crdgen_engine::model::Type::{Array, Object};
    schema.int_or_string || schema.ty.is_some_and(|ty| ty != Object && ty != Array)
}

/// A description starts with `##`, so that it stays a comment when a user uncomments a block of
/// fields.
fn described(schema: &Schema) -> Vec<String> {
    let comment = |line: &String| format!("#{}", escape::comment(line));
    summary(schema).iter().map(comment).collect()
}

/// The description's first paragraph, wrapped, with the values to choose from and the default.
fn summary(schema: &Schema) -> Vec<String> {
    let text = escape::lines(schema.description.as_deref().unwrap_or_default());
    let paragraph = text.iter().take_while(|line| !line.trim().is_empty());
    let values = Vec::from_iter(schema.allowed_values().iter().map(Value::to_string));
    let choices = (values.len() > 1).then(|| format!("One of {}.", values.join(", ")));
    let default = match &schema.default {
        Some(value) if is_scalar(schema) => Some(format!("The default is {value}.")),
        _ => None,
    };
    let mut lines: Vec<String> = Vec::new();
    let sentences = paragraph.chain(&choices).chain(&default);
    for word in sentences.flat_map(|line| line.split_whitespace()) {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < COMMENT_WIDTH => *line += &format!(" {word}"),
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}
