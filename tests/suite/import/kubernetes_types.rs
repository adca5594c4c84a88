//! Where k8s-openapi's types stand for a part of a CRD.

use serde_json::{Value, json};

use super::{WIDGET, code, code_of_input, import, object, secret, with_spec};
use crate::assert_has;
use crate::common::{Sandbox, widgets};

#[test]
fn a_kubernetes_type_is_used_only_where_nothing_is_lost() {
    let text = || json!({"type": "string"});
    let toleration = object(json!({
        "effect": text(), "key": text(), "operator": text(), "value": text(),
        "tolerationSeconds": {"type": "integer", "format": "int64"},
    }));
    let is_used = |edit: fn(&mut Value), flags: &[&str]| {
        let mut schema = toleration.clone();
        edit(&mut schema["properties"]);
        code(json!({"toleration": schema}), flags).contains("corev1::Toleration")
    };
    assert!(is_used(|_| {}, &["--exact"]));
    assert!(!is_used(
        |fields| fields["more"] = json!({"type": "string"}),
        &[]
    ));
    assert!(!is_used(
        |fields| fields["key"]["maxLength"] = json!(5),
        &[]
    ));
    let with_default = |fields: &mut Value| fields["key"]["default"] = json!("");
    assert!(is_used(with_default, &[]));
    assert!(!code(json!({"secretRef": secret()}), &[]).contains("corev1"));
}

#[test]
fn a_field_that_older_kubernetes_types_lack_is_guarded_at_compile_time() {
    let sandbox = Sandbox::new();
    let text = json!({"type": "string"});
    let handler = object(json!({
        "exec": object(json!({"command": {"type": "array", "items": text}})),
        "sleep": {"type": "object", "required": ["seconds"], "properties": {"seconds": {"type": "integer", "format": "int64"}}},
        "httpGet": {"type": "object", "required": ["port"], "properties": {"port": {"x-kubernetes-int-or-string": true}}},
    }));
    let lifecycle = json!({"stopSignal": text, "postStart": handler, "preStop": handler});
    let crd = widgets(object(json!({"lifecycle": object(lifecycle)})));
    let sandbox = sandbox.file("crd.json", crd.to_string());
    assert_has(
        &import(&sandbox, &[]).exits(0).stderr,
        &["Lifecycle: k8s-openapi's types have fields that the CRDs lack"],
    );
    assert_has(
        &sandbox.read("out/mod.rs"),
        &["before 1.33", "value.stop_signal"],
    );
}

#[test]
fn an_older_form_of_a_type_is_recognised_and_told_from_its_look_alike() {
    for input in ["older-env-var", "container-resources"] {
        assert_has(
            &code_of_input(input, "x_example_com/v1/app"),
            &[
                "Vec<corev1::EnvVar>",
                "Option<corev1::ResourceRequirements>",
            ],
        );
    }
}

#[test]
fn the_configuration_chooses_a_kubernetes_type_unless_that_would_lose_a_field() {
    let named = |name: &str| {
        let sandbox = with_spec(json!({"a": object(json!({"name": {"type": "string"}}))}));
        sandbox.file(
            ".crdgen.yaml",
            format!("typeNames:\n  Widget.spec.a: {name}\n"),
        )
    };
    let sandbox = named("corev1::SecretReference");
    import(&sandbox, &[]).exits(0);
    assert_has(
        &sandbox.read(WIDGET),
        &["a: Option<corev1::SecretReference>"],
    );
    for (name, why) in [
        ("corev1::Toleration", "`.name` is no field of the type"),
        (
            "corev1::SecretReferense",
            "did you mean `corev1::SecretReference`?",
        ),
    ] {
        assert_has(&import(&named(name), &[]).exits(2).stderr, &[why]);
    }
}

#[test]
fn our_own_crd_comes_back_with_its_pod_template_and_its_tagged_enum() {
    let example = Sandbox::of_example().run(&["emit"]).exits(0).stdout;
    let bundled = Sandbox::new().run(&["emit", "mc"]).exits(0).stdout;
    let sandbox = Sandbox::new().file("crd.json", format!("{example}---\n{bundled}"));
    import(&sandbox, &["--registry"]).exits(0);
    assert_has(
        &sandbox.read("out/kubedb_com/v1alpha2/memcached.rs"),
        &["Vec<corev1::Container>"],
    );
    let index = sandbox.read("out/.crdgen-index");
    let mut files = index
        .lines()
        .filter(|line| line.ends_with(".rs") && !line.starts_with('#'));
    assert!(files.any(|file| {
        sandbox
            .read(&format!("out/{file}"))
            .contains("#[serde(tag = ")
    }));
}
