//! Which places have one type, and what that type is called.

use serde_json::json;

use super::{
    WIDGET, assert_check_finds, code_of_input, import, object, secret, with_spec, without_rustfmt,
};
use crate::assert_has;
use crate::common::{Sandbox, in_group, stream, widgets};

#[test]
fn no_field_gets_the_type_of_its_opposite() {
    assert_has(
        &code_of_input("names", "example_com/v1/widget"),
        &[
            "whitelist: Option<Vec<Whitelist>>",
            "scale_up: Option<ScaleUp>",
            "labels: Option<BTreeMap<String, String>>",
        ],
    );
}

#[test]
fn the_names_file_of_the_last_release_keeps_its_names() {
    let names = "# The types' names\nCredential example.com/v1 Widget.spec.token\n";
    let sandbox = with_spec(json!({"password": secret(), "token": secret()}));
    let sandbox = sandbox.file("out/.crdgen-names", names);
    import(&sandbox, &["--take-over"]).exits(0);
    assert_has(
        &sandbox.read(WIDGET),
        &["token: Option<Credential>", "password: Option<Password>"],
    );
}

#[test]
fn fields_named_alike_have_one_type_with_one_name_in_the_code_the_reference_and_openapi() {
    let mut described = secret();
    described["description"] = json!("The token.");
    let sandbox = with_spec(
        json!({"tokenSecretRef": described, "keySecretRefs": {"type": "array", "items": secret()}}),
    );
    import(&sandbox, &[]).exits(0);
    let code = sandbox.read(WIDGET);
    assert_has(&code, &["Option<Vec<SecretRef>>", "Option<SecretRef>"]);
    assert_eq!(code.matches("pub key:").count(), 1);
    let emit = |format| {
        sandbox
            .run(&["emit", "--crds=crd.json", "--format", format])
            .exits(0)
    };
    assert_eq!(
        emit("markdown").stdout.matches("](#v1-secretref)").count(),
        2
    );
    let schemas = &emit("openapi").json()["components"]["schemas"];
    let own = schemas
        .as_object()
        .unwrap()
        .keys()
        .filter(|name| !name.starts_with("io.k8s."));
    assert_eq!(
        Vec::from_iter(own),
        ["SecretRef", "Widget", "WidgetList", "WidgetSpec"]
    );
}

#[test]
fn a_type_keeps_its_name_when_a_new_field_would_take_it() {
    let old = json!({"server": object(json!({"tls": secret()}))});
    let sandbox = with_spec(old.clone());
    import(&sandbox, &[]).exits(0);
    let mut new = old;
    new["tls"] = object(json!({"on": {"type": "boolean"}}));
    let sandbox = sandbox.file("crd.json", widgets(object(new)).to_string());
    assert_check_finds(&sandbox, "widget.rs is out of date");
    import(&sandbox, &[]).exits(0);
    assert_has(
        &sandbox.read(WIDGET),
        &[
            "pub struct Server {\n    #[serde(skip_serializing_if = \"Option::is_none\")]\n    pub tls: Option<Tls>,",
            "pub tls: Option<WidgetTls>",
        ],
    );
    import(&sandbox, &["--check"]).exits(0);
}

#[test]
fn the_configuration_names_a_type_and_a_mistake_in_it_is_an_error() {
    let named = |entries: &str| {
        let sandbox = with_spec(json!({"a": secret(), "b": secret(), "text": {"type": "string"}}));
        sandbox.file(".crdgen.yaml", format!("typeNames:\n  {entries}\n"))
    };
    let sandbox = named("Widget.spec.b: Credential");
    import(&sandbox, &[]).exits(0);
    assert_has(
        &sandbox.read(WIDGET),
        &["pub a: Option<A>", "pub b: Option<Credential>"],
    );
    assert_has(
        &sandbox
            .run(&["emit", "--crds=crd.json", "--format=openapi"])
            .stdout,
        &["schemas/Credential"],
    );
    for (entries, why) in [
        ("Widget.spec.text: Text", "no struct or enum stands there"),
        ("Widget.spec.a: Widget", "the name of a kind"),
        (
            "Widget.spec.a: A {} fn",
            ".crdgen.yaml:2:18: typeNames.Widget.spec.a: `A {} fn` cannot name a type",
        ),
        ("Widget.spec.a: String", "needs the name `String`"),
        ("spec: A", "not a kind and a path"),
    ] {
        assert_has(&import(&named(entries), &[]).exits(2).stderr, &[why]);
    }
}

#[test]
fn a_group_shares_types_with_its_subdomains_unless_they_have_very_many_crds() {
    for (count, definitions) in [(100, 1), (101, 101)] {
        let crd = widgets(object(json!({"secretRef": secret()})));
        let below = (1..count).map(|index| in_group(crd.clone(), &format!("g{index}.example.com")));
        let crds = Vec::from_iter(below.chain([crd.clone()]));
        let sandbox = without_rustfmt(Sandbox::new().file("crd.json", stream(&crds)));
        import(&sandbox, &[]).exits(0);
        let index = sandbox.read("out/.crdgen-index");
        let files = index.lines().filter(|line| !line.starts_with('#'));
        let code = String::from_iter(files.map(|file| sandbox.read(&format!("out/{file}"))));
        assert_eq!(code.matches("pub struct SecretRef ").count(), definitions);
    }
}
