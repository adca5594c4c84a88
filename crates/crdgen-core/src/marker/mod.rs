//! One typed value for each kubebuilder marker that kube and schemars lack.
//!
//! Each key of [`#[crd(..)]`](crate::api) expands to the marker of that name: `max_length = 63` to
//! `MaxLength(63)`. The values themselves go into `Options::root` and `Options::name`. A marker that
//! does not fit its type is an error when the CRD is built.
//!
//! A marker is a schemars transform, so a type without the attribute can have one too:
//!
//! ```
//! # use crdgen_core as crdgen;
//! #[derive(schemars::JsonSchema)]
//! struct AppSpec {
//!     #[schemars(transform = crdgen::marker::MaxLength(63))]
//!     class: String,
//! }
//! ```

mod addition;
mod bounds;
mod docs;
mod embedded;
mod gate;
mod group;
pub(crate) mod hint;
mod keywords;
mod nested;
mod place;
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
pub use embedded::{At, ConditionLimits, DropFields, KeepFields, OptionalFields, PodOverride};
#[cfg(feature = "cli")]
pub(crate) use gate::with_open_gates;
pub use gate::{Gate, WithGate, WithoutGate};
pub use group::{AtLeastOneOf, AtMostOneOf, ExactlyOneOf};
#[cfg(feature = "cli")]
pub(crate) use hint::{FieldEdit, Here, Hint, Quota};
pub use keywords::Keywords;
pub use nested::{Items, Values};
#[cfg(feature = "cli")]
pub(crate) use place::{as_written_at, with_places};
pub use presence::{Immutability, Immutable, Nullable, Required};
pub use rule::{Reason, Rule};
pub use topology::{ListMapKeys, ListType, MapType};
pub use value::{
    EmbeddedResource, Enum, Format, IntOrString, Pattern, PreserveUnknownFields, Schemaless,
};
