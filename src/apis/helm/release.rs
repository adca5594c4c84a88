//! A Helm 2 release, as Go writes its protobuf messages in JSON: enums are numbers.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Chart, Config};

/// One revision of a chart installed with a set of values.
#[crdgen::api]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Release {
    /// The release's name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Its state and history.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub info: Option<ReleaseInfo>,
    /// The chart that was installed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chart: Option<Chart>,
    /// The values that override the chart's own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub config: Option<Config>,
    /// The YAML that the templates produced.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub manifest: Option<String>,
    /// The resources that Helm creates at set points in the release's life.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hooks: Option<Vec<Hook>>,
    /// The revision, which each upgrade or rollback raises by one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<i32>,
    /// The namespace that it was installed in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub namespace: Option<String>,
}

/// The state and history of a release.
#[crdgen::api]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ReleaseInfo {
    /// Where the release stands.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<ReleaseStatus>,
    /// When it was first installed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_deployed: Option<Timestamp>,
    /// When it was last installed, upgraded or rolled back.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_deployed: Option<Timestamp>,
    /// When it was removed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deleted: Option<Timestamp>,
    /// What happened in this revision, for people. The name is capitalised on the wire.
    #[serde(rename = "Description", skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
}

/// Where a release stands.
#[crdgen::api]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ReleaseStatus {
    /// The state: 0 unknown, 1 deployed, 2 deleted, 3 superseded, 4 failed, 5 deleting, and 6, 7
    /// and 8 for a pending install, upgrade and rollback.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<i32>,
    /// The release's resources, as kubectl would list them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resources: Option<String>,
    /// The chart's `NOTES.txt`, rendered.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub notes: Option<String>,
    /// The last run of `helm test`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_test_suite_run: Option<TestSuite>,
}

/// One run of a release's tests.
#[crdgen::api]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct TestSuite {
    /// When the run began.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub started_at: Option<Timestamp>,
    /// When the run ended.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub completed_at: Option<Timestamp>,
    /// One entry for each test.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub results: Option<Vec<TestRun>>,
}

/// The result of one test.
#[crdgen::api]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct TestRun {
    /// The test's name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The outcome: 0 unknown, 1 passed, 2 failed, 3 still running.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<i32>,
    /// Details of the outcome.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub info: Option<String>,
    /// When the test began.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub started_at: Option<Timestamp>,
    /// When the test ended.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub completed_at: Option<Timestamp>,
}

/// A resource that Helm creates at set points in a release's life.
#[crdgen::api]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Hook {
    /// The resource's name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The resource's kind.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<String>,
    /// The template that it came from, relative to the chart.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    /// The resource as YAML.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub manifest: Option<String>,
    /// When the hook runs, as Helm's event numbers: 1 is before an install, 2 after it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub events: Option<Vec<i32>>,
    /// When it last ran.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_run: Option<Timestamp>,
    /// Its place among the hooks of one event. Lower runs first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub weight: Option<i32>,
    /// When the resource is deleted: 0 after success, 1 after failure, 2 before the next run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub delete_policies: Option<Vec<i32>>,
}

/// A point in time, as protobuf has it.
#[crdgen::api]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Timestamp {
    /// Whole seconds since the Unix epoch.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seconds: Option<i64>,
    /// Nanoseconds past those seconds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nanos: Option<i32>,
}
