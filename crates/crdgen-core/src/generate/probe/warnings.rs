//! What the probe tells the author. Each warning has a value that was really tried.

use crdgen_engine::model::{
    Finding, LintRule, ObjectRule, Schema, Step, cel_name, floor_boundary, sorted,
};
use crdgen_engine::validate::{self, is_from_rule};
use serde_json::Value;

use super::answer::{Refusal, Stage};
use super::change::Change;
use super::place::{Place, replace, value_at};
use super::prober::Prober;
use super::repair::{Example, Repair};

/// The most bytes of a value, or of serde's error, that a message quotes.
const QUOTED: usize = 160;

pub(super) fn shown(value: &Value) -> String {
    format!("`{}`", cut(&sorted(value.clone()).to_string(), QUOTED / 2))
}

fn cut(text: &str, bytes: usize) -> String {
    let line = text.lines().next().unwrap_or_default();
    let end = floor_boundary(line, bytes);
    format!(
        "{}{}",
        &line[..end],
        if end < text.len() { "..." } else { "" }
    )
}

/// The help for a repair that is not safe. The usual help would have the author make that repair.
pub(super) fn harmless_help(root: &Schema, repair: &Repair, harmed: Option<&Example>) -> String {
    let remedy = match &repair.change {
        Change::Require(field, _) => {
            let tag = harmed.and_then(|harmed| differing_tag(root, repair, harmed));
            format!("only some values need `{field}`, so keep this one out with {}", rule_for_variant(tag, field))
        }
        Change::AllowNull => {
            "the schema cannot take null here, so add `#[serde(skip_serializing_if = \"Option::is_none\")]`".to_owned()
        }
        Change::MakeOptional(..) => "the schema needs this field, so give it a type that is no `Option`".to_owned(),
        Change::AliasField { .. } | Change::AliasValue { .. } => {
            "the alias would get past a check that knows only the other name, so remove the alias".to_owned()
        }
        _ => "this schema also serves other values, so keep this one out with a `#[crd(rule(..))]` on the object around it".to_owned(),
    };
    let rule = repair.evidence.as_ref().map_or("", Finding::rule);
    format!("{remedy}, or add `#[crd(allow(\"{rule}\"))]`")
}

/// The tag by which the repair's own object differs from the harmed one, and its value there.
fn differing_tag<'r>(
    root: &Schema,
    repair: &'r Repair,
    harmed: &Example,
) -> Option<(&'r str, &'r Value)> {
    let schema = root.at(&repair.path)?;
    let own = value_at(&repair.object, &repair.in_object)?.as_object()?;
    let other = value_at(&harmed.object, &repair.in_object)?;
    let is_tag = |(name, value): &(&String, &Value)| {
        let is_always_set = schema.requires(name) && other.get(name).is_some();
        is_always_set && other[name] != **value && (value.is_string() || value.is_boolean())
    };
    let (name, value) = own.iter().find(is_tag)?;
    Some((name, value))
}

/// The marker that requires `field` of the one variant whose tag has this value.
pub(super) fn rule_for_variant(tag: Option<(&str, &Value)>, field: &str) -> String {
    let rule = tag.and_then(|(tag, value)| {
        let (tag, field) = (cel_name::escape(tag)?, cel_name::escape(field)?);
        let value = value.to_string().replace('\'', "\\'").replace('"', "'");
        Some(format!("self.{tag} != {value} || has(self.{field})"))
    });
    match rule {
        Some(rule) => format!("`#[crd(rule({rule:?}))]` on the object"),
        None => format!("a `#[crd(rule(..))]` that says when `{field}` must be set"),
    }
}

