//! Groups of optional fields, named as on the wire. Each becomes a CEL rule on the struct.

use super::hint::{Hint, Quota, field_list_markers};

field_list_markers! {
    /// `+kubebuilder:validation:AtMostOneOf`: at most one of these optional fields is set.
    AtMostOneOf = Hint::Group, Quota::AtMost;
    /// `+kubebuilder:validation:ExactlyOneOf`: exactly one of these optional fields is set.
    ExactlyOneOf = Hint::Group, Quota::Exactly;
    /// `+kubebuilder:validation:AtLeastOneOf`: at least one of these optional fields is set.
    AtLeastOneOf = Hint::Group, Quota::AtLeast;
}
