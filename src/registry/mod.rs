//! The kinds, their versions, and the settings.

mod settings;

pub(crate) use settings::Settings;

use crate::model::{Crd, Finding};

/// The kinds that an operator serves, and how to generate their files.
#[derive(Default)]
pub struct Registry {
    pub(crate) settings: Settings,
}

/// The registry's CRDs, sorted by name, and what building them found. Not yet linted.
#[derive(Debug, Default)]
pub(crate) struct Built {
    pub crds: Vec<Crd>,
    pub findings: Vec<Finding>,
}

impl Registry {
    /// An empty registry with the default settings.
    pub fn new() -> Self {
        Self::default()
    }

    pub(crate) fn build(&self) -> Built {
        Built::default()
    }
}
