//! Makes a [`Change`] in a schema.

use crdgen_engine::model::{
    Edge, Keyword, LintRule, ListType, Path, Rule, Schema, Step, Type, cel_name,
};
use serde_json::Value;

use super::change::Change;
use crate::generate::checks::{only_null, requiring};
use crate::generate::stated::HasStated;

impl Change {
    /// Makes the change. Gives false if the server would refuse the changed CRD, or if a rule would
    /// change its meaning.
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
            Self::RefuseFields(names, branch) => {
                let Some(branch) = schema.at_mut(branch) else {
                    return false;
                };
                refuse_fields(branch, names);
            }
            Self::AllowField(_, branch) => {
                let Some(branch) = schema.at_mut(branch) else {
                    return false;
                };
                branch.not = None;
            }
            Self::AddPattern(pattern, _) => match schema.pattern {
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
        let mut rules = above.iter().flat_map(|schema| &schema.rules);
        match (self, path.steps()) {
            (Self::AliasField { .. }, []) if has_status => false,
            // A rule knows a field or a value by one name, so the alias would get past it.
            (Self::AliasField { field, .. }, _) => {
                let own = up(0).and_then(|owner| owner.properties.get(field));
                !is_key(up(1), field)
                    && !rules.any(|rule| names_field(rule, field))
                    && !own.is_some_and(has_transition_rule)
            }
            (Self::AliasValue { value, .. }, _) => {
                let text = value.as_str().unwrap_or_default();
                let literals = [format!("'{text}'"), format!("\"{text}\"")];
                !rules.any(|rule| literals.iter().any(|literal| rule.rule.contains(literal)))
            }
            (Self::MakeOptional(name, _), _) => !is_key(up(1), name),
            // The server counts a null that it keeps as one of the object's fields.
            (Self::AllowNull, [.., Step::Field(name)]) => {
                let counts_fields =
                    |owner: &&Schema| owner.min_properties.or(owner.max_properties).is_some();
                !is_key(up(2), name) && !up(1).is_some_and(counts_fields)
            }
            (Self::AllowNull, [.., Step::Items]) => {
                up(1).is_some_and(|list| list.list_type.is_none_or(|ty| ty == ListType::Atomic))
            }
            (Self::NameKeys(_), steps) => {
                let reads_map = |rule| matches!(steps.last(), Some(Step::Field(name)) if names_field(rule, name));
                up(0).is_some_and(|map| map.rules.is_empty()) && !rules.any(reads_map)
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

/// Whether the rule has the field's name as a word, which it must to select that field.
pub(super) fn names_field(rule: &Rule, field: &str) -> bool {
    let escaped = cel_name::escape(field).unwrap_or_default();
    let mut words = rule.rule.split(|c: char| !c.is_alphanumeric() && c != '_');
    words.any(|word| !word.is_empty() && (word == field || word == escaped))
}

fn has_transition_rule(field: &Schema) -> bool {
    let mut found = false;
    field.walk(|node| {
        found |= node
            .schema
            .rules
            .iter()
            .any(|rule| names_field(rule, "oldSelf"))
    });
    found
}

/// `not: {}` lets only null pass. A null that an earlier variant left behind does no harm.
fn refuse_fields(branch: &mut Schema, names: &[String]) {
    for name in names {
        branch.properties.insert(name.clone(), only_null());
    }
    if let Some(variant) = &mut branch.stated_mut().variant {
        variant.foreign_fields.clear();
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

/// As [`each_branch`], and also under `not`. An alias means the same as its name everywhere.
fn each_check(schema: &mut Schema, edit: &mut impl FnMut(&mut Schema)) {
    for (_, check) in schema.children_mut().filter(|(edge, _)| edge.is_junctor()) {
        each_check(check, edit);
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

/// A plain `enum` refuses null even if it lists null, so the values move into an `anyOf`.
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

/// Removes a value from the enum. The last value stays, because an empty `enum` would allow
/// anything.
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
        || schema.requires(name)
        || kept == schema.one_of.len()
        || schema.rules.iter().any(|rule| names_field(rule, name))
    {
        return false;
    }
    schema.one_of.retain(|branch| !branch.requires(name));
    schema.properties.remove(name);
    true
}

/// Lists `alias` wherever `value` is listed. For a tag, that includes the branch of its variant.
fn alias_value(root: &mut Schema, path: &Path, value: &Value, alias: &Value) {
    let mut add = |node: &mut Schema| {
        if node.enum_values.contains(value) && !node.enum_values.contains(alias) {
            node.enum_values.push(alias.clone());
        }
    };
    let mut above = path.clone();
    if let (Some(Step::Field(name)), Some(owner)) = (above.pop(), root.at_mut(&above)) {
        each_check(owner, &mut |branch| {
            if let Some(field) = branch.properties.get_mut(&name) {
                each_check(field, &mut add);
            }
        });
    } else if let Some(schema) = root.at_mut(path) {
        each_check(schema, &mut add);
    }
}

/// Declares each alias as a copy of the field, and refuses any two of the names together, as serde
/// does. The field loses its default, because the server would fill that in beside an alias.
fn alias_field(owner: &mut Schema, field: &str, aliases: &[String]) {
    let names: Vec<_> = [field]
        .into_iter()
        .chain(aliases.iter().map(String::as_str))
        .collect();
    each_check(owner, &mut |node| {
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
