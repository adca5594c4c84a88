//! The conditions of an application, and how an operator reads and updates them.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use kube::core::{DynamicObject, GroupVersionKind};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::Release;
use crate::conditions::{self, SystemClock};

/// The state of an application's Helm release.
#[crdgen::api]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct AppStatus {
    /// What the operator has observed, one entry for each type. Null until it first reports.
    #[crd(list_map_keys("type"))]
    pub conditions: Option<Vec<AppCondition>>,
}

impl AppStatus {
    /// The status of an untyped object, or an empty one if that is absent or malformed.
    pub fn status_for(object: &DynamicObject) -> Self {
        Self::try_status_for(object).unwrap_or_default()
    }

    /// As [`AppStatus::status_for`], but a malformed status is an error.
    pub fn try_status_for(object: &DynamicObject) -> serde_json::Result<Self> {
        match &object.data["status"] {
            Value::Null => Ok(Self::default()),
            // serde would also read a struct from a list of its fields.
            status => Self::deserialize(Map::deserialize(status)?),
        }
    }

    /// The status as a JSON map, to put in an untyped object.
    pub fn to_map(&self) -> serde_json::Result<Map<String, Value>> {
        serde_json::to_value(self).and_then(serde_json::from_value)
    }

    /// The condition of this type.
    pub fn condition(&self, type_: AppConditionType) -> Option<&AppCondition> {
        conditions::find(self.conditions.as_deref()?, &type_)
    }

    /// Replaces the condition of the same type or appends this one, as [`conditions::set`] does.
    pub fn set_condition(&mut self, condition: AppCondition) -> &mut Self {
        self.set_condition_with_clock(condition, &SystemClock)
    }

    /// As [`AppStatus::set_condition`], with the time from `clock`.
    pub fn set_condition_with_clock(
        &mut self,
        condition: AppCondition,
        clock: &impl Serialize,
    ) -> &mut Self {
        conditions::set_with_clock(self.conditions.get_or_insert_default(), condition, clock);
        self
    }

    /// Removes the condition of this type, if there is one. The others keep their order.
    pub fn remove_condition(&mut self, type_: AppConditionType) -> &mut Self {
        if let Some(list) = &mut self.conditions {
            conditions::remove(list, &type_);
        }
        self
    }
}

/// One observation about a release.
#[crdgen::api]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct AppCondition {
    /// What was observed.
    pub type_: AppConditionType,
    /// Whether it holds.
    pub status: AppConditionStatus,
    /// The operation that led here, and how it ended.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<AppConditionReason>,
    /// Details for people, such as the chart's notes or an error.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// The release as Helm recorded it at the time.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub release: Option<Release>,
    /// When the status last changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_transition_time: Option<Time>,
}

impl AppCondition {
    /// A condition with no reason, message, release or time.
    pub fn new(type_: AppConditionType, status: AppConditionStatus) -> Self {
        Self {
            type_,
            status,
            reason: None,
            message: None,
            release: None,
            last_transition_time: None,
        }
    }
}

/// What a condition is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum AppConditionType {
    /// The operator has taken charge of the application.
    Initialized,
    /// The release is installed.
    Deployed,
    /// The last install, upgrade or uninstall failed.
    ReleaseFailed,
    /// The cluster cannot be brought in line with the release.
    Irreconcilable,
}

/// Whether a condition holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum AppConditionStatus {
    /// It holds.
    True,
    /// It does not hold.
    False,
    /// The operator cannot tell.
    Unknown,
}

/// A Helm operation, and how it ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum AppConditionReason {
    /// The release was installed.
    InstallSuccessful,
    /// The release was upgraded.
    UpdateSuccessful,
    /// The release was removed.
    UninstallSuccessful,
    /// Installing failed.
    InstallError,
    /// Upgrading failed.
    UpdateError,
    /// Restoring the release's resources failed.
    ReconcileError,
    /// Removing failed.
    UninstallError,
}

/// A release that stands on its own, outside a condition.
#[crdgen::api]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct AppRelease {
    /// The release's fields.
    #[serde(flatten)]
    pub release: Release,
}

/// A kind of resource that a release creates.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AppResource {
    /// The resource's group, version and kind.
    #[serde(rename = "GroupVersionKind", with = "GoGroupVersionKind")]
    pub group_version_kind: GroupVersionKind,
}

/// Go's type has no JSON tags, so its fields are capitalised.
#[derive(Serialize, Deserialize)]
#[serde(remote = "GroupVersionKind", rename_all = "PascalCase")]
struct GoGroupVersionKind {
    group: String,
    version: String,
    kind: String,
}
