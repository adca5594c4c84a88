//! What the Rust source says about a schema node, beyond the keywords that a CRD has.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use crdgen_engine::model::SchemaOf;
use serde_json::{Map, Value};

/// What markers and serde's attributes say about one node. The probe undoes none of it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Stated {
    pub is_required: bool,
    pub is_nullable: bool,
    /// The author has listed the values, or hidden some behind a gate.
    pub has_values: bool,
    /// The probe must not pass any value of this node through serde.
    pub is_unprobed: bool,
    /// Fields that the Rust type has, and a marker or a closed gate keeps out of the schema.
    pub left_out: BTreeSet<String>,
    /// The gates that bear on this node, and what each guards.
    pub gates: Vec<(String, Gated)>,
    /// serde leaves the field out for `None`, and so never writes null.
    pub skips_none: bool,
    /// Set on a branch that crdgen made for a variant of an enum.
    pub variant: Option<Box<VariantBranch>>,
    /// Keywords that replace whatever the type gives. Null stands for no such keyword.
    pub keywords: Map<String, Value>,
    /// The names of the fields, in the order in which the author wrote them. Some may be missing.
    pub field_order: Vec<String>,
    /// The field has the marker `Immutable`, but may be added after the object was created.
    pub may_be_set_later: bool,
    /// The rules on this node that crdgen wrote for the marker `Immutable`.
    pub immutability_rules: BTreeMap<String, Guarded>,
}

/// What a rule keeps from changing.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Guarded {
    /// The value of the node that has the rule.
    Node,
    Field(String),
}

/// The checks of a variant that are not written in the variant's branch.
#[derive(Clone, Debug, Default)]
pub(crate) struct VariantBranch {
    /// All the fields of this variant.
    pub own_fields: Vec<String>,
    /// The fields that only other variants have, and that this branch does not yet refuse.
    pub foreign_fields: Vec<String>,
    /// The fields that this variant needs, where a CEL rule on the enum checks that.
    pub required_by_rule: Vec<String>,
    /// The fields that this variant cannot have, where a CEL rule on the enum checks that.
    pub refused_by_rule: Vec<String>,
}

/// The part of a schema that a gate switches on or off.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Gated {
    /// The field, or at the root, the version.
    Node,
    /// The variant that this value, tag or key selects.
    Variant(Option<Value>),
    Marker,
}

impl Stated {
    /// Adds what is stated for another schema that is merged into the same node.
    pub(crate) fn extend(&mut self, other: &Self) {
        self.is_required |= other.is_required;
        self.is_nullable |= other.is_nullable;
        self.skips_none |= other.skips_none;
        self.has_values |= other.has_values;
        self.may_be_set_later |= other.may_be_set_later;
        self.immutability_rules
            .extend(other.immutability_rules.clone());
        self.is_unprobed |= other.is_unprobed;
        self.left_out.extend(other.left_out.iter().cloned());
        self.keywords.extend(other.keywords.clone());
        for gate in &other.gates {
            if !self.gates.contains(gate) {
                self.gates.push(gate.clone());
            }
        }
    }
}

/// Reaches the [`Stated`] that is attached to a schema node.
pub(crate) trait HasStated {
    fn stated(&self) -> &Stated;

    fn stated_mut(&mut self) -> &mut Stated;
}

impl<N> HasStated for SchemaOf<N> {
    fn stated(&self) -> &Stated {
        static NOTHING: LazyLock<Stated> = LazyLock::new(Stated::default);
        self.origin.attachment.get().unwrap_or(&NOTHING)
    }

    fn stated_mut(&mut self) -> &mut Stated {
        self.origin.attachment.get_mut()
    }
}
