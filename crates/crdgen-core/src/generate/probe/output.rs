//! Holds what serde wrote to the schema, and to serde itself.

use crdgen_engine::model::{Step, same_value};
use serde_json::Value;

use super::answer::Answer;
use super::change::Change;
use super::place::Place;
use super::prober::Prober;
use super::warnings::shown;
use crate::generate::stated::HasStated;

impl<'s> Prober<'s> {
    /// Checks what serde wrote at `place`: the schema must accept it, and serde must read it again.
    /// Parts that equal `sent`, the value that went in, are skipped.
    pub(super) fn check_output(
        &mut self,
        place: &Place<'s>,
        sent: Option<&Value>,
        answer: &Answer,
    ) {
        let Answer::Written(output) = answer else {
            return;
        };
        let written = output.at(place);
        let is_same = sent
            .zip(written)
            .is_some_and(|(sent, written)| same_value(sent, written));
        if is_same || sent.is_some_and(|sent| !sent.is_object() && !self.meets(place, sent)) {
            return;
        }
        if let Some(written) = written {
            self.compare(place, sent, written);
        }
        if has_changed(sent, written)
            && let Answer::Refused(refusal) = self.try_value(place, written)
        {
            // Every enclosing object hits the same error, so the warning goes on the innermost
            // value.
            let owner = self.place_of(&refusal.at);
            let field = (refusal.name_after("missing field"))
                .filter(|name| owner.schema.properties.contains_key(*name))
                .and_then(|name| owner.field(name));
            let inner = if owner.in_object.starts_with(&place.in_object) {
                &owner
            } else {
                place
            };
            let warning = self.unreadable_output(field.as_ref().unwrap_or(inner), &refusal);
            self.warn(Some(warning));
        }
    }

    /// Holds the parts of `written` that differ from `sent` to the schema. Gives true if it found a
    /// fault.
    fn compare(&mut self, place: &Place<'s>, sent: Option<&Value>, written: &Value) -> bool {
        let schema = place.schema;
        if sent.is_some_and(|sent| same_value(sent, written)) {
            return false;
        }
        if written.is_null() {
            let is_fault = !schema.nullable && !schema.stated().is_required;
            if is_fault {
                let evidence = self.lost(place, "writes `null` here", "add `#[crd(nullable)]`");
                self.propose(place, Change::AllowNull, Some(evidence));
            }
            return is_fault;
        }
        if schema.origin.is_kubernetes()
            || schema.stated().is_unprobed
            || self.rust_type(place).is_kubernetes()
        {
            return false;
        }
        let mut has_fault = self.undeclared(place, written);
        for (part, value) in place.parts(written) {
            let sent = match part.in_object.steps().last() {
                Some(Step::Field(name)) if place.is_resource_field(name) => continue,
                Some(Step::Field(name)) => sent.and_then(|sent| sent.get(name)),
                Some(Step::Index(index)) => sent.and_then(|sent| sent.get(index)),
                _ => None,
            };
            has_fault |= self.compare(&part, sent, value);
        }
        // Other trials check an object's own keywords, such as `required`.
        if has_fault
            || written.is_object() && schema.ty.is_none_or(|ty| ty.matches(written))
            || self.meets(place, written)
        {
            return has_fault;
        }
        let what = match sent {
            Some(sent) => format!("reads {} and writes {} here", shown(sent), shown(written)),
            None => format!("writes {} here", shown(written)),
        };
        let warning = self.lost(place, &what, "widen the schema, or change what is written");
        self.warn(Some(warning));
        true
    }

    /// Whether `written` has a field that the server would prune.
    fn undeclared(&mut self, place: &Place<'s>, written: &Value) -> bool {
        let schema = place.schema;
        let keeps_all = schema.preserve_unknown_fields || schema.additional_properties.is_some();
        let mut names = written
            .as_object()
            .into_iter()
            .flat_map(|members| members.keys());
        let is_pruned = |name: &&String| {
            !schema.properties.contains_key(*name)
                && !place.is_resource_field(name)
                && !schema.stated().left_out.contains(*name)
        };
        let prunes = !keeps_all && schema.ty.is_some_and(|ty| ty.matches(written));
        let Some(name) = names.find(|name| prunes && is_pruned(name)) else {
            return false;
        };
        let what = format!("writes the field `{name}` here");
        if ["apiVersion", "kind", "metadata"]
            .iter()
            .all(|name| written.get(name).is_some())
        {
            let evidence = self.lost(place, &what, "add `#[crd(embedded_resource)]`");
            self.propose(place, Change::EmbedResource, Some(evidence));
        } else {
            let warning = self.lost(
                place,
                &what,
                "declare it in the schema, or skip it with `#[serde(skip)]`",
            );
            self.warn(Some(warning));
        }
        true
    }
}

/// Whether serde left out or altered anything that it was sent.
fn has_changed(sent: Option<&Value>, written: Option<&Value>) -> bool {
    match (sent, written) {
        (None, _) => false,
        (Some(Value::Object(sent)), Some(written)) => sent
            .iter()
            .any(|(name, member)| has_changed(Some(member), written.get(name))),
        (Some(sent), written) => written.is_none_or(|written| !same_value(sent, written)),
    }
}
