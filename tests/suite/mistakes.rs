//! Everyday mistakes each get one warning, and their correct neighbours get none.

use std::collections::HashMap;

use crdgen::marker::{self, Addition};
use crdgen::{Options, Webhook};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use kube::CustomResource;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::common::types::{Widget, registry};
use crate::probe::assert_exact;
use crate::{assert_has, findings, only_finding, spec};

#[test]
fn a_go_marker_in_a_doc_comment_is_shown_in_rust() {
    let bound = spec!(
        /// How many.
        /// +kubebuilder:validation:Minimum=1
        stalls: i64
    );
    assert_has(
        &only_finding(&bound),
        &["go-marker", "(Spec.stalls)", "#[crd(minimum = 1)]"],
    );
    let items = spec!(
        /// ---
        /// +kubebuilder:validation:items:Enum=Hay;Oats
        feed: Vec<String>
    );
    assert_has(
        &only_finding(&items),
        &[r#"#[crd(items(enum("Hay", "Oats")))]"#],
    );
    let prose = spec!(
        /// As with `+kubebuilder:default` in Go.
        stalls: i64
    );
    assert_eq!(prose.findings(), []);
}

#[test]
fn a_conversion_service_needs_a_ca() {
    types! { struct Spec { a: bool } }
    let converted = |webhook| crdgen::registry![Widget<Spec> => Options::new().conversion(webhook)];
    let service = || Webhook::service("system", "webhook");
    assert_has(
        &only_finding(&converted(service())),
        &["missing-ca", ".cert_manager("],
    );
    assert_eq!(converted(service().cert_manager("tls")).findings(), []);
    assert_eq!(
        converted(Webhook::url("https://example.com/convert")).findings(),
        []
    );
}

#[test]
fn times_that_rust_cannot_read_are_refused() {
    types! { struct Spec { time: Option<Time>, chrono: Option<chrono::DateTime<chrono::Utc>> } }
    assert_exact::<Spec>(
        json!([
            {"time": "2030-01-01T00:00:00.123456789+05:30"}, {"time": "9999-12-30T22:00:00Z"},
            {"chrono": "9999-12-31T23:59:59Z"},
        ]),
        json!([
            {"time": "9999-12-31T23:59:59Z"}, {"time": "2030-01-01T00:00:00.0123456789Z"},
            {"time": "2030-01-01T00:00:00+99:00"}, {"chrono": "2030-01-01T00:00:00+99:00"},
        ]),
    );
    let released = spec(&registry::<Spec>().without(&[Addition::Timestamps]));
    assert!(!released.to_string().contains("pattern"));
}

mod counts {
    use super::*;
    pub(super) mod v1 {
        use super::*;
        #[derive(CustomResource, Serialize, Deserialize, JsonSchema, Clone, Debug)]
        #[kube(group = "example.com", version = "v1", kind = "Barn")]
        pub(crate) struct BarnSpec {
            stalls: i32,
            doors: Vec<u32>,
            #[schemars(range(min = 0, max = 9))]
            bounded: i32,
            wide: i64,
        }
    }
    pub(super) mod v2 {
        use super::*;
        #[derive(CustomResource, Serialize, Deserialize, JsonSchema, Clone, Debug)]
        #[kube(group = "example.com", version = "v2", kind = "Barn", storage = false)]
        pub(crate) struct BarnSpec {
            stalls: i32,
        }
    }
}

#[test]
fn under_like_kube_a_kind_gets_one_warning_for_all_integers_that_can_overflow() {
    let registry = crdgen::registry![counts::v1::Barn, counts::v2::Barn].like_kube();
    let registry = registry.allow("ignored-format").allow("lossy-versions");
    assert_has(
        &only_finding(&registry),
        &[
            "integer-overflow",
            "watcher: `.spec.doors[]`, `.spec.stalls`\n",
        ],
    );
}

#[test]
fn under_like_kube_without_leaves_a_default_out() {
    #[derive(CustomResource, Serialize, Deserialize, JsonSchema, Clone, Debug)]
    #[kube(group = "example.com", version = "v1", kind = "Barn")]
    struct BarnSpec {
        #[serde(default)]
        #[schemars(transform = marker::Without(&[Addition::Defaults]))]
        stalls: i64,
        #[serde(default)]
        doors: i64,
    }
    let fields = spec(&crdgen::registry![Barn].like_kube())["properties"].take();
    assert_eq!(
        json!([fields["stalls"]["default"], fields["doors"]["default"]]),
        json!([null, 0])
    );
}

#[test]
fn one_fault_gives_one_finding() {
    types! {
        struct Guest { note: Option<String> }
        struct Status { #[serde(skip_serializing_if = "HashMap::is_empty")] guests: HashMap<String, Guest> }
        enum Feed { Hay, Oats }
    }
    #[derive(CustomResource, Serialize, Deserialize, JsonSchema, Clone, Debug)]
    #[kube(
        group = "example.com",
        version = "v1",
        kind = "Barn",
        status = "Status"
    )]
    struct BarnSpec {
        #[serde(skip_serializing_if = "Option::is_none")]
        feed: Option<Feed>,
    }
    for registry in [crdgen::registry![Barn], crdgen::registry![Barn].like_kube()] {
        assert_eq!(findings(&registry), ["unreadable-output .status.guests"]);
    }
}

#[test]
fn a_keyword_that_crdgen_leaves_out_is_not_said_to_break_kubectl() {
    let extended = spec!(#[schemars(extend("x-colour" = "red"))] a: bool);
    assert_has(
        &only_finding(&extended),
        &[
            "ignored-keyword",
            "`x-colour` here, so crdgen leaves it out",
        ],
    );
}
