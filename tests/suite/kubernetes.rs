//! Choosing the Kubernetes version. `recorded.rs` has each server's verdicts.

use crdgen::{Target, Targets, marker};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::common::types::{only_crd, registry};
use crate::common::{Sandbox, body, cases, immutable, root_schema, widget, widgets};
use crate::{assert_has, findings};

/// A CRD that installs from 1.32 on.
fn reserved_word() -> Sandbox {
    let crd = widgets(json!({
        "type": "object",
        "properties": {"namespace": {"type": "string"}},
        "x-kubernetes-validations": [{"rule": "self.namespace != ''"}],
    }));
    Sandbox::new().file("crd.json", crd.to_string())
}

#[test]
fn an_older_server_refuses_it_and_the_message_says_what_to_write() {
    let sandbox = reserved_word();
    let lint = |version| sandbox.run(&["lint", "crd.json", "--kubernetes", version]);
    lint("1.32").exits(0);
    assert_has(&lint("1.31").exits(1).stdout, &["1.32", "__namespace__"]);
    let range = lint("1.30..1.34").exits(1).stdout;
    assert_has(&range, &["(on Kubernetes 1.30 to 1.31)", "1 error"]);
    assert_has(&lint("1.28").exits(2).stderr, &["from 1.29 to 1.38"]);
}

#[test]
fn lint_tells_the_oldest_server() {
    let sandbox = reserved_word();
    let text = sandbox.run(&["lint", "crd.json", "--oldest"]).stdout;
    assert_has(&text, &["Kubernetes 1.32 to 1.38 accepts it"]);
    let report = sandbox.run(&["lint", "crd.json", "--oldest", "-o=json"]);
    assert_eq!(report.json()["kubernetes"][0]["oldest"], "1.32");
}

#[test]
fn the_flag_wins_over_the_configuration() {
    let sandbox = reserved_word()
        .file(".crdgen.yaml", "kubernetes: 1.30\n")
        .file("new.yaml", "kubernetes: 1.33..\n");
    let lint = |flags: &[&str]| sandbox.run(&[&["lint", "crd.json"], flags].concat());
    lint(&[]).exits(1);
    lint(&["--kubernetes=1.34"]).exits(0);
    lint(&["--config=new.yaml"]).exits(0);
    assert_has(&lint(&["--config=no.yaml"]).exits(2).stderr, &["no.yaml"]);
}

#[test]
fn a_mistake_in_the_configuration_is_an_error_with_its_line() {
    for (text, parts) in [
        ("# ours\nkubernetes: 1.3\n", [".crdgen.yaml:2:", "`1.3`"]),
        ("\n\nkubernets: 1.30\n", [".crdgen.yaml:3:", "`kubernetes`"]),
    ] {
        let sandbox = reserved_word().file(".crdgen.yaml", text);
        assert_has(&sandbox.run(&["lint", "crd.json"]).exits(2).stderr, &parts);
    }
}

#[test]
fn diff_says_that_an_older_server_refuses_the_new_crd() {
    let old = widgets(json!({"type": "string"}));
    let sandbox = reserved_word().file("old.json", old.to_string());
    let is_refused = |version| {
        let run = sandbox.run(&["diff", "old.json", "crd.json", "--kubernetes", version]);
        run.stdout.contains("[crd-refused]")
    };
    assert_eq!(["1.31", "1.32"].map(is_refused), [true, false]);
}

#[test]
fn a_status_is_checked_only_on_a_write_to_the_subresource() {
    let mut crd = widgets(json!({"type": "integer"}));
    let version = &mut crd["spec"]["versions"][0];
    version["subresources"] = json!({"status": {}});
    version["schema"]["openAPIV3Schema"]["properties"]["status"] = json!({"type": "integer"});
    let mut new = widget(json!(1));
    new["status"] = json!("many");
    let sandbox = Sandbox::new()
        .file("crd", crd.to_string())
        .file("old", widget(json!(1)).to_string())
        .file("new", new.to_string());
    let validate =
        |flags: &[&str]| sandbox.run(&[&["validate", "new", "--crds=crd"], flags].concat());
    assert_has(&validate(&[]).exits(0).stdout, &["status-not-checked"]);
    let write = validate(&["--subresource=status", "--old=old"]).exits(1);
    assert_has(&write.stdout, &["error[type]", ".status"]);
    let alone = validate(&["--subresource=status"]).exits(2);
    assert_has(&alone.stderr, &["--old"]);
}

#[test]
fn a_registry_must_install_on_every_version_of_its_range() {
    #[derive(Serialize, Deserialize, JsonSchema)]
    struct Spec {
        #[schemars(transform = marker::Rule::new("self.sort() == self"), length(max = 9))]
        sizes: Vec<i32>,
    }
    let from = |oldest| findings(&registry::<Spec>().kubernetes(oldest..));
    assert_eq!(from(Target::V1_34), ["cel-unknown-name .spec.sizes"]);
    assert_eq!(from(Target::V1_35), [""; 0]);
}

