//! What serde's answers change in a schema.

use crdgen_engine::model::{Edge, Finding, Keyword, LintRule, ListType, Path, Schema, Step, Type};
use serde_json::Value;

use super::Freedom;

pub(super) struct Correction {
    pub path: Path,
    pub change: Change,
    /// The warning to give if the change cannot be made.
    pub evidence: Option<Finding>,
}

/// A path beside a field's name leads to the branch of the variant that the change is about.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Change {
    Require(String, Option<Path>),
    MakeOptional(String, Option<Path>),
    AllowNull,
    RefuseNull,
    RemoveValue(Value),
    RemoveVariant(String),
    AliasValue {
        value: Value,
        alias: Value,
    },
    AliasField {
        field: String,
        aliases: Vec<String>,
    },
    /// The map takes only these keys.
    NameKeys(Vec<String>),
    AddPattern(&'static str),
    EmbedResource,
    /// The object is meant to hold nothing.
    MarkEmpty,
}

impl Change {
    pub(super) fn is_allowed(&self, freedom: Freedom) -> bool {
        match self {
            Self::MarkEmpty => true,
            Self::AddPattern(_) => freedom.corrects && freedom.adds_patterns,
            _ => freedom.corrects,
        }
    }

    /// Whether the schema then refuses or drops something that it kept before.
    pub(super) fn narrows(&self) -> bool {
        match self {
            Self::Require(..)
            | Self::RefuseNull
            | Self::RemoveValue(_)
            | Self::RemoveVariant(_)
            | Self::NameKeys(_)
            | Self::AddPattern(_)
            | Self::EmbedResource => true,
            Self::MakeOptional(..)
            | Self::AllowNull
            | Self::AliasValue { .. }
            | Self::AliasField { .. }
            | Self::MarkEmpty => false,
        }
    }

    /// False if the server would refuse a CRD with this change, or a rule would change its meaning.
    pub(super) fn apply(&self, root: &mut Schema, path: &Path, has_status: bool) -> bool {
        if !self.fits(root, path, has_status) {
            return false;
        }
        let Some(schema) = root.at_mut(path) else {
            return false;
        };
        match self {
            Self::Require(name, branch) => {
                let Some(owner) = schema.at_mut(&branch.clone().unwrap_or_default()) else {
                    return false;
                };
                require(owner, name);
            }
            Self::MakeOptional(name, branch) => make_optional(schema, name, branch.as_ref()),
            Self::AllowNull => allow_null(schema),
            Self::RefuseNull => schema.nullable = false,
            Self::RemoveValue(value) => return remove_value(schema, value),
            Self::RemoveVariant(name) => return remove_variant(schema, name),
            Self::AliasValue { value, alias } => alias_value(root, path, value, alias),
            Self::AliasField { field, aliases } => alias_field(schema, field, aliases),
            Self::NameKeys(keys) => {
                let values = schema.values().cloned().unwrap_or_default();
                schema.properties = keys
                    .iter()
                    .map(|key| (key.clone(), values.clone()))
                    .collect();
                schema.additional_properties = None;
            }
            Self::AddPattern(pattern) => match schema.pattern {
                None => schema.pattern = Some((*pattern).to_owned()),
                Some(_) => schema.all_of.push(Schema {
                    pattern: Some((*pattern).to_owned()),
                    ..Schema::default()
                }),
            },
            Self::EmbedResource => {
                schema.embedded_resource = true;
                schema
                    .properties
                    .entry("metadata".to_owned())
                    .or_insert(Schema::of(Type::Object));
                require(schema, "metadata");
            }
            Self::MarkEmpty => schema
                .origin
                .allowed
                .push(LintRule::PrunedObject.as_str().to_owned()),
        }
        true
    }

    fn fits(&self, root: &Schema, path: &Path, has_status: bool) -> bool {
        let above: Vec<_> = root.along(path).collect();
        let up = |levels: usize| above.iter().rev().nth(levels);
        let is_key = |list: Option<&&Schema>, name: &String| {
            list.is_some_and(|list| list.list_map_keys.contains(name))
        };
        match (self, path.steps()) {
            (Self::AliasField { .. }, []) if has_status => false,
            (Self::AliasField { field: name, .. } | Self::MakeOptional(name, _), _) => {
                !is_key(up(1), name)
            }
            (Self::AllowNull, [.., Step::Field(name)]) => !is_key(up(2), name),
            (Self::AllowNull, [.., Step::Items]) => {
                up(1).is_some_and(|list| list.list_type.is_none_or(|ty| ty == ListType::Atomic))
            }
            (Self::NameKeys(_), steps) => {
                let reads_map = |rule: &str| matches!(steps.last(), Some(Step::Field(name)) if rule.contains(name.as_str()));
                let mut outer_rules = above.iter().flat_map(|schema| &schema.rules);
                up(0).is_some_and(|map| map.rules.is_empty())
                    && !outer_rules.any(|rule| reads_map(&rule.rule))
            }
            (Self::EmbedResource, steps) => {
                !steps.is_empty()
                    && up(0)
                        .is_some_and(|schema| schema.is(Type::Object) && schema.values().is_none())
            }
            _ => true,
        }
    }
}

