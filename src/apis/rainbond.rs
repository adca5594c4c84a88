//! `rainbond.io/v1alpha1`: the package of images that a Rainbond installation starts from.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use kube::CustomResource;
use kube::core::ObjectList;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::nil_as_empty;

/// The fields of a `RainbondPackage` beside its metadata and status.
#[crdgen::api]
#[derive(CustomResource, Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[kube(group = "rainbond.io", version = "v1alpha1", kind = "RainbondPackage")]
#[kube(namespaced, no_spec, status = "RainbondPackageStatus")]
#[kube(doc = "An archive of Rainbond's images, which the operator unpacks into a registry.")]
#[kube(
    schema = "disabled",
    derive = "JsonSchema",
    derive = "PartialEq",
    derive = "Default"
)]
pub struct RainbondPackageBody {
    /// Where the package comes from. Most packages leave this out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spec: Option<RainbondPackageSpec>,
}

/// What a list request for [`RainbondPackage`] returns.
pub type RainbondPackageList = ObjectList<RainbondPackage>;

/// Where a package comes from.
#[crdgen::api]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RainbondPackageSpec {
    /// Deprecated: the path of the archive on the node. It must still be given whenever there is a
    /// spec.
    pub pkg_path: String,
}

/// How far the operator has come with a package.
#[crdgen::api]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RainbondPackageStatus {
    /// One entry for each step, from download to push.
    #[serde(
        default,
        deserialize_with = "nil_as_empty",
        skip_serializing_if = "Vec::is_empty"
    )]
    #[crd(list_map_keys("type"))]
    pub conditions: Vec<PackageCondition>,
    /// How many images the package holds.
    pub images_number: i32,
    /// The images that have reached the registry so far.
    #[serde(
        rename = "images",
        default,
        deserialize_with = "nil_as_empty",
        skip_serializing_if = "Vec::is_empty"
    )]
    pub images_pushed: Vec<RainbondPackageImage>,
}

/// The state of one step in the handling of a package.
#[crdgen::api]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PackageCondition {
    /// Which step this is.
    pub type_: PackageConditionType,
    /// Where the step stands.
    pub status: PackageConditionStatus,
    /// When the operator last reported on the step.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_heartbeat_time: Option<Time>,
    /// When the status last changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_transition_time: Option<Time>,
    /// Why the status last changed, in one word for programs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// Why the status last changed, for people.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// How much of the step is done, in percent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub progress: Option<i64>,
}

/// A step in the handling of a package.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum PackageConditionType {
    /// Preparing to handle the package.
    Init,
    /// Fetching the archive.
    DownloadPackage,
    /// Extracting the images from the archive.
    UnpackPackage,
    /// Pushing the images to the registry.
    PushImage,
    /// Making the package available to the installation.
    Ready,
}

/// Where a step stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum PackageConditionStatus {
    /// It has not started.
    Waiting,
    /// It is under way.
    Running,
    /// It succeeded.
    Completed,
    /// It ended in an error, which the message gives.
    Failed,
}

/// An image from a package.
#[crdgen::api]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RainbondPackageImage {
    /// The image's reference, with its tag.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
}
