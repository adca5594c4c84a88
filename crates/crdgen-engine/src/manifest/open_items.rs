//! Collects the items of the lists that a parser has opened and not yet closed.
//!
//! A list that grew by itself would start with room for four items. The allocator cannot reuse what
//! a short list gives back, so a file of short lists would take three times the memory that is counted.

use serde_json::Value;

#[derive(Default)]
pub(super) struct OpenItems(Vec<Value>);

impl OpenItems {
    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    pub(super) fn push(&mut self, item: Value) {
        self.0.push(item);
    }

    /// Makes a list of the items from the index `start` on.
    pub(super) fn close(&mut self, start: usize) -> Value {
        let mut items = Vec::with_capacity(self.len() - start);
        items.extend(self.0.drain(start..));
        Value::Array(items)
    }
}
