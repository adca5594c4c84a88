//! Hides the fields and variants whose gate the channel lacks.

use crdgen_engine::model::LintRule;

use super::draft::{Draft, Edit, Note};
use super::settings::Gates;
use super::tighten::extend_new;
use super::{embedded, union};
use crate::generate::stated::{Gated, HasStated};
use crate::marker::Hint;

impl Gates {
    /// Takes the hidden fields out of `owner`. `is_written` tells those that serde always writes.
    pub(super) fn close_fields(&self, owner: &mut Draft, is_written: impl Fn(&str) -> bool) {
        let mut hidden = Vec::new();
        for (name, field) in &mut owner.properties {
            for gate in take_gates(field) {
                if self.hides(&gate) {
                    hidden.push((name.clone(), format!("the gate `{gate}`")));
                }
                field.stated_mut().gates.push((gate, Gated::Node));
            }
        }
        for (name, cause) in hidden {
            embedded::leave_out(owner, &name, &cause, is_written(&name));
        }
    }

    /// Whether the channel has this variant of the enum `owner`.
    pub(super) fn keeps_variant(&self, variant: &mut Draft, owner: &mut Draft) -> bool {
        let gates = take_gates(variant);
        if gates.iter().any(|gate| self.hides(gate)) {
            owner.note(Note::HiddenVariant);
            owner.stated_mut().has_values = true;
            return false;
        }
        let gated = Gated::Variant(union::selecting_value(variant));
        let uses = gates.into_iter().map(|gate| (gate, gated.clone()));
        extend_new(&mut owner.stated_mut().gates, uses);
        true
    }
}

fn take_gates(schema: &mut Draft) -> Vec<String> {
    let mut gates = Vec::new();
    schema.notes.retain(|note| match note {
        Note::Hint(Hint::Gate(gate)) => {
            gates.push(gate.clone());
            false
        }
        _ => true,
    });
    gates
}

/// Reports a `Gate` on a node that is neither a field nor a variant.
pub(super) fn refuse_misplaced(schema: &mut Draft) {
    if !take_gates(schema).is_empty() {
        schema.fail(
            LintRule::MisplacedMarker,
            "`gate` goes on a field or a variant, and not on a type, an item or a flattened field",
            "put it on each field, or gate a whole kind with `Options::gate`",
        );
    }
}
