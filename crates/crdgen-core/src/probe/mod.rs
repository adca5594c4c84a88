//! Asks serde what a type really reads and writes, since schemars is often wrong about it.
//!
//! The probe builds a small object that reaches one field, and puts values there: present, absent
//! and null, each variant, the edges of bounds, odd strings and keys. Each object goes through the
//! type's `Deserialize` and `Serialize`, and the validator judges what went in and what came out.
//! An answer that a schema can hold is a [`Correction`]; any other is a warning with its value.
//!
//! Kubernetes' own types are not entered, and a `String` or an `i32` needs no values, so most of a
//! schema costs a few objects for each struct.

mod aliases;
mod batch;
mod correction;
mod fields;
mod key;
mod log;
mod maps;
mod output;
mod place;
mod reader;
mod repair;
mod rust_type;
mod scalars;
mod trial;
mod walk;
mod warnings;

use std::collections::HashSet;

use crdgen_engine::Target;
use crdgen_engine::model::{Crd, Finding};

use correction::{Change, Correction};
use walk::Prober;

pub(crate) use place::value_at;
pub(crate) use reader::{RoundTrip, round_trip};

/// One correction can uncover the next: a map that gets named keys has new fields to probe.
const ROUNDS: usize = 4;

/// What may be done to the schema.
#[derive(Clone, Copy)]
pub(crate) struct Freedom {
    /// False for kube's own schema, about which the probe only warns.
    pub corrects: bool,
    pub adds_patterns: bool,
}

/// Corrects the schema of the CRD's only version, and gives the warnings that remain.
pub(crate) fn probe(
    crd: &mut Crd,
    round_trip: RoundTrip,
    freedom: Freedom,
    target: Target,
) -> Vec<Finding> {
    let Some(version) = crd.versions.first_mut() else {
        return Vec::new();
    };
    // So that the validator judges the status too.
    let has_status = std::mem::take(&mut version.subresources.status);
    let mut applied = HashSet::new();
    let mut findings = Vec::new();
    for round in 1..=ROUNDS {
        let (warnings, mut corrections) = Prober::run(crd, round_trip, target);
        findings = warnings;
        let Some(root) = &mut crd.versions[0].schema else {
            break;
        };
        let mut apply = |Correction {
                             path,
                             change,
                             evidence,
                         }: Correction| {
            // The second time, it has been undone by what another variant needs.
            let is_applied = change.is_allowed(freedom)
                && applied.insert((path.clone(), change.clone()))
                && change.apply(root, &path, has_status);
            findings.extend(evidence.filter(|_| !is_applied));
            is_applied && change != Change::MarkEmpty
        };
        let is_alias =
            |correction: &mut Correction| matches!(correction.change, Change::AliasField { .. });
        let mut aliases: Vec<_> = corrections.extract_if(.., is_alias).collect();
        let changes = corrections
            .into_iter()
            .map(&mut apply)
            .filter(|&is_changed| is_changed);
        if changes.count() == 0 || round == ROUNDS {
            // An alias is a copy of its field, so it waits until that is finished.
            aliases.sort_by(|a, b| b.path.cmp(&a.path));
            aliases.into_iter().for_each(|alias| _ = apply(alias));
            break;
        }
    }
    crd.versions[0].subresources.status = has_status;
    findings
}
