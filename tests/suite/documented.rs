//! The names that the manual shows. If this file needs an edit, so does somebody's operator, and
//! the changelog must give the upgrade step.

use std::process::ExitCode;

use crdgen::marker::{self, Addition, Descriptions};
use crdgen::{
    AdmissionWebhook, BuildError, Change, Crds, Finding, Format, Impact, Options, Registry, Role,
    Severity, Target, Verdict, Webhook,
};
use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

#[derive(kube::CustomResource, Serialize, Deserialize, Clone, Debug, JsonSchema)]
#[kube(group = "example.com", version = "v1", kind = "Cache")]
struct CacheSpec {
    #[schemars(transform = marker::Minimum(1))]
    size: i64,
}

#[test]
fn the_documented_settings_build_crds_that_lint_validate_and_diff() {
    let _: fn(Registry) -> ExitCode = crdgen::run;
    let _: fn(Registry, Role) -> Registry = Registry::role;
    let _: fn(Registry, AdmissionWebhook) -> Registry = Registry::webhook;
    let webhook = Webhook::service("ops", "hook")
        .path("/c")
        .port(8443)
        .cert_manager("tls");
    let options = Options::new()
        .storage()
        .root(marker::Rule::new("self.spec.size < 9"))
        .name(marker::MaxLength(9))
        .label("a", "b")
        .annotation("c", "d")
        .list_kind("Caches")
        .conversion(webhook);
    let registry = crdgen::registry![Cache => options]
        .like_kube()
        .without(Addition::ALL)
        .nullable_options(true)
        .list_key_defaults(true)
        .descriptions(Descriptions::All)
        .kubernetes(Target::V1_30..)
        .allow("scale-path")
        .label("e", "f")
        .annotation("g", "h")
        .channel("experimental", &[])
        .default_channel("standard")
        .out_dir("out")
        .templates("templates")
        .formats(Format::ALL)
        .path(Format::Crd, "deploy/crds.yaml")
        .chart("crds", "1.0.0")
        .chart_condition(".Values.installCRDs")
        .release_namespace("ops");
    assert_eq!(registry.findings(), []);
    let typed: Vec<CustomResourceDefinition> = registry.crds_as().unwrap();
    assert_eq!(json!(typed[0].metadata.labels), json!({"a": "b", "e": "f"}));

    let built: Result<Crds, BuildError> = registry.build();
    let crds = built.unwrap().with_target(Target::V1_34);
    let verdict: Verdict = crds.validate(&Cache::new("a", CacheSpec { size: 0 }));
    let finding: &Finding = &verdict.findings()[0];
    assert_eq!(
        (
            finding.rule(),
            finding.severity(),
            finding.path().as_str(),
            finding.rust()
        ),
        (
            "minimum",
            Severity::Error,
            ".spec.size",
            Some("CacheSpec.size")
        )
    );
    let plain = Registry::new().register_crd(<Cache as kube::CustomResourceExt>::crd());
    let changes: Vec<Change> = plain.build().unwrap().diff(&crds);
    assert_eq!(changes[0].impact(), Impact::Breaking);
    assert_eq!(crds.lint(), []);
}
