//! What the code that `#[crdgen::api]` writes relies on, beside the markers.

use std::cell::Cell;
use std::marker::PhantomData;

use ::schemars::JsonSchema;

/// Tells at compile time whether `T` has a schema: `SchemaOf::<T>::EXISTS`, with [`LacksSchema`] in scope.
pub struct SchemaOf<T: ?Sized>(PhantomData<T>);

impl<T: JsonSchema + ?Sized> SchemaOf<T> {
    /// The compiler prefers this constant to the trait's wherever the bound holds.
    pub const EXISTS: bool = true;
}

/// See [`SchemaOf`].
pub trait LacksSchema {
    /// The type has no schema.
    const EXISTS: bool = false;
}

impl<T: ?Sized> LacksSchema for SchemaOf<T> {}

thread_local!(static DISCARDS_SCHEMA: Cell<bool> = const { Cell::new(false) });

/// Runs `work`, which must not panic. Meanwhile kube's `crd()` of a kind that has the attribute gives
/// names, columns and subresources as ever, but an empty schema.
#[cfg(feature = "cli")]
pub(crate) fn without_kubes_schema<T>(work: impl FnOnce() -> T) -> T {
    let before = DISCARDS_SCHEMA.replace(true);
    let result = work();
    DISCARDS_SCHEMA.set(before);
    result
}

/// schemars, as kube's derive sees it through `#[kube(crates(schemars = ".."))]`.
///
/// kube's `crd()` rewrites the schema, and panics on a tagged enum. `#[kube(schema = "disabled")]`
/// would avoid that, but would take the schema from an operator that installs `K::crd()`, and from
/// `like_kube`. So the schema is discarded only while crdgen calls `crd()`, by the transform that
/// kube runs before its own.
pub mod schemars {
    pub use ::schemars::*;

    /// schemars' transforms, with one of them wrapped.
    pub mod transform {
        use ::schemars::Schema;
        pub use ::schemars::transform::*;

        /// schemars' own transform, except while crdgen has no use for the schema.
        #[derive(Clone, Debug, Default)]
        pub struct AddNullable(::schemars::transform::AddNullable);

        impl Transform for AddNullable {
            fn transform(&mut self, schema: &mut Schema) {
                if super::super::DISCARDS_SCHEMA.get() {
                    *schema = Schema::default();
                } else {
                    self.0.transform(schema);
                }
            }
        }
    }
}
