//! The settings that every pass reads.

use std::collections::BTreeSet;

use crdgen_engine::model::{Finding, LintRule, Path, nearest};

use crate::marker::{Addition, Descriptions, Hint};

/// The settings that shape a schema.
#[derive(Clone, Debug, Default)]
pub(crate) struct Lowering {
    /// Unless the author chooses, brief ones; and all of them in kube's own schema.
    pub descriptions: Option<Descriptions>,
    pub is_like_kube: bool,
    /// Whether `Registry::only` was called.
    pub starts_from_kube: bool,
    pub nullable_options: bool,
    pub list_key_defaults: bool,
    pub left_out: BTreeSet<Addition>,
    /// Set for each channel as it is built.
    pub gates: Gates,
}

impl Lowering {
    pub(crate) fn adds(&self, addition: Addition) -> bool {
        !self.left_out.contains(&addition)
    }

    /// The settings for a node that has these hints, and for all below it. `None` if the hints
    /// change no setting.
    pub(super) fn under<'h>(&self, hints: impl Iterator<Item = &'h Hint>) -> Option<Self> {
        let mut settings = None;
        for hint in hints {
            if let Hint::Without(addition) = hint {
                settings
                    .get_or_insert_with(|| self.clone())
                    .left_out
                    .insert(*addition);
            }
        }
        settings
    }
}

/// The gates, as one channel has them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Gates {
    pub open: BTreeSet<String>,
    /// The gates that any channel has.
    pub known: BTreeSet<String>,
}

impl Gates {
    /// Whether this channel lacks the gate. An unknown gate hides nothing, so that the field stays
    /// and gets its error.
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
}
