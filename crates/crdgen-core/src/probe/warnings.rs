//! What the probe tells the author. Each warning has a value that was really tried.

use crdgen_engine::model::{Finding, LintRule, ObjectRule, Step, floor_boundary, sorted};
use crdgen_engine::validate::{self, is_from_rule};
use serde_json::Value;

use super::place::{Place, replace};
use super::trial::{Refusal, Stage};
use super::walk::Prober;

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
        let help = format!("keep it out with {remedy}, or add `marker::Allow(\"{rule}\")`");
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
        let remedy = match owner.schema.properties.contains_key(name) {
            true => format!("`marker::Required` on `{name}`"),
            false => format!("a schema that has `{name}`, give that field `#[serde(default)]`"),
        };
        self.unreadable(owner, &self.current(owner), refusal, &remedy)
    }

    /// `what` serde does, which the server would refuse or drop.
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
            "list the alias with `marker::Enum`, or remove it",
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

    /// The probe's object need not meet the CEL rules, so another object may have to show it.
    fn would_store(&self, place: &Place<'s>, value: &Value) -> bool {
        let mut object = self.object.clone();
        replace(&mut object, &place.in_object, Some(value.clone()));
        let verdict = self.validator.create(&object);
        if verdict.is_accepted() {
            return verdict.is_certain();
        }
        let before = self.validator.create(&self.object);
        // A rule around the value that failed without it too says nothing of it.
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
