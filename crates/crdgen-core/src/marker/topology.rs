//! How server-side apply merges lists and objects.

use schemars::Schema;
use schemars::transform::Transform;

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
    fn transform(&mut self, schema: &mut Schema) {
        let word = match self {
            Self::Atomic => "atomic",
            Self::Set => "set",
        };
        schema.insert("x-kubernetes-list-type".into(), word.into());
    }
}

/// `+listType=map` and `+listMapKey`: items are told apart by these fields, so each has its own
/// manager, and duplicates are refused. A key is a scalar that is required or has a default.
#[derive(Clone, Copy, Debug)]
pub struct ListMapKeys<'a>(pub &'a [&'a str]);

impl Transform for ListMapKeys<'_> {
    fn transform(&mut self, schema: &mut Schema) {
        schema.insert("x-kubernetes-list-type".into(), "map".into());
        schema.insert("x-kubernetes-list-map-keys".into(), self.0.into());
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
    fn transform(&mut self, schema: &mut Schema) {
        let word = match self {
            Self::Atomic => "atomic",
            Self::Granular => "granular",
        };
        schema.insert("x-kubernetes-map-type".into(), word.into());
    }
}
