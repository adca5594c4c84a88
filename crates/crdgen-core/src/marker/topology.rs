//! How server-side apply merges lists and objects.

use schemars::Schema;
use schemars::transform::Transform;
use serde_json::json;

use super::hint::set;

/// `+listType`, for a list without keys. [`ListMapKeys`] makes a list-map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ListType {
    /// One manager owns the whole list. This is the server's default.
    Atomic,
    /// Each item has its own manager, and duplicates are refused.
    Set,
}

impl Transform for ListType {
    #[track_caller]
    fn transform(&mut self, schema: &mut Schema) {
        let word = match self {
            Self::Atomic => "atomic",
            Self::Set => "set",
        };
        set(schema, json!({"x-kubernetes-list-type": word}));
    }
}

/// `+listType=map` and `+listMapKey`: items are told apart by these fields, so each has its own
/// manager, and duplicates are refused. A key is a scalar that is required or has a default.
#[derive(Clone, Copy, Debug)]
pub struct ListMapKeys<'a>(pub &'a [&'a str]);

impl Transform for ListMapKeys<'_> {
    #[track_caller]
    fn transform(&mut self, schema: &mut Schema) {
        set(
            schema,
            json!({"x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": self.0}),
        );
    }
}

/// `+mapType` on a map, and `+structType` on a struct.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MapType {
    /// One manager owns the whole object.
    Atomic,
    /// Each entry has its own manager. This is the server's default.
    Granular,
}

impl Transform for MapType {
    #[track_caller]
    fn transform(&mut self, schema: &mut Schema) {
        let word = match self {
            Self::Atomic => "atomic",
            Self::Granular => "granular",
        };
        set(schema, json!({"x-kubernetes-map-type": word}));
    }
}