#[test]
fn the_default_is_every_version_from_1_34() {
    let wide = json!({"type": "integer", "format": "int32", "maximum": u32::MAX});
    let sandbox = Sandbox::new()
        .file("crd", widgets(wide).to_string())
        .file("object", widget(json!(1)).to_string());
    let lint = sandbox.run(&["lint", "crd"]).stdout;
    assert_has(
        &lint,
        &["bound-outside-format", "(on Kubernetes 1.36 to 1.38)"],
    );
    let validate =
        |flags: &[&str]| sandbox.run(&[&["validate", "object", "--crds=crd"], flags].concat());
    assert_has(
        &validate(&[]).exits(1).stdout,
        &["takes no value", "1.36 to 1.38"],
    );
    validate(&["--kubernetes=1.34..1.35"]).exits(0);
}

#[test]
fn a_bound_on_which_1_36_refuses_every_value_is_written_so_that_it_works() {
    #[derive(Serialize, Deserialize, JsonSchema)]
    struct Spec {
        #[schemars(extend("minimum" = 0.5))]
        fraction: i64,
        #[schemars(transform = marker::Format("int32"))]
        as_in_go: u32,
        #[schemars(range(min = i64::MIN, max = i64::MAX))]
        whole_range: i64,
        ratio: f32,
    }
    let fields =
        |registry| root_schema(&only_crd(&registry))["properties"]["spec"]["properties"].clone();
    let expected = json!({
        "fraction": {"type": "integer", "format": "int64", "minimum": 1},
        "as_in_go": {"type": "integer", "format": "int64", "minimum": 0, "maximum": u32::MAX},
        "whole_range": {"type": "integer", "format": "int64"},
        "ratio": {"type": "number", "format": "float"},
    });
    assert_eq!(body(&fields(registry::<Spec>())), expected);
    let before_1_36 = fields(registry::<Spec>().kubernetes(..=Target::V1_35));
    assert_eq!(before_1_36["as_in_go"]["format"], "int32");
}

#[test]
fn a_bound_that_must_stand_as_it_is_stops_a_registry_that_supports_1_36() {
    #[derive(Serialize, Deserialize, JsonSchema)]
    struct Spec {
        #[schemars(transform = marker::Keywords(r#"{"minimum": 0.5}"#))]
        size: i64,
    }
    let error = registry::<Spec>().build();
    assert_has(&error.unwrap_err().to_string(), &["bound-outside-format"]);
}

#[test]
fn a_sample_is_accepted_by_every_version_of_the_range() {
    let name = json!({"type": "string", "format": "k8s-short-name", "enum": ["No_Name", "good"]});
    let crd =
        widgets(json!({"type": "object", "required": ["name"], "properties": {"name": name}}));
    let sandbox = Sandbox::new().file("crd", crd.to_string());
    let name = |range| {
        let run = sandbox.run(&["emit", "--crds=crd", "--format=sample", "-o=json", range]);
        run.json()["spec"]["name"].take()
    };
    assert_eq!(name("--kubernetes=1.34"), "No_Name");
    assert_eq!(name("--kubernetes=1.34.."), "good");
}

#[test]
fn generate_warns_of_each_field_that_it_leaves_out() {
    let mut crd = widgets(json!({"type": "string", "x-kubernetes-future": true}));
    crd["spec"]["futureField"] = json!(1);
    let sandbox = Sandbox::new().file("crd", crd.to_string());
    let run = sandbox.run(&["generate", "--crds=crd", "--format=crd", "--out=out"]);
    let parts = ["leaves it out", "futureField", "x-kubernetes-future"];
    assert_has(&run.exits(0).stderr, &parts);
}

#[test]
fn a_list_that_is_newer_than_1_34_has_its_list_type() {
    let crd = only_crd(&registry::<k8s_openapi::api::core::v1::PodSpec>());
    let mut untyped = Vec::new();
    let mut pending = vec![("spec", &root_schema(&crd)["properties"]["spec"])];
    while let Some((name, schema)) = pending.pop() {
        if schema["type"] == "array" && schema["x-kubernetes-list-type"].is_null() {
            untyped.push(name);
        }
        let fields = schema["properties"].as_object().into_iter().flatten();
        pending.extend(fields.map(|(name, field)| (name.as_str(), field)));
        pending.extend(schema.get("items").map(|items| (name, items)));
    }
    assert_eq!(untyped, [""; 0]);
}

#[test]
fn immutable_refuses_a_change_and_nothing_else_on_every_version() {
    for case in immutable::cases() {
        for target in Targets::all().iter() {
            let refusals = cases::refusals(&case, target);
            let messages: Vec<_> = refusals.iter().map(crdgen::Finding::message).collect();
            let expected = match case["accepted"] {
                Value::Bool(true) => vec![],
                _ => vec!["field is immutable"],
            };
            assert_eq!(messages, expected, "{} on {target}", case["id"]);
        }
    }
}

#[test]
fn immutable_says_why_when_no_rule_can_work() {
    #[derive(Serialize, Deserialize, JsonSchema)]
    struct Spec {
        #[schemars(transform = marker::Immutable, extend("format" = "byte"))]
        key: String,
    }
    let found = registry::<Spec>().findings();
    assert_has(
        &found[0].to_string(),
        &["cel-unequal-to-itself", "`format: byte`"],
    );
}
