//! One typed value for each kubebuilder marker that kube and schemars lack.
//!
//! A marker goes in `#[schemars(transform = ...)]`, on a field, a type or an enum variant. One
//! that does not fit its type, or names a field that does not exist, is an error when the CRD is
//! built.
//!
//! ```
//! # use crdgen_core as crdgen;
//! use crdgen::marker;
//!
//! #[derive(schemars::JsonSchema)]
//! #[schemars(transform = marker::ExactlyOneOf(&["image", "chart"]))]
//! struct AppSpec {
//!     image: Option<String>,
//!     chart: Option<String>,
//!     #[schemars(transform = marker::Immutable)]
//!     class: String,
//!     #[schemars(transform = marker::ListType::Set, transform = marker::Items(marker::Format("hostname")))]
//!     hosts: Vec<String>,
//! }
//! ```

mod addition;
mod bounds;
mod docs;
mod embedded;
mod gate;
mod group;
mod hint;
mod keywords;
mod nested;
mod presence;
mod rule;
mod topology;
mod value;

pub use addition::{Addition, Without};
pub use bounds::{
    ExclusiveMaximum, ExclusiveMinimum, MaxItems, MaxLength, MaxProperties, Maximum, MinItems,
    MinLength, MinProperties, Minimum, MultipleOf, Number,
};
pub use docs::{Allow, Descriptions, ExternalDocs, NoProbe};
pub use embedded::{At, DropFields, KeepFields, OptionalFields};
#[cfg(feature = "cli")]
pub(crate) use gate::with_open_gates;
pub use gate::{Gate, WithGate, WithoutGate};
pub use group::{AtLeastOneOf, AtMostOneOf, ExactlyOneOf};
#[cfg(feature = "cli")]
pub(crate) use hint::{FieldEdit, Hint, Quota};
pub use keywords::Keywords;
pub use nested::{Items, Values};
pub use presence::{Immutable, Nullable, Required};
pub use rule::{Reason, Rule};
pub use topology::{ListMapKeys, ListType, MapType};
pub use value::{
    EmbeddedResource, Enum, Format, IntOrString, Pattern, PreserveUnknownFields, Schemaless,
};
