//! The Kubernetes version, and everything that depends on it.

mod asked;
mod feature;
mod range;

use std::fmt;
use std::str::FromStr;

pub(crate) use asked::Asked;
pub(crate) use feature::Feature;
pub use range::Targets;

/// The version of the API server whose verdicts are given. The default is 1.34, the oldest of the
/// default [`Targets`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Target {
    minor: u8,
}

/// Why a text names no [`Target`], or no [`Targets`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TargetError {
    /// crdgen knows no such version.
    #[error("`{0}` is not a Kubernetes version that crdgen knows; use one from {oldest} to {newest}", oldest = Target::OLDEST, newest = Target::NEWEST)]
    Unknown(String),
    /// The range holds no version.
    #[error("the range of Kubernetes versions is empty; put the oldest first, as in `1.30..1.34`")]
    EmptyRange,
}

macro_rules! versions {
    ($($name:ident = $minor:literal),+) => {
        impl Target {$(
            #[doc = concat!("Kubernetes 1.", $minor, ".")]
            pub const $name: Self = Self { minor: $minor };
        )+}
    };
}

versions! {
    V1_29 = 29, V1_30 = 30, V1_31 = 31, V1_32 = 32, V1_33 = 33, V1_34 = 34, V1_35 = 35, V1_36 = 36,
    V1_37 = 37, V1_38 = 38
}

impl Target {
    const OLDEST: Self = Self::V1_29;
    const NEWEST: Self = Self::V1_38;

    /// The 34 of 1.34.
    pub fn minor(self) -> u8 {
        self.minor
    }

    /// Whether this server has the feature. See [`Asked`] for what the question costs.
    pub(crate) fn has(self, feature: Feature) -> bool {
        Asked::default().and(feature).record();
        self >= feature.since()
    }

    /// The versions after this one, oldest first.
    pub(crate) fn later(self) -> impl Iterator<Item = Self> {
        Targets::all().iter().filter(move |other| *other > self)
    }
}

impl Default for Target {
    fn default() -> Self {
        Self::V1_34
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "1.{}", self.minor)
    }
}

/// Reads `1.31`, and `v1.31.4` or `v1.31.4-gke.100` as `kubectl version` prints them.
impl FromStr for Target {
    type Err = TargetError;

    fn from_str(text: &str) -> Result<Self, TargetError> {
        let number = text.strip_prefix('v').unwrap_or(text);
        let is_patch = |rest: &str| {
            let digits = rest.split(['-', '+']).next().unwrap_or_default();
            digits
                .strip_prefix('.')
                .is_some_and(|patch| patch.parse::<u8>().is_ok())
        };
        let is_named = |target: &Self| {
            let rest = number.strip_prefix(&target.to_string());
            rest.is_some_and(|rest| rest.is_empty() || is_patch(rest))
        };
        let found = Targets::all().iter().find(is_named);
        found.ok_or_else(|| TargetError::Unknown(text.to_owned()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_version_is_read_as_people_and_kubectl_write_it() {
        for text in ["1.31", "v1.31", "1.31.4", "v1.31.4-gke.100", "v1.31.4+k3s1"] {
            assert_eq!(text.parse(), Ok(Target::V1_31), "{text}");
            assert_eq!(text.parse(), Ok(Targets::from(Target::V1_31)), "{text}");
        }
        for text in ["", "1.3", "1.28", "1.39", "1.310", "31", "1.31.", "latest"] {
            assert_eq!(
                text.parse::<Target>(),
                Err(TargetError::Unknown(text.to_owned()))
            );
        }
    }

    #[test]
    fn work_runs_again_only_for_a_version_that_changes_what_it_asked() {
        let runs = |work: &(dyn Fn(Target) -> bool + Sync)| {
            let runs = Targets::default().runs(work);
            Vec::from_iter(runs.map(|(alike, result)| format!("{alike}: {result}")))
        };
        let old = |target: Target| target.has(Feature::Ratcheting);
        assert_eq!(runs(&old), ["1.34 to 1.38: true"]);
        let new = |target: Target| target.has(Feature::NumberFormats);
        let split = ["1.34 to 1.35: false", "1.36 to 1.38: true"];
        assert_eq!(runs(&new), split);
        let elsewhere = |target| crate::threads::on_all_cores(|| new(target));
        assert_eq!(runs(&elsewhere), split);
        let nested = |target| Targets::from(target).runs(new).all(|(_, has)| has);
        assert_eq!(runs(&nested), split);
    }

    #[test]
    fn a_range_includes_both_ends_and_may_leave_them_open() {
        for (text, shown) in [
            ("1.30..1.32", "1.30 to 1.32"),
            ("1.30..=1.32", "1.30 to 1.32"),
            ("1.30-1.32", "1.30 to 1.32"),
            ("v1.30.1 - v1.32.2", "1.30 to 1.32"),
            ("1.33..", "1.33 to 1.38"),
            ("..1.29", "1.29"),
        ] {
            assert_eq!(text.parse::<Targets>().unwrap().to_string(), shown);
        }
        assert_eq!(
            "1.33..1.30".parse::<Targets>(),
            Err(TargetError::EmptyRange)
        );
        let unknown = TargetError::Unknown("1.40".to_owned());
        assert_eq!("1.30-1.40".parse::<Targets>(), Err(unknown));
        let short = Targets::new(Target::V1_30..Target::V1_32);
        assert_eq!(short.unwrap().newest(), Target::V1_31);
    }
}
