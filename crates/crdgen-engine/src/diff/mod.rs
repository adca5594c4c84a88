//! Finds what changed between two sets of CRDs, and whether each change breaks the CRDs' users.
//!
//! A change is compatible only if there is a proof. For any other change, crdgen searches for a witness:
//! an object that the two sides treat differently. A change with a witness is breaking.
//!
//! [`compare`] lists the [`Change`]s, and an [`Upgrade`] concerns the stored objects of one CRD. Only
//! the crate root is a stable interface.

mod blame;
mod budget;
mod cause;
mod change;
mod change_tree;
mod compared_defaults;
mod definition;
mod difference;
mod implies;
mod install;
mod keywords;
mod kind;
mod members;
mod metadata;
mod objects;
mod plain_bounds;
mod presence;
mod probe;
mod read_index;
mod rule_cost;
mod rule_proof;
mod rules;
mod scale;
mod schema;
mod search;
mod sets;
mod storage;
#[cfg(test)]
mod tests;
mod topology;
mod versions;
mod watchers;
mod witness;

use crate::model::Path;
use probe::{Probe, UnprovenChange};

pub use blame::ChangeIndex;
pub use cause::Cause;
pub use change::{Change, Effect, Impact, Proof, Witness};
pub use kind::ChangeKind;
pub use objects::{Fate, StoredObject, Upgrade};
pub(crate) use sets::Comparison;
pub use sets::{Side, compare};

/// Stands for whatever has changed in a file that cannot be read.
pub fn unreadable(file: &str) -> Change {
    let change = Change::new(
        ChangeKind::Unclassified,
        Impact::Review,
        Path::root(),
        "the file cannot be read, so it was not compared",
    );
    Change {
        resource: file.to_owned(),
        ..change
    }
}
