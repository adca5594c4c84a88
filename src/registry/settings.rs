//! What an author chooses once, so that `generate` and `diff` cannot disagree.

use std::path::PathBuf;

#[derive(Clone, Debug)]
pub(crate) struct Settings {
    pub out_dir: PathBuf,
    /// Ids of the warnings that are allowed everywhere.
    pub allowed: Vec<String>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            out_dir: "generated".into(),
            allowed: Vec::new(),
        }
    }
}
