//! The Kubernetes version, and everything that depends on it.

use std::fmt;

/// The version of the API server whose verdicts are given. The default is 1.34.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Target {
    minor: u8,
}

impl Default for Target {
    fn default() -> Self {
        Self { minor: 34 }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "1.{}", self.minor)
    }
}

impl Target {
    #[cfg(test)]
    pub(crate) fn of_minor(minor: u8) -> Self {
        Self { minor }
    }

    /// Whether a new rule may write `self.namespace` for `self.__namespace__`.
    pub(crate) fn selects_reserved_words(self) -> bool {
        self.minor >= 32
    }

    /// Whether objects are held to the formats `k8s-short-name` and `k8s-long-name`.
    pub(crate) fn checks_name_formats(self) -> bool {
        self.minor >= 35
    }
}
