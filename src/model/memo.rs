//! Work that is done once for each distinct text.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

/// Results by their input. Threads that ask for different texts do not wait for each other.
pub(crate) struct Memo<T>(Mutex<HashMap<String, Arc<OnceLock<T>>>>);

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T: Clone> Memo<T> {
    pub(crate) fn get(&self, text: &str, compute: impl FnOnce() -> T) -> T {
        let mut slots = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let slot = match slots.get(text) {
            Some(slot) => Arc::clone(slot),
            None => Arc::clone(slots.entry(text.to_owned()).or_default()),
        };
        drop(slots);
        slot.get_or_init(compute).clone()
    }
}
