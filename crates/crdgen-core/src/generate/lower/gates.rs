//! Hides the fields and variants whose gate the channel lacks.

use std::collections::BTreeSet;

use crdgen_engine::model::{Finding, Gated, LintRule, Path, nearest};

use super::draft::{Draft, Edit, Note};
use super::tighten::extend_new;
use super::{embedded, union};
use crate::marker::Hint;

/// The gates, as one channel has them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Gates {
    pub open: BTreeSet<String>,
    /// Those of every channel.
    pub known: BTreeSet<String>,
}

impl Gates {
    /// An unknown gate hides nothing, so that its error is seen.
    pub(crate) fn hides(&self, gate: &str) -> bool {
        self.known.contains(gate) && !self.open.contains(gate)
    }

    /// The error for a gate that no channel has.
    pub(crate) fn unknown(&self, gate: &str) -> Option<Finding> {
        if self.known.contains(gate) {
            return None;
        }
        let help = match nearest(gate, self.known.iter().map(String::as_str)) {
            Some(near) => format!("did you mean `{near}`?"),
            None => format!("add `.channel(\"experimental\", &[{gate:?}])` to the registry"),
        };
        let message = format!("no channel has the gate `{gate}`");
        Some(Finding::new(LintRule::UnknownGate, Path::root(), message).with_help(help))
    }

    /// Takes the hidden fields out of `owner`. `is_written` tells those that serde always writes.
    pub(super) fn close_fields(&self, owner: &mut Draft, is_written: impl Fn(&str) -> bool) {
        let mut hidden = Vec::new();
        for (name, field) in &mut owner.properties {
            for gate in take_gates(field) {
                if self.hides(&gate) {
                    hidden.push((name.clone(), format!("the gate `{gate}`")));
                }
                field.origin.stated.gates.push((gate, Gated::Node));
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
            owner.origin.stated.has_values = true;
            return false;
        }
        let gated = Gated::Variant(union::selecting_value(variant));
        let uses = gates.into_iter().map(|gate| (gate, gated.clone()));
        extend_new(&mut owner.origin.stated.gates, uses);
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
            "the marker `Gate` goes on a field or a variant, and not on a type, an item or a flattened field",
            "put it on each field, or gate a whole kind with `Options::gate`",
        );
    }
}
