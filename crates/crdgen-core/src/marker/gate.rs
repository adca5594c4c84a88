//! Feature gates: parts of an API that only some channels have.

use std::cell::RefCell;
use std::collections::BTreeSet;

use schemars::Schema;
use schemars::transform::Transform;

use super::hint::Hint;

thread_local! {
    /// schemars hands a transform no context, so the channel being built leaves its gates here.
    static OPEN: RefCell<BTreeSet<String>> = const { RefCell::new(BTreeSet::new()) };
}

/// Puts a field or a variant behind a gate, so that only the channels with that gate have it.
///
/// ```
/// # use crdgen_core as crdgen;
/// #[crdgen::api]
/// #[derive(schemars::JsonSchema, serde::Serialize)]
/// struct CacheSpec {
///     #[serde(skip_serializing_if = "Option::is_none")]
///     #[crd(gate = "Sharding")]
///     shards: Option<u8>,
///     #[crd(max_items = 8, with_gate("Sharding", max_items = 64))]
///     hosts: Vec<String>,
/// }
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Gate<'a>(pub &'a str);

impl Transform for Gate<'_> {
    #[track_caller]
    fn transform(&mut self, schema: &mut Schema) {
        Hint::Gate(self.0.to_owned()).leave(schema);
    }
}

/// Applies another marker only in the channels that have the gate. It replaces an earlier bound,
/// pattern or list of values on the same field.
#[derive(Clone, Copy, Debug)]
pub struct WithGate<'a, M: Transform>(pub &'a str, pub M);

impl<M: Transform> Transform for WithGate<'_, M> {
    #[track_caller]
    fn transform(&mut self, schema: &mut Schema) {
        if consult(self.0, schema) {
            self.1.transform(schema);
        }
    }
}

/// Applies another marker only in the channels that lack the gate.
#[derive(Clone, Copy, Debug)]
pub struct WithoutGate<'a, M: Transform>(pub &'a str, pub M);

impl<M: Transform> Transform for WithoutGate<'_, M> {
    #[track_caller]
    fn transform(&mut self, schema: &mut Schema) {
        if !consult(self.0, schema) {
            self.1.transform(schema);
        }
    }
}

/// Notes that `schema` depends on the gate, and tells whether it is open.
#[track_caller]
fn consult(gate: &str, schema: &mut Schema) -> bool {
    Hint::GatedMarker(gate.to_owned()).leave(schema);
    OPEN.with_borrow(|open| open.contains(gate))
}

/// Runs `work`, which must not panic, with these gates open on this thread.
#[cfg(feature = "cli")]
pub(crate) fn with_open_gates<T>(gates: &BTreeSet<String>, work: impl FnOnce() -> T) -> T {
    let before = OPEN.replace(gates.clone());
    let result = work();
    OPEN.set(before);
    result
}
