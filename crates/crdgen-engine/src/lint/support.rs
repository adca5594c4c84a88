//! Which versions of Kubernetes take a CRD.

use super::check;
use crate::model::{Crd, Finding, LintRule, Problem};
use crate::{Target, Targets};

/// The versions that accept a CRD, oldest first.
#[derive(Clone, Debug, Default)]
pub struct Support {
    /// The Kubernetes versions that accept the CRD.
    pub accepting: Vec<Target>,
    /// The oldest accepting version that keeps every part of the CRD that a newer version keeps.
    pub oldest_in_full: Option<Target>,
}

impl Support {
    /// Lints the CRD for every known Kubernetes version.
    pub fn of(crd: &Crd, problems: &[Problem]) -> Self {
        let mut support = Self::default();
        let lint = |target: Target| check(crd, problems, target.into());
        for (alike, findings) in Targets::all().runs(lint) {
            if findings.iter().any(Finding::is_error) {
                continue;
            }
            support.accepting.extend(alike.iter());
            if !findings
                .iter()
                .any(|finding| finding.is(LintRule::NeedsNewerServer))
            {
                support.oldest_in_full.get_or_insert(alike.oldest());
            }
        }
        support
    }
}
