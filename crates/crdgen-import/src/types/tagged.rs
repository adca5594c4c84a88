//! Recognises an internally tagged enum. Its schema has the fields of all the variants, and a `oneOf`
//! with a branch for each value of the tag. That branch, or a rule, requires the variant's fields
//! and refuses the others.

use std::collections::BTreeMap;

use crdgen_core::toolkit::string_values;
use crdgen_engine::model::{Rule, Schema};

/// What a variant asks of a field.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Demand {
    Required,
    Optional,
    Refused,
}

pub(super) struct Tagging<'c> {
    pub tag: &'c str,
    /// Each value of the tag, and what that variant asks of each field other than the tag.
    pub variants: Vec<(&'c str, BTreeMap<&'c str, Demand>)>,
    /// The rules that say something else than which fields a variant has.
    pub other_rules: Vec<&'c Rule>,
}

impl<'c> Tagging<'c> {
    /// `None` unless an enum can hold all that the server stores. The enum would drop a null or a
    /// default in the field of another variant.
    pub(super) fn of(schema: &'c Schema) -> Option<Self> {
        let may_be_dropped = |field: &Schema| field.nullable || field.default.is_some();
        let is_declared = |name: &String| schema.properties.contains_key(name);
        if schema.properties.values().any(may_be_dropped)
            || !schema.required.iter().all(is_declared)
        {
            return None;
        }
        (schema.required.iter()).find_map(|tag| Self::by(schema, tag))
    }

    fn by(schema: &'c Schema, tag: &'c str) -> Option<Self> {
        let tag_field = &schema.properties[tag];
        let values = string_values(tag_field);
        let keywords = tag_field.own_keywords();
        let is_plain = |keyword: &String| ["description", "enum", "type"].contains(&&**keyword);
        if values.len() != schema.one_of.len() || !keywords.keys().all(is_plain) {
            return None;
        }
        let variants = values
            .into_iter()
            .map(|value| Some((value, demands(schema, tag, value)?)));
        let mut tagging = Self {
            tag,
            variants: variants.collect::<Option<_>>()?,
            other_rules: Vec::new(),
        };
        for rule in &schema.rules {
            if tagging.apply(&rule.rule).is_none() {
                tagging.other_rules.push(rule);
            }
        }
        // Where no field is refused, as in a status, each variant would have all the fields.
        let mut all = tagging
            .variants
            .iter()
            .flat_map(|(_, fields)| fields.values());
        all.any(|demand| *demand == Demand::Refused)
            .then_some(tagging)
    }

    /// Takes in a rule such as `self.type != 'Disk' || has(self.size)`. `None` for any other rule.
    fn apply(&mut self, rule: &str) -> Option<()> {
        let (is_other_variant, test) = rule.split_once(" || ")?;
        let (demand, test) = match test.strip_prefix('!') {
            Some(test) => (Demand::Refused, test),
            None => (Demand::Required, test),
        };
        let field = test.strip_prefix("has(self.")?.strip_suffix(')')?;
        let tag = self.tag;
        let several = is_other_variant.strip_prefix(&format!("!(self.{tag} in ["));
        let list = (several.and_then(|list| list.strip_suffix("])")))
            .or(is_other_variant.strip_prefix(&format!("self.{tag} != ")))?;
        let position = |quoted: &str| {
            let value = quoted.strip_prefix('\'')?.strip_suffix('\'')?;
            self.variants.iter().position(|(own, fields)| {
                *own == value && fields.get(field) == Some(&Demand::Optional)
            })
        };
        let positions: Vec<_> = list.split(", ").map(position).collect::<Option<_>>()?;
        for position in positions {
            *self.variants[position].1.get_mut(field)? = demand;
        }
        Some(())
    }
}

/// What the branch for this value of the tag asks of each field. `None` if there is no such branch,
/// or if it checks more than which fields are set.
fn demands<'c>(schema: &'c Schema, tag: &str, value: &str) -> Option<BTreeMap<&'c str, Demand>> {
    let only_value = Schema {
        enum_values: vec![value.into()],
        ..Schema::default()
    };
    let only_null = Schema {
        not: Some(Box::default()),
        ..Schema::default()
    };
    let mut branches = schema.one_of.iter();
    let branch = branches.find(|branch| branch.properties.get(tag) == Some(&only_value))?;
    let mut named = branch.properties.keys().chain(&branch.required);
    if branch.items.is_some()
        || branch
            .own_keywords()
            .keys()
            .any(|keyword| keyword != "required")
        || !named.all(|name| schema.properties.contains_key(name))
    {
        return None;
    }
    let demand = |name: &'c String| {
        let is_required = schema.requires(name) || branch.requires(name);
        let demand = match branch.properties.get(name) {
            None if is_required => Demand::Required,
            None => Demand::Optional,
            Some(check) if *check == only_null && !is_required => Demand::Refused,
            Some(_) => return None,
        };
        Some((name.as_str(), demand))
    };
    let names = schema.properties.keys().filter(|name| *name != tag);
    names.map(demand).collect()
}
