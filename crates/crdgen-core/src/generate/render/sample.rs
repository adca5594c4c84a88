//! A manifest to start from: what a kind needs, and its optional fields as comments.

use crdgen_engine::Target;
use crdgen_engine::manifest::to_yaml;
use crdgen_engine::model::Schema;
use crdgen_engine::sample::Sampler;
use crdgen_engine::validate::check_value;
use serde_json::{Value, json};

use super::api::Kind;
use super::templates::Templates;
use super::{Error, escape};

const COMMENT_WIDTH: usize = 90;
/// How many fields a comment shows of an object that needs none.
const SHOWN_FIELDS: usize = 4;

pub(super) fn object(kind: Kind) -> Value {
    let (Ok(object) | Err(object)) = Writer::new(kind).sample(kind);
    object
}

pub(super) fn manifest(kind: Kind, templates: &Templates) -> Result<String, Error> {
    let writer = Writer::new(kind);
    let found = writer.sample(kind);
    let (Ok(object) | Err(object)) = &found;
    let is_standard = |name: &str| ["apiVersion", "kind", "metadata"].contains(&name);
    let members = object.as_object().into_iter().flatten();
    let lines = members.flat_map(|(name, value)| {
        writer.member(
            name,
            value,
            kind.schema.member(name).filter(|_| !is_standard(name)),
            kind.schema,
        )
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
    fn new(kind: Kind<'c>) -> Self {
        Self(Sampler::new(kind.crd, kind.version, Target::default()).keeping_defaults())
    }

    /// A spec that needs nothing gets one field, so that the comments below it can be switched on.
    fn sample(&self, kind: Kind<'c>) -> Result<Value, Value> {
        let object = self.0.sample()?;
        let spec = kind
            .schema
            .properties
            .get("spec")
            .filter(|_| object["spec"] == json!({}));
        let mut fields = Vec::from_iter(spec.into_iter().flat_map(|spec| &spec.properties));
        fields.sort_by_key(|(_, field)| (!is_scalar(field), field.default.is_none()));
        let mut fuller = fields
            .into_iter()
            .take(2 * SHOWN_FIELDS)
            .map(|(name, field)| {
                let mut fuller = object.clone();
                fuller["spec"][name] = self.shown(field, name);
                fuller
            });
        Ok(fuller
            .find(|fuller| self.0.create(fuller).is_accepted())
            .unwrap_or(object.clone()))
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
        if check_value(schema, &fuller, self.0.target()).is_accepted() {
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
        let absent = schema
            .properties
            .iter()
            .filter(|(name, _)| value.get(name).is_none() && is_shown(name));
        let lines = absent.flat_map(|(name, field)| {
            let example = escape::comment(&to_yaml(&json!({name: self.shown(field, name)})));
            described(field)
                .into_iter()
                .chain(Vec::from_iter(example.lines().map(str::to_owned)))
        });
        lines.collect()
    }

    /// The lines of `name: value`, under its description unless that repeats the `owner`'s.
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
                // Kubernetes' own types have many fields, and their own manual.
                let optional = self.optional(value, schema, |_| !schema.origin.is_kubernetes());
                Some(
                    set.chain(optional)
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
                    let mut lines = self.nested(item, schema.items.as_deref()?)?;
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
}

fn is_scalar(schema: &Schema) -> bool {
    use crdgen_engine::model::Type::{Array, Object};
    schema.int_or_string || schema.ty.is_some_and(|ty| ty != Object && ty != Array)
}

/// Text has two marks, so that taking one off a line switches on a field and nothing else.
fn described(schema: &Schema) -> Vec<String> {
    summary(schema)
        .iter()
        .map(|line| format!("#{}", escape::comment(line)))
        .collect()
}

/// The description's first paragraph, wrapped, with the values to choose from and the default.
fn summary(schema: &Schema) -> Vec<String> {
    let text = escape::lines(schema.description.as_deref().unwrap_or_default());
    let paragraph = text.iter().take_while(|line| !line.trim().is_empty());
    let values: Vec<_> = schema
        .allowed_values()
        .iter()
        .map(Value::to_string)
        .collect();
    let choices = (values.len() > 1).then(|| format!("One of {}.", values.join(", ")));
    let default = schema
        .default
        .as_ref()
        .filter(|_| is_scalar(schema))
        .map(|value| format!("The default is {value}."));
    let mut lines: Vec<String> = Vec::new();
    for word in paragraph
        .chain(&choices)
        .chain(&default)
        .flat_map(|line| line.split_whitespace())
    {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < COMMENT_WIDTH => *line += &format!(" {word}"),
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}
