//! Bounds on numbers, lengths and counts.
//!
//! schemars' `range` and `length` work too. These also go on a type, inside [`Items`](super::Items)
//! and on a map, and are an error on the wrong type, where schemars' are ignored.

use schemars::Schema;
use schemars::transform::Transform;
use serde_json::{Value, json};

use super::hint::set;

/// A primitive number that can be a bound.
pub trait Number: sealed::Sealed + Copy + Into<Value> {}

mod sealed {
    pub trait Sealed {}
}

macro_rules! numbers {
    ($($ty:ty)+) => {$(
        impl sealed::Sealed for $ty {}
        impl Number for $ty {}
    )+};
}

numbers!(i8 i16 i32 i64 isize u8 u16 u32 u64 usize f32 f64);

macro_rules! number_markers {
    ($($(#[$doc:meta])+ $name:ident = $keyword:literal $(+ $flag:literal)?;)+) => {$(
        $(#[$doc])+
        #[derive(Clone, Copy, Debug)]
        pub struct $name<N: Number>(pub N);

        impl<N: Number> Transform for $name<N> {
            #[track_caller]
            fn transform(&mut self, schema: &mut Schema) {
                let bound: Value = self.0.into();
                set(schema, json!({$keyword: bound $(, $flag: true)?}));
            }
        }
    )+};
}

number_markers! {
    /// `+kubebuilder:validation:Minimum`: a number is at least this.
    Minimum = "minimum";
    /// `+kubebuilder:validation:Maximum`: a number is at most this.
    Maximum = "maximum";
    /// `+kubebuilder:validation:ExclusiveMinimum` and its `Minimum`: a number is above this.
    ExclusiveMinimum = "minimum" + "exclusiveMinimum";
    /// `+kubebuilder:validation:ExclusiveMaximum` and its `Maximum`: a number is below this.
    ExclusiveMaximum = "maximum" + "exclusiveMaximum";
    /// `+kubebuilder:validation:MultipleOf`: a number is a whole multiple of this.
    MultipleOf = "multipleOf";
}

macro_rules! count_markers {
    ($($(#[$doc:meta])+ $name:ident = $keyword:literal;)+) => {$(
        $(#[$doc])+
        #[derive(Clone, Copy, Debug)]
        pub struct $name(pub usize);

        impl Transform for $name {
            #[track_caller]
            fn transform(&mut self, schema: &mut Schema) {
                set(schema, json!({$keyword: self.0}));
            }
        }
    )+};
}

count_markers! {
    /// `+kubebuilder:validation:MinLength`: a string has at least this many characters.
    MinLength = "minLength";
    /// `+kubebuilder:validation:MaxLength`: a string has at most this many characters.
    MaxLength = "maxLength";
    /// `+kubebuilder:validation:MinItems`: a list has at least this many items.
    MinItems = "minItems";
    /// `+kubebuilder:validation:MaxItems`: a list has at most this many items.
    MaxItems = "maxItems";
    /// `+kubebuilder:validation:MinProperties`: a map or struct has at least this many entries.
    MinProperties = "minProperties";
    /// `+kubebuilder:validation:MaxProperties`: a map or struct has at most this many entries.
    MaxProperties = "maxProperties";
}