fn requiring(names: &[&str]) -> Schema {
    Schema {
        required: names.iter().map(|&name| name.to_owned()).collect(),
        ..Schema::default()
    }
}

fn require(schema: &mut Schema, name: &str) {
    if !schema.requires(name) {
        schema.required.push(name.to_owned());
        schema.required.sort();
    }
}

/// Calls `edit` on each branch, however deep, that describes the same value; and then on `schema`.
fn each_branch(schema: &mut Schema, edit: &mut impl FnMut(&mut Schema)) {
    for (_, branch) in schema
        .children_mut()
        .filter(|(edge, _)| matches!(edge, Edge::Branch(..)))
    {
        each_branch(branch, edit);
    }
    edit(schema);
}

fn make_optional(schema: &mut Schema, name: &str, branch: Option<&Path>) {
    let is_everywhere = schema.requires(name);
    schema.required.retain(|other| other != name);
    let Some(branch) = branch else { return };
    if is_everywhere {
        schema
            .one_of
            .iter_mut()
            .chain(&mut schema.any_of)
            .for_each(|other| require(other, name));
    }
    if let Some(branch) = schema.at_mut(branch) {
        branch.required.retain(|other| other != name);
    }
}

/// A plain `enum` refuses null even if it lists it.
fn allow_null(schema: &mut Schema) {
    schema.nullable = true;
    if !schema.enum_values.is_empty() && schema.any_of.is_empty() {
        let enum_values = std::mem::take(&mut schema.enum_values);
        schema.any_of = vec![Schema {
            enum_values,
            ..Schema::default()
        }];
    }
}

/// An empty `enum` would allow anything, so the last value of a node stays.
fn remove_value(schema: &mut Schema, value: &Value) -> bool {
    if schema.allowed_values() == std::slice::from_ref(value) {
        return false;
    }
    each_branch(schema, &mut |node| {
        for branches in [&mut node.one_of, &mut node.any_of] {
            branches.retain(|branch| branch.enum_values != std::slice::from_ref(value));
        }
        if node.enum_values.len() > 1 {
            node.enum_values.retain(|other| other != value);
        }
    });
    schema
        .origin
        .variants
        .retain(|variant| variant.value != *value);
    schema.default.take_if(|default| default == value);
    true
}

fn remove_variant(schema: &mut Schema, name: &str) -> bool {
    let kept = schema
        .one_of
        .iter()
        .filter(|branch| !branch.requires(name))
        .count();
    if kept == 0
        || kept == schema.one_of.len()
        || schema.rules.iter().any(|rule| rule.rule.contains(name))
    {
        return false;
    }
    schema.one_of.retain(|branch| !branch.requires(name));
    schema.properties.remove(name);
    true
}

/// A tag's value is listed in its variant's branch too.
fn alias_value(root: &mut Schema, path: &Path, value: &Value, alias: &Value) {
    let mut add = |node: &mut Schema| {
        if node.enum_values.contains(value) && !node.enum_values.contains(alias) {
            node.enum_values.push(alias.clone());
        }
    };
    let mut above = path.clone();
    if let (Some(Step::Field(name)), Some(owner)) = (above.pop(), root.at_mut(&above)) {
        each_branch(owner, &mut |branch| {
            if let Some(field) = branch.properties.get_mut(&name) {
                each_branch(field, &mut add);
            }
        });
    } else if let Some(schema) = root.at_mut(path) {
        each_branch(schema, &mut add);
    }
}

/// serde takes a field under one of its names, and refuses two together. So the field loses its
/// default, which the server would put beside an alias.
fn alias_field(owner: &mut Schema, field: &str, aliases: &[String]) {
    let names: Vec<_> = [field]
        .into_iter()
        .chain(aliases.iter().map(String::as_str))
        .collect();
    each_branch(owner, &mut |node| {
        if let Some(schema) = node.properties.get_mut(field) {
            schema.default = None;
            let copies =
                Vec::from_iter(aliases.iter().map(|alias| (alias.clone(), schema.clone())));
            node.properties.extend(copies);
        }
        if node.requires(field) {
            node.required.retain(|name| name != field);
            let any_of = names.iter().map(|name| requiring(&[name])).collect();
            node.all_of.push(Schema {
                any_of,
                ..Schema::default()
            });
        }
    });
    for (index, alias) in aliases.iter().enumerate() {
        if let Some(copy) = owner.properties.get_mut(alias) {
            copy.description = Some(format!("Another name for `{field}`."));
        }
        for earlier in &names[..=index] {
            let mut both = requiring(&[earlier, alias]);
            if owner.ty.is_none() {
                // `required` holds for any value that is no object, such as a unit variant's name.
                both.not = Some(Box::new(Schema {
                    min_properties: Some(1),
                    max_properties: Some(0),
                    ..Schema::default()
                }));
            }
            owner.all_of.push(Schema {
                not: Some(Box::new(both)),
                ..Schema::default()
            });
        }
    }
}
