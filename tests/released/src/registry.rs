use std::error::Error;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::PathBuf;
use std::process::ExitCode;

use crdgen::{BuildError, Finding, Format, Options, Registry, Severity, Webhook, marker};
use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;
use kube::{CustomResource, CustomResourceExt};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::assert_traits;

#[derive(CustomResource, Serialize, Deserialize, Clone, Debug, JsonSchema)]
#[kube(group = "example.com", version = "v1", kind = "Cache")]
struct CacheSpec {
    size: i32,
}

/// No bound but these two is asked of a kind.
fn registry_of<K: CustomResourceExt + JsonSchema>(options: Option<Options>) -> Registry {
    match options {
        Some(options) => Registry::new().register_with::<K>(options),
        None => Registry::default().register::<K>(),
    }
}

#[test]
fn every_setting_and_option_gives_a_typed_crd() {
    let webhook = Webhook::service("ops", String::from("hook"))
        .path("/c")
        .port(8443_u16)
        .cert_manager("tls");
    let options = Options::new()
        .storage()
        .root(marker::Rule::new("self.spec.size > 0"))
        .name(marker::MaxLength(9))
        .scale(".spec.size", ".status.size", None)
        .label("a", "b")
        .annotation("c", String::from("d"))
        .conversion(webhook);
    let formats = [
        Format::Crd,
        Format::OpenApi,
        Format::JsonSchema,
        Format::Markdown,
        Format::Sample,
        Format::Helm,
        Format::Kustomize,
        Format::Rbac,
    ];
    assert!(formats.iter().all(|format| Format::ALL.contains(format)));
    let registry = registry_of::<Cache>(Some(options))
        .out_dir(PathBuf::from("out"))
        .templates("templates")
        .formats(&formats)
        .chart("crds", String::from("1.0.0"))
        .allow("scale-path")
        .label("e", "f")
        .annotation("g", "h")
        .descriptions(marker::Descriptions::All)
        .nullable_options(true)
        .list_key_defaults(true);
    let findings: Vec<Finding> = registry.findings();
    assert_eq!(findings, []);
    let crds: Vec<CustomResourceDefinition> = registry.crds().unwrap();
    assert_eq!(json!(crds[0].metadata.labels), json!({"a": "b", "e": "f"}));
}

#[test]
fn a_finding_tells_its_parts_and_its_json() {
    let error: BuildError = registry_of::<Cache>(None)
        .allow("loose-schem")
        .crds()
        .unwrap_err();
    let [finding]: &[Finding] = error.findings() else {
        panic!("{error}")
    };
    let parts: (&str, Severity, String, &str, Option<&str>) = (
        finding.rule(),
        finding.severity(),
        finding.path(),
        finding.message(),
        finding.help(),
    );
    let (message, help) = (
        "there is no rule `loose-schem`",
        "did you mean `loose-schema`?",
    );
    assert_eq!(
        parts,
        (
            "unknown-rule",
            Severity::Error,
            ".".to_owned(),
            message,
            Some(help)
        )
    );
    assert_eq!(
        json!(finding),
        json!({"rule": "unknown-rule", "severity": "error", "resource": null, "version": null, "path": ".",
            "rust": null, "message": message, "help": help})
    );
    assert!(Severity::Error < Severity::Warning);

    let _: fn(Registry) -> ExitCode = crdgen::run;
    assert_traits!(Registry, Options: Debug + Default + Send + Sync + Unpin);
    assert_traits!(Webhook: Clone + Debug + PartialEq + Send + Sync);
    assert_traits!(Format, Severity: Copy + Debug + Ord + Hash + Send + Sync);
    assert_traits!(Finding, Severity: Clone + Debug + Eq + Display + Serialize + Send + Sync + UnwindSafe + RefUnwindSafe);
    assert_traits!(BuildError: Clone + Error + Send + Sync + UnwindSafe + 'static);
}