impl<'s> Prober<'s> {
    /// The warning that serde refused `value` at `place`, if the server would store it there.
    /// `remedy` is what would keep it out.
    pub(super) fn unreadable(
        &self,
        place: &Place<'s>,
        value: &Value,
        refusal: &Refusal,
        remedy: &str,
    ) -> Option<Finding> {
        let (reader, cause) = (self.rust_type(place).label(), cut(&refusal.message, QUOTED));
        let (rule, verb) = match refusal.stage {
            Stage::Reading => (LintRule::LooseSchema, "cannot read it"),
            Stage::Writing => (LintRule::LooseSchema, "cannot write it again"),
            Stage::Panic => (LintRule::SerdePanic, "panics on it"),
        };
        let message = format!(
            "the server would store {} here, and {reader} {verb}: {cause}",
            shown(value)
        );
        let help = format!("keep it out with {remedy}, or add `#[crd(allow(\"{rule}\"))]`");
        let finding = Finding::new(rule, place.in_schema.clone(), message).with_help(help);
        self.would_store(place, value).then_some(finding)
    }

    /// As [`Prober::unreadable`], for the object at `owner`, which lacks the field `name`.
    pub(super) fn missing(
        &self,
        owner: &Place<'s>,
        name: &str,
        refusal: &Refusal,
    ) -> Option<Finding> {
        let remedy = if owner.schema.properties.contains_key(name) {
            format!("`#[crd(required)]` on `{name}`")
        } else {
            format!("a schema that declares and requires `{name}`")
        };
        self.unreadable(owner, &self.current(owner), refusal, &remedy)
    }

    /// The warning that the server would refuse or drop something that serde reads or writes.
    /// `what` continues the sentence "serde ...".
    pub(super) fn lost(&self, place: &Place, what: &str, help: &str) -> Finding {
        let message = format!("serde {what}, which the server refuses or drops");
        Finding::new(LintRule::LostValue, place.in_schema.clone(), message).with_help(help)
    }

    pub(super) fn dropped_alias(&self, owner: &Place, alias: &str, name: &str) -> Finding {
        let what = format!("reads `{name}` under the name `{alias}` too");
        self.lost(
            owner,
            &what,
            "declare the alias in the schema, or remove it",
        )
    }

    pub(super) fn refused_alias(&self, place: &Place, alias: &Value, value: &Value) -> Finding {
        let what = format!("reads {} as {} too", shown(value), shown(alias));
        self.lost(
            place,
            &what,
            "list the alias with `#[crd(enum(..))]`, or remove it",
        )
    }

    pub(super) fn unreadable_output(&self, place: &Place, refusal: &Refusal) -> Finding {
        let message = format!(
            "serde cannot read back what it writes here: {}",
            cut(&refusal.message, QUOTED)
        );
        let help = match refusal.name_after("missing field") {
            Some(_) => "add `#[serde(default)]`",
            None => "make `Serialize` and `Deserialize` agree",
        };
        Finding::new(LintRule::UnreadableOutput, place.in_schema.clone(), message).with_help(help)
    }

    /// Whether the server would store `value` at `place`. The probe's own object may fail an
    /// unrelated CEL rule, and then the sampler looks for another object that holds the value.
    fn would_store(&self, place: &Place<'s>, value: &Value) -> bool {
        let mut object = self.object.clone();
        replace(&mut object, &place.in_object, Some(value.clone()));
        let verdict = self.validator.create(&object);
        if verdict.is_accepted() {
            return verdict.is_certain();
        }
        let before = self.validator.create(&self.object);
        // A rule that also fails without the value says nothing about the value.
        let is_about_value = |error: &Finding| {
            let is_old = is_from_rule(error) && before.findings.contains(error);
            error.path.starts_with(&place.in_object)
                || place.in_object.starts_with(&error.path) && !is_old
        };
        let were_rules_run = !verdict
            .findings
            .iter()
            .any(|finding| finding.is(ObjectRule::RulesSkipped));
        let is_item = matches!(place.in_object.steps().last(), Some(Step::Index(_)));
        // Another object may have the item at another position.
        (were_rules_run || !is_item)
            && !verdict.errors().any(is_about_value)
            && validate::check_value(place.schema, value, self.target).is_accepted()
            && self
                .sampler
                .holding(&place.in_schema, Some(value.clone()))
                .is_some()
    }
}
