//! The limits that kubebuilder's markers put on `metav1.Condition`.

use schemars::transform::Transform;
use serde_json::Value;

use crate::marker::{Enum, MaxLength, MinLength, Minimum, Pattern};

/// A name, perhaps after a DNS subdomain and a slash.
const TYPE: &str = r"^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$";
const REASON: &str = "^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$";

/// Each field of a condition, and what its markers write.
pub(super) fn limits() -> [(&'static str, Value); 5] {
    let written = |markers: &mut [&mut dyn Transform]| {
        let mut schema = schemars::Schema::default();
        markers
            .iter_mut()
            .for_each(|marker| marker.transform(&mut schema));
        schema.to_value()
    };
    [
        (
            "type",
            written(&mut [&mut MaxLength(316), &mut Pattern(TYPE)]),
        ),
        (
            "status",
            written(&mut [&mut Enum(&["True", "False", "Unknown"])]),
        ),
        (
            "reason",
            written(&mut [
                &mut MinLength(1),
                &mut MaxLength(1024),
                &mut Pattern(REASON),
            ]),
        ),
        ("message", written(&mut [&mut MaxLength(32768)])),
        ("observedGeneration", written(&mut [&mut Minimum(0)])),
    ]
}
