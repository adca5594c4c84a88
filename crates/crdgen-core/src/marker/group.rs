//! Groups of optional fields, named as on the wire. Each becomes a CEL rule on the struct.

use schemars::Schema;
use schemars::transform::Transform;

use super::hint::{Hint, Quota};

macro_rules! groups {
    ($($(#[$doc:meta])+ $name:ident = $quota:ident;)+) => {$(
        $(#[$doc])+
        #[derive(Clone, Copy, Debug)]
        pub struct $name<'a>(pub &'a [&'a str]);

        impl Transform for $name<'_> {
            fn transform(&mut self, schema: &mut Schema) {
                let fields = self.0.iter().map(|&field| field.to_owned()).collect();
                Hint::Group(Quota::$quota, fields).leave(schema);
            }
        }
    )+};
}

groups! {
    /// `+kubebuilder:validation:AtMostOneOf`: at most one of these optional fields is set.
    AtMostOneOf = AtMost;
    /// `+kubebuilder:validation:ExactlyOneOf`: exactly one of these optional fields is set.
    ExactlyOneOf = Exactly;
    /// `+kubebuilder:validation:AtLeastOneOf`: at least one of these optional fields is set.
    AtLeastOneOf = AtLeast;
}
