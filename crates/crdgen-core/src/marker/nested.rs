//! Markers for what a list or a map holds.

use schemars::Schema;
use schemars::transform::Transform;
use serde_json::Value;

use super::hint::Hint;

/// Every `+kubebuilder:validation:items:` marker: puts another marker on a list's items, as in
/// `Items(MaxLength(63))`. It nests, for a list of lists.
#[derive(Clone, Copy, Debug)]
pub struct Items<M: Transform>(pub M);

impl<M: Transform> Transform for Items<M> {
    #[track_caller]
    fn transform(&mut self, schema: &mut Schema) {
        descend(&mut self.0, schema, "items", Hint::Items);
    }
}

/// Puts another marker on a map's values, as in `Values(MaxLength(63))`.
#[derive(Clone, Copy, Debug)]
pub struct Values<M: Transform>(pub M);

impl<M: Transform> Transform for Values<M> {
    #[track_caller]
    fn transform(&mut self, schema: &mut Schema) {
        descend(&mut self.0, schema, "additionalProperties", Hint::Values);
    }
}

#[track_caller]
fn descend(
    marker: &mut impl Transform,
    schema: &mut Schema,
    keyword: &str,
    hint: fn(Value) -> Hint,
) {
    let inner = schema.get_mut(keyword).filter(|inner| **inner != false);
    match inner.and_then(|inner| inner.try_into().ok()) {
        Some(inner) => marker.transform(inner),
        None => hint(keywords_of(marker)).leave(schema),
    }
}

/// What the marker writes, for a node that it cannot reach itself.
#[track_caller]
pub(super) fn keywords_of(marker: &mut impl Transform) -> Value {
    let mut keywords = Schema::default();
    marker.transform(&mut keywords);
    keywords.to_value()
}
