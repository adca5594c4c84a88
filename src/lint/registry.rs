//! A registry's checked CRDs, for programs: tests, and operators that install their own.

use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;

use super::check_built;
use crate::model::{Finding, Path};
use crate::registry::{Registry, on_all_cores};

/// Why a registry gives no CRDs.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}", .findings.iter().map(Finding::to_string).collect::<Vec<_>>().join("\n"))]
pub struct BuildError {
    findings: Vec<Finding>,
}

impl BuildError {
    /// The errors, without the warnings.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }
}

impl Registry {
    /// What `crdgen lint` would report.
    pub fn findings(&self) -> Vec<Finding> {
        on_all_cores(|| check_built(&self.build(), &self.settings.allowed))
    }

    /// The CRDs that `crdgen emit` would print, sorted by name.
    ///
    /// # Errors
    ///
    /// If a marker is wrong, or the API server would refuse one of them.
    pub fn crds(&self) -> Result<Vec<CustomResourceDefinition>, BuildError> {
        on_all_cores(|| self.checked_crds())
    }

    fn checked_crds(&self) -> Result<Vec<CustomResourceDefinition>, BuildError> {
        let built = self.build();
        let mut findings = check_built(&built, &self.settings.allowed);
        findings.retain(Finding::is_error);
        if !findings.is_empty() {
            return Err(BuildError { findings });
        }
        let crds = built
            .crds
            .iter()
            .map(|crd| serde_json::to_value(crd).and_then(serde_json::from_value));
        crds.collect::<Result<_, _>>().map_err(|error| BuildError {
            findings: vec![Finding::error(
                "wrong-field-type",
                Path::root(),
                error.to_string(),
            )],
        })
    }
}
