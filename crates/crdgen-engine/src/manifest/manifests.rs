//! The outcome of reading some files.

use super::{Document, Error};

/// What could be read, or what was made of it, and what could not; each in the order of the input.
pub struct Manifests<T = Document> {
    /// The documents that could be read.
    pub documents: Vec<T>,
    /// The files and documents that could not be read.
    pub errors: Vec<Error>,
    /// Problems that are only worth a warning, such as text that kubectl silently ignores.
    pub ignored: Vec<Error>,
}

impl<T> Default for Manifests<T> {
    fn default() -> Self {
        Self {
            documents: Vec::new(),
            errors: Vec::new(),
            ignored: Vec::new(),
        }
    }
}

impl<T> FromIterator<Self> for Manifests<T> {
    fn from_iter<I: IntoIterator<Item = Self>>(parts: I) -> Self {
        let mut all = Self::default();
        for part in parts {
            all.documents.extend(part.documents);
            all.errors.extend(part.errors);
            all.ignored.extend(part.ignored);
        }
        all
    }
}

impl<T> From<Error> for Manifests<T> {
    fn from(error: Error) -> Self {
        Self {
            errors: vec![error],
            ..Self::default()
        }
    }
}
