//! A registry's CRDs once they are linted: for the commands, for tests, and for operators that
//! install their own.

use crdgen_engine::crds::Definition;
use crdgen_engine::model::{Finding, LintRule, Path};
use crdgen_engine::{Crds, threads};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{Built, Registry};

/// Why a registry gives no CRDs.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}", .findings.iter().map(Finding::to_string).collect::<Vec<_>>().join("\n"))]
pub struct BuildError {
    findings: Vec<Finding>,
}

impl BuildError {
    pub(super) fn of(finding: Finding) -> Self {
        Self {
            findings: vec![finding],
        }
    }

    /// The errors, without the warnings.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }
}

impl Registry {
    /// What `crdgen lint` would report.
    pub fn findings(&self) -> Vec<Finding> {
        threads::on_deep_stack(|| self.build_unchecked().lint(&self.settings))
    }

    /// The CRDs that `crdgen emit` would print, to validate objects against or to compare.
    ///
    /// ```
    /// # use crdgen_core as crdgen;
    /// #[derive(kube::CustomResource, serde::Serialize, serde::Deserialize, Clone, Debug, schemars::JsonSchema)]
    /// #[kube(group = "example.com", version = "v1", kind = "Cache")]
    /// pub struct CacheSpec {
    ///     #[schemars(range(min = 1))]
    ///     size: i32,
    /// }
    ///
    /// let crds = crdgen::registry![Cache].build()?;
    /// assert!(crds.validate(&Cache::new("a", CacheSpec { size: 1 })).is_accepted());
    /// let verdict = crds.validate(&Cache::new("a", CacheSpec { size: 0 }));
    /// assert_eq!(verdict.findings()[0].rust(), Some("CacheSpec.size"));
    /// # Ok::<(), crdgen::BuildError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a marker is wrong, or the API server would refuse one of them.
    pub fn build(&self) -> Result<Crds, BuildError> {
        let definitions = self.without_errors()?.default.definitions;
        Ok(Crds::new(definitions).with_target(self.settings.targets()))
    }

    /// The objects that `crdgen emit` would print for the roles, and then for the admission webhooks.
    ///
    /// # Errors
    ///
    /// As [`Registry::build`].
    pub fn manifests(&self) -> Result<Vec<Value>, BuildError> {
        let bundle = self.without_errors()?.into_bundle();
        Ok([bundle.roles, bundle.webhooks].concat())
    }

    pub(super) fn without_errors(&self) -> Result<Built, BuildError> {
        threads::on_deep_stack(|| {
            let built = self.build_unchecked();
            let mut findings = built.lint(&self.settings);
            findings.retain(Finding::is_error);
            if findings.is_empty() {
                Ok(built)
            } else {
                Err(BuildError { findings })
            }
        })
    }

    /// The CRDs that `crdgen emit` would print, sorted by name, as any k8s-openapi's
    /// `CustomResourceDefinition` or as `serde_json::Value`.
    ///
    /// # Errors
    ///
    /// As [`Registry::build`], and if `T` cannot hold a CRD.
    pub fn crds_as<T: DeserializeOwned + Send>(&self) -> Result<Vec<T>, BuildError> {
        let convert = |definition: &Definition| {
            let converted = serde_json::to_value(&definition.crd).and_then(serde_json::from_value);
            converted.map_err(|error| BuildError {
                findings: vec![Finding {
                    resource: Some(definition.name().to_owned()),
                    ..Finding::new(LintRule::WrongFieldType, Path::root(), error.to_string())
                }],
            })
        };
        threads::on_deep_stack(|| self.build()?.definitions().iter().map(convert).collect())
    }
}
