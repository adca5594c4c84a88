//! The versions that an operator supports.

use std::fmt;
use std::ops::{Bound, RangeBounds};
use std::str::FromStr;

use super::{Asked, Target, TargetError};

/// One Kubernetes version, or several in a row. A check passes only if it does on each.
///
/// The default is every version from 1.34 on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Targets {
    oldest: Target,
    newest: Target,
}

impl Targets {
    /// The known versions in `range`, such as `Target::V1_30..` or `Target::V1_30..=Target::V1_34`.
    ///
    /// # Errors
    ///
    /// If it holds none.
    pub fn new(range: impl RangeBounds<Target>) -> Result<Self, TargetError> {
        let mut within = Self::all().iter().filter(|target| range.contains(target));
        let oldest = within.next().ok_or(TargetError::EmptyRange)?;
        let newest = within.next_back().unwrap_or(oldest);
        Ok(Self { oldest, newest })
    }

    /// Every version that this release of crdgen knows.
    pub fn all() -> Self {
        Self {
            oldest: Target::OLDEST,
            newest: Target::NEWEST,
        }
    }

    /// The first version.
    pub fn oldest(self) -> Target {
        self.oldest
    }

    /// The last version.
    pub fn newest(self) -> Target {
        self.newest
    }

    /// Each version, oldest first.
    pub fn iter(self) -> impl DoubleEndedIterator<Item = Target> {
        (self.oldest.minor..=self.newest.minor).map(|minor| Target { minor })
    }

    /// Runs `work` on the oldest version, and again on each later version that could give another
    /// result. Each result comes with the versions for which it holds.
    pub(crate) fn runs<T>(
        self,
        mut work: impl FnMut(Target) -> T,
    ) -> impl Iterator<Item = (Self, T)> {
        let mut left = self.iter().peekable();
        std::iter::from_fn(move || {
            let oldest = left.next()?;
            let (result, asked) = Asked::during(|| work(oldest));
            if self.oldest == self.newest {
                // This range may be the version that an outer call is trying.
                asked.record();
            }
            let alike = std::iter::from_fn(|| left.next_if(|&next| !asked.changes_in(next)));
            let newest = alike.last().unwrap_or(oldest);
            Some((Self { oldest, newest }, result))
        })
    }

    /// `1.29 to 1.31, 1.34`, for versions in order.
    pub fn describe(targets: &[Target]) -> String {
        let runs = targets.chunk_by(|a, b| a.minor + 1 == b.minor);
        let runs = runs.map(|run| {
            Self {
                oldest: run[0],
                newest: run[run.len() - 1],
            }
            .to_string()
        });
        runs.collect::<Vec<_>>().join(", ")
    }
}

impl Default for Targets {
    fn default() -> Self {
        Self {
            oldest: Target::default(),
            newest: Target::NEWEST,
        }
    }
}

impl From<Target> for Targets {
    fn from(target: Target) -> Self {
        Self {
            oldest: target,
            newest: target,
        }
    }
}

impl fmt::Display for Targets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.oldest == self.newest {
            self.oldest.fmt(f)
        } else {
            write!(f, "{} to {}", self.oldest, self.newest)
        }
    }
}

/// Reads one version, `1.30..1.34` or `1.30-1.34` with both ends included, or `1.30..`.
impl FromStr for Targets {
    type Err = TargetError;

    fn from_str(text: &str) -> Result<Self, TargetError> {
        let starts_version = |end: &str| end.trim_start_matches([' ', 'v']).starts_with("1.");
        let dashed = text.split_once('-').filter(|(_, end)| starts_version(end));
        let Some((oldest, newest)) = text.split_once("..").or(dashed) else {
            return text.parse::<Target>().map(Self::from);
        };
        let end = |text: &str| match text.trim_start_matches('=').trim() {
            "" => Ok(Bound::<Target>::Unbounded),
            version => version.parse().map(Bound::Included),
        };
        Self::new((end(oldest)?, end(newest)?))
    }
}
