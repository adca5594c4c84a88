//! Kustomize's patches, each checked alone.

use serde_json::{Value, json};

use super::{HEAD, findings, inputs, validate};
use crate::assert_has;
use crate::common::{Sandbox, widget, widgets};

fn with_ports(kustomization: &Value) -> Sandbox {
    let text = json!({"type": "string"});
    let port = json!({
        "type": "object",
        "required": ["name", "host"],
        "properties": {"name": text, "host": text},
        "x-kubernetes-validations": [{"rule": "self.name != self.host"}],
    });
    let crd = widgets(json!({
        "type": "object",
        "required": ["size"],
        "properties": {
            "size": {"type": "integer", "x-kubernetes-validations": [{"rule": "self != 7"}]},
            "ports": {"type": "array", "minItems": 1, "items": port},
        },
        "x-kubernetes-validations": [{"rule": "self.size > 0"}],
    }));
    Sandbox::new()
        .file("widget-crd.yaml", crd.to_string())
        .file("t/kustomization.yaml", kustomization.to_string())
}

fn found(sandbox: &Sandbox) -> Vec<String> {
    findings(&validate(sandbox, &["t", "-o=json"]))
}

#[test]
fn a_patch_need_not_be_whole_but_its_fields_are_checked() {
    assert_has(
        &validate(&inputs(), &["validate/patch"]).exits(0).stdout,
        &[
            "2 objects: no problems",
            "kustomize build DIR | crdgen validate -",
        ],
    );
    let sandbox = inputs().file(
        "validate/patch/patch.yaml",
        format!("{HEAD}spec: {{$patch: merge, mode: C, host: null}}"),
    );
    let alone = validate(&sandbox, &["validate/patch/patch.yaml", "-o=json"]).exits(1);
    assert_eq!(findings(&alone), ["enum .spec.mode"]);
    assert_eq!(alone.json()["objects"][0]["patch"], true);
}

#[test]
fn the_lists_and_scalars_of_a_patch_are_whole_in_a_file_or_inline() {
    for (spec, expected) in [
        (json!({"ports": [{"name": "a", "host": "b"}]}), None),
        (
            json!({"ports": [{"name": "a"}]}),
            Some("required .spec.ports[0].host"),
        ),
        (
            json!({"ports": [{"name": "a", "host": "a"}]}),
            Some("rule .spec.ports[0]"),
        ),
        (json!({"ports": []}), Some("min-items .spec.ports")),
        (
            json!({"ports": [{"name": "a", "host": "b", "$patch": "delete"}]}),
            Some("unknown-field .spec.ports[0].$patch"),
        ),
        (json!({"size": 7}), Some("rule .spec.size")),
    ] {
        let patch = widget(spec).to_string();
        for sandbox in [
            with_ports(&json!({"patches": [{"path": "p.yaml"}]})).file("t/p.yaml", &patch),
            with_ports(&json!({"patches": [{"patch": patch}]})),
            with_ports(&json!({"patchesStrategicMerge": [patch]})),
        ] {
            let mut found = found(&sandbox);
            found.retain(|finding| !finding.starts_with("rules-skipped"));
            assert_eq!(found, Vec::from_iter(expected), "{patch}");
        }
    }
}

#[test]
fn a_kustomization_with_a_schema_may_merge_a_lists_items() {
    let patch = widget(json!({"ports": [{"name": "a"}]})).to_string();
    let kustomization = json!({"openapi": {"path": "s.json"}, "patches": [{"patch": patch}]});
    let run = validate(&with_ports(&kustomization), &["t"]).exits(0);
    assert_has(&run.stdout, &["1 object: no problems"]);
}

#[test]
fn the_values_that_a_json_patch_sets_are_checked() {
    for (path, value, expected) in [
        ("/spec/size", json!(1), None),
        ("/spec/size", json!("one"), Some("type .spec.size")),
        ("/spec/szie", json!(1), Some("unknown-field .spec.szie")),
        ("/spec/ports/2/host", json!("a"), None),
        (
            "/spec/ports/-",
            json!({"name": "a"}),
            Some("required .spec.ports[0].host"),
        ),
        ("/metadata/labels/a.com~1b", json!("c"), None),
    ] {
        let patch = json!([{"op": "add", "path": path, "value": value}]).to_string();
        let target = json!({"kind": "Widget"});
        for sandbox in [
            with_ports(&json!({"patches": [{"target": target, "patch": patch}]})),
            with_ports(&json!({"patchesJson6902": [{"target": target, "path": "p.json"}]}))
                .file("t/p.json", &patch),
        ] {
            assert_eq!(found(&sandbox), Vec::from_iter(expected), "{patch}");
        }
    }
}

#[test]
fn a_patchs_kind_counts_only_if_it_has_no_target() {
    let patch = "{apiVersion: apps/v1, kind: any, metadata: {name: a}}";
    let aimed = json!({"patches": [{"patch": patch, "target": {"kind": "Deployment"}}]});
    assert_has(
        &validate(&with_ports(&aimed), &["t"]).exits(0).stdout,
        &["Skipped 1 any (apps/v1)"],
    );
    let alone = json!({"patches": [{"patch": patch}]});
    assert_eq!(found(&with_ports(&alone)), ["unknown-kind .kind"]);
}

#[test]
fn an_inline_patch_that_cannot_be_read_is_an_error_at_its_entry() {
    let sandbox = inputs().file("t/kustomization.yaml", "patches:\n- patch: 'a: ['\n");
    assert_has(
        &validate(&sandbox, &["t"]).exits(2).stderr,
        &["invalid YAML", "t/kustomization.yaml:2"],
    );
}
