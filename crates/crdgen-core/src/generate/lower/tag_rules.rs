//! Gives a tagged enum messages that name the field at fault.
//!
//! When no branch of a `oneOf` matches, the server reports the errors of whichever branch it finds
//! nearest. For `{type: Persistent}` without `size`, that is often another variant's "unsupported
//! value: Persistent". So where the server can afford a CEL rule, the rule checks which fields a
//! variant needs or cannot have, and the branches no longer do.

use std::collections::BTreeMap;

use crdgen_engine::model::{Node, Path, Reason, Rule, Schema, Type, cel_name};
use crdgen_engine::{Targets, lint};

use super::cel_text::quote;
use super::finish::Additions;
use super::implied_rules::EACH;
use crate::generate::checks::only_null;
use crate::generate::stated::HasStated;
use crate::marker::Addition;

/// These rules only improve messages, so they never take a schema past half the server's limit.
const WITH_ALL_OTHER_RULES: u64 = 50_000_000;

#[derive(Clone, Copy, PartialEq)]
enum Demand {
    Present,
    Absent,
}

struct TagRule {
    field: String,
    demand: Demand,
    rule: Rule,
}

pub(crate) fn add(root: &mut Schema, additions: &Additions, targets: Targets) {
    let (mut costed, mut has_enum) = (Vec::new(), false);
    root.walk_while(|node| {
        has_enum |= tag_of(node.schema).is_some();
        !node.in_junctor && !node.schema.origin.is_kubernetes()
    });
    if !has_enum {
        return;
    }
    let mut left = WITH_ALL_OTHER_RULES;
    root.walk_while(|node| {
        let cost = |rule: &Rule| lint::rule_cost(&rule.rule, node, targets);
        let spent = node.schema.rules.iter().filter_map(cost);
        left = spent.fold(left, u64::saturating_sub);
        for rule in rules_for(node, additions) {
            let cost = cost(&rule.rule).filter(|&cost| cost <= EACH);
            costed.extend(cost.map(|cost| (node.path(), rule, cost)));
        }
        !node.in_junctor
    });
    let mut affordable = BTreeMap::<Path, Vec<_>>::new();
    for (path, rule, cost) in costed {
        if let Some(rest) = left.checked_sub(cost) {
            left = rest;
            affordable.entry(path).or_default().push(rule);
        }
    }
    for (path, rules) in affordable {
        if let Some(schema) = root.at_mut(&path) {
            rules
                .into_iter()
                .for_each(|rule| move_from_branches(schema, rule));
        }
    }
}

/// The field whose value chooses the branch, if the node is an internally or adjacently tagged enum.
fn tag_of(schema: &Schema) -> Option<&str> {
    let is_tag = |name: &&String| {
        schema.one_of.iter().all(|branch| {
            let tags = tags_of(branch, name);
            branch.stated().variant.is_some() && !tags.is_empty()
        })
    };
    // The marker `Keywords` may replace the rules later.
    let is_ours = schema.is(Type::Object) && schema.stated().keywords.is_empty();
    let tag = schema.required.iter().find(is_tag)?;
    (is_ours && !schema.one_of.is_empty()).then_some(tag.as_str())
}

fn tags_of<'s>(branch: &'s Schema, tag: &str) -> Vec<&'s str> {
    let values = branch
        .properties
        .get(tag)
        .into_iter()
        .flat_map(|tag| &tag.enum_values);
    values.filter_map(|value| value.as_str()).collect()
}

fn demands(branch: &Schema, field: &str, demand: Demand) -> bool {
    match demand {
        Demand::Present => branch.requires(field),
        Demand::Absent => branch.properties.get(field) == Some(&only_null()),
    }
}

fn rules_for(node: &Node, additions: &Additions) -> Vec<TagRule> {
    let schema = node.schema;
    let is_wanted = |_: &&str| {
        let needed = [Addition::VariantFields, Addition::ImpliedRules];
        !node.in_junctor
            && needed
                .iter()
                .all(|&addition| additions.has(addition, &node.path()))
    };
    let Some(tag) = tag_of(schema).filter(is_wanted) else {
        return Vec::new();
    };
    let mut rules = Vec::new();
    for (name, field) in &schema.properties {
        for demand in [Demand::Present, Demand::Absent] {
            // To a rule a null field is absent, but to `required` it is there.
            if demand == Demand::Present && field.nullable {
                continue;
            }
            let branches = schema
                .one_of
                .iter()
                .filter(|branch| demands(branch, name, demand));
            let tags = Vec::from_iter(branches.flat_map(|branch| tags_of(branch, tag)));
            rules.extend(rule(tag, &tags, name, demand).map(|rule| TagRule {
                field: name.clone(),
                demand,
                rule,
            }));
        }
    }
    rules
}

/// The rule that `field` is present, or absent, whenever `tag` has one of these values.
fn rule(tag: &str, values: &[&str], field: &str, demand: Demand) -> Option<Rule> {
    let (cel_tag, cel_field) = (cel_name::escape(tag)?, cel_name::escape(field)?);
    let quoted = Vec::from_iter(values.iter().map(|value| quote(value)));
    let is_other_variant = match quoted.as_slice() {
        [] => return None,
        [only] => format!("self.{cel_tag} != {only}"),
        all => format!("!(self.{cel_tag} in [{}])", all.join(", ")),
    };
    let (negation, verdict, reason) = match demand {
        Demand::Present => ("", "is required", Reason::Required),
        Demand::Absent => ("!", "is not allowed", Reason::Forbidden),
    };
    let values = values.join(" or ");
    Some(Rule {
        rule: format!("{is_other_variant} || {negation}has(self.{cel_field})"),
        message: Some(format!(
            "{field} {verdict} when {tag} is {}",
            values.escape_debug()
        )),
        field_path: (!field.contains('.')).then(|| format!(".{field}")),
        reason: Some(reason),
        ..Rule::default()
    })
}

/// The server runs no rule once a branch has refused the object, so the branches must let it pass.
fn move_from_branches(
    schema: &mut Schema,
    TagRule {
        field,
        demand,
        rule,
    }: TagRule,
) {
    for branch in &mut schema.one_of {
        if !demands(branch, &field, demand) {
            continue;
        }
        match demand {
            Demand::Present => branch.required.retain(|name| *name != field),
            Demand::Absent => _ = branch.properties.remove(&field),
        }
        let variant = branch.stated_mut().variant.get_or_insert_default();
        match demand {
            Demand::Present => variant.required_by_rule.push(field.clone()),
            Demand::Absent => variant.refused_by_rule.push(field.clone()),
        }
    }
    schema.rules.push(rule);
}
