//! The status that Helm-based operators share, and the Helm 2 release that it embeds.

mod chart;
mod release;
mod status;

pub use chart::{Chart, ChartFile, ChartMetadata, Config, ConfigValue, Maintainer, Template};
pub use release::{Hook, Release, ReleaseInfo, ReleaseStatus, TestRun, TestSuite, Timestamp};
pub use status::{
    AppCondition, AppConditionReason, AppConditionStatus, AppConditionType, AppRelease,
    AppResource, AppStatus,
};
