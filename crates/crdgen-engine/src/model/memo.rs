//! Work that is done once.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

/// What was worked out about a value on first use. It is no part of that value: a copy starts
/// afresh, and all are equal.
#[derive(Debug, Default)]
pub struct Derived<T>(OnceLock<T>);

impl<T> Derived<T> {
    pub(crate) fn get(&self, compute: impl FnOnce() -> T) -> &T {
        self.0.get_or_init(compute)
    }
}

impl<T> Clone for Derived<T> {
    fn clone(&self) -> Self {
        Self(OnceLock::new())
    }
}

impl<T> PartialEq for Derived<T> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// A cache of results by their input text. Threads that ask for different texts do not wait for each
/// other.
pub(crate) struct Memo<T> {
    slots: Mutex<HashMap<String, Arc<OnceLock<T>>>>,
    bytes: AtomicUsize,
}

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self {
            slots: Mutex::default(),
            bytes: AtomicUsize::new(0),
        }
    }
}

impl<T: Clone> Memo<T> {
    pub(crate) fn get(&self, text: &str, compute: impl FnOnce() -> T) -> T {
        let mut slots = self.slots.lock().unwrap_or_else(PoisonError::into_inner);
        let slot = match slots.get(text) {
            Some(slot) => Arc::clone(slot),
            None => Arc::clone(slots.entry(text.to_owned()).or_default()),
        };
        drop(slots);
        slot.get_or_init(compute).clone()
    }

    /// Works like [`get`](Self::get), but empties the cache once it holds more than `room` bytes.
    pub(crate) fn get_within(
        &self,
        room: usize,
        text: &str,
        compute: impl FnOnce() -> T,
        bytes: impl FnOnce(&T) -> usize,
    ) -> T {
        self.get(text, || {
            let result = compute();
            if self
                .bytes
                .fetch_add(text.len() + bytes(&result), Ordering::Relaxed)
                > room
            {
                self.bytes.store(0, Ordering::Relaxed);
                self.slots
                    .lock()
                    .unwrap_or_else(PoisonError::into_inner)
                    .clear();
            }
            result
        })
    }
}
