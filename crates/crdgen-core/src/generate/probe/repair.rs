//! A proposed change to the schema, and the objects that it is held to.

use crdgen_engine::model::{Finding, Path, Step};
use serde_json::Value;

use super::answer::Refusal;
use super::change::Change;

/// A change to the schema that serde's answer to one object calls for.
pub(super) struct Repair {
    /// The node to change.
    pub path: Path,
    pub change: Change,
    /// The warning to give if the change is not made.
    pub evidence: Option<Finding>,
    /// The probe's object at the time, the node's place in it, and the errors that it had anyway.
    pub object: Value,
    pub in_object: Path,
    pub standing: Vec<Refusal>,
    /// The depths on the way to the node at which serde reads a struct, and so no enum.
    pub structs: Vec<usize>,
}

impl Repair {
    /// Where the values that the change is about stand in `object`.
    pub(super) fn subjects(&self) -> Vec<Path> {
        let in_owner = |name: &String| self.in_object.with(Step::Field(name.clone()));
        match self.change.fields() {
            [] => vec![self.in_object.clone()],
            names => names.iter().map(in_owner).collect(),
        }
    }
}

/// A whole object, with one value where a repair applies.
pub(super) struct Example {
    pub object: Value,
    /// The path of the field or item to repair, which may be absent from the object.
    pub at: Path,
    /// Whether serde reads the object, and ignores nothing around that value. This also holds for
    /// an object that serde wrote.
    pub is_read: bool,
}
