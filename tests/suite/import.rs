//! `crdgen import`, as far as it shows without a compiler. `tests/operators` builds the code.

use serde_json::{Value, json};

use crate::assert_has;
use crate::common::{Sandbox, widgets};

const WIDGET: &str = "out/example_com/v1/widget.rs";

fn object(fields: Value) -> Value {
    json!({"type": "object", "properties": fields})
}

fn secret() -> Value {
    object(json!({"name": {"type": "string"}, "key": {"type": "string"}}))
}

fn with_spec(fields: Value) -> Sandbox {
    Sandbox::new().file("crd.json", widgets(object(fields)).to_string())
}

fn import(sandbox: &Sandbox, flags: &[&str]) -> crate::common::sandbox::Run {
    sandbox.run(&[&["import", "crd.json", "--out=out"], flags].concat())
}

fn code(fields: Value, flags: &[&str]) -> String {
    let sandbox = with_spec(fields);
    import(&sandbox, flags).exits(0);
    sandbox.read(WIDGET)
}

fn without_rustfmt(sandbox: Sandbox) -> Sandbox {
    let folder = sandbox.path().display().to_string();
    sandbox.env("PATH", &folder)
}

/// A minimal installation of Rust has no rustfmt, and the tests must pass there too.
fn has_rustfmt() -> bool {
    let version = std::process::Command::new("rustfmt")
        .arg("--version")
        .output();
    let is_installed = version.is_ok_and(|version| version.status.success());
    if !is_installed {
        eprintln!("skipped: rustfmt is not installed");
    }
    is_installed
}

fn assert_check_finds(sandbox: &Sandbox, difference: &str) {
    let run = import(sandbox, &["--check"]);
    if has_rustfmt() {
        assert_has(&run.exits(1).stdout, &[difference]);
    } else {
        run.exits(2);
    }
}

#[test]
fn the_code_follows_the_projects_rustfmt_toml_and_edition() {
    if !has_rustfmt() {
        return;
    }
    let shared = json!({"type": "string", "enum": ["a"]});
    let sandbox = with_spec(json!({"mode": shared}))
        .file("Cargo.toml", "[package]\nedition = \"2021\"\n")
        .file("rustfmt.toml", "hard_tabs = true\n");
    import(&sandbox, &["--registry"]).exits(0);
    assert_has(&sandbox.read(WIDGET), &["\n\tpub mode: "]);
    let mut rustfmt = std::process::Command::new("rustfmt");
    let rustfmt = rustfmt.args(["--check", "--edition=2021", "out/mod.rs"]);
    assert!(
        rustfmt
            .current_dir(sandbox.path())
            .status()
            .unwrap()
            .success()
    );
    import(&sandbox, &["--registry", "--check"]).exits(0);

    let sandbox = sandbox.file("rustfmt.toml", "hard_tabs = 7\n");
    assert_has(
        &import(&sandbox, &[]).exits(2).stderr,
        &["rustfmt cannot format", "hard_tabs"],
    );
    assert_has(&sandbox.read("out/mod.rs"), &["pub fn registry()"]);
}

#[test]
fn without_rustfmt_the_code_is_indented_and_a_check_does_not_guess() {
    let sandbox = without_rustfmt(with_spec(json!({"a": {"type": "string"}})));
    assert_has(
        &import(&sandbox, &[]).exits(0).stderr,
        &["note: rustfmt is not installed"],
    );
    let code = sandbox.read(WIDGET);
    assert_has(&code, &["\n    pub a: Option<String>,\n"]);
    import(&sandbox, &["--check"]).exits(0);
    let sandbox = sandbox.file(WIDGET, code.replace("    ", "\t"));
    assert_has(
        &import(&sandbox, &["--check"]).exits(2).stderr,
        &["cannot tell whether the folder is out of date"],
    );
}

#[test]
fn the_installed_binary_lists_import_beside_the_other_commands() {
    let sandbox = Sandbox::new();
    assert_has(
        &sandbox.run(&["--help"]).exits(0).stdout,
        &["Turns annotated Rust types", "\n  import ", "\n  lint "],
    );
    assert_has(
        &sandbox.run(&["completions", "fish"]).exits(0).stdout,
        &["-a \"import\"", "-l exact", "-a \"lint\""],
    );
}

#[test]
fn awkward_names_and_text_give_this_code() {
    let sandbox = without_rustfmt(Sandbox::new().with_inputs());
    let run = sandbox.run(&[
        "import",
        "import/awkward.yaml",
        "--out=out",
        "--exact",
        "--registry",
    ]);
    assert_has(
        &run.exits(0).stderr,
        &["OptionSpec.mixed: no Rust type has this structure"],
    );
    let files = [
        "mod",
        "awkward_example_com/v1/option",
        "awkward_example_com/v1/common_2",
    ];
    insta::assert_snapshot!(
        files
            .map(|file| sandbox.read(&format!("out/{file}.rs")))
            .join("\n")
    );
}

#[test]
fn equal_shapes_are_one_type_with_one_name_in_the_code_the_reference_and_openapi() {
    let mut described = secret();
    described["description"] = json!("The token.");
    described["properties"]["key"]["description"] = json!("Its key.");
    let sandbox = with_spec(
        json!({"tokenSecretRef": described, "keySecretRefs": {"type": "array", "items": secret()}}),
    );
    import(&sandbox, &[]).exits(0);
    let code = sandbox.read(WIDGET);
    assert_has(&code, &["Option<Vec<SecretRef>>", "Option<SecretRef>"]);
    assert_eq!(code.matches("pub struct").count(), 2);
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
    assert_has(&sandbox.read(WIDGET), &["pub a: Option<Credential>"]);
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
            "Widget.spec.a: A\n  Widget.spec.b: B",
            "another place with the same type `A`",
        ),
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
    assert!(is_used(with_default, &[]) && !is_used(with_default, &["--exact"]));
    assert!(!code(json!({"secretRef": secret()}), &[]).contains("corev1"));
}

#[test]
fn a_field_that_older_kubernetes_types_lack_is_guarded_at_compile_time() {
    let sandbox = Sandbox::new();
    let text = json!({"type": "string"});
    let lifecycle = json!({"stopSignal": text, "preStop": object(json!({
        "exec": object(json!({"command": {"type": "array", "items": text}})),
        "sleep": {"type": "object", "required": ["seconds"], "properties": {"seconds": {"type": "integer", "format": "int64"}}},
    }))});
    let crd = widgets(object(json!({"lifecycle": object(lifecycle)})));
    let sandbox = sandbox.file("crd.json", crd.to_string());
    assert_has(
        &import(&sandbox, &[]).exits(0).stderr,
        &["Lifecycle: k8s-openapi's types lose no field"],
    );
    assert_has(
        &sandbox.read("out/mod.rs"),
        &["before 1.33", "value.stop_signal"],
    );
}

#[test]
fn the_client_form_needs_no_crdgen() {
    let code = code(
        json!({"mode": {"type": "string", "enum": ["a"], "maxLength": 1}}),
        &["--client"],
    );
    assert_has(&code, &["#[serde(untagged)]\n    Unrecognized(String)"]);
    assert!(
        !code.contains("crdgen") && !code.contains("schemars"),
        "{code}"
    );
}

#[test]
fn an_edited_or_foreign_file_is_never_overwritten() {
    let sandbox = with_spec(json!({"a": {"type": "string"}})).file("out/mod.rs", "// mine");
    assert_has(
        &import(&sandbox, &[]).exits(2).stderr,
        &["mod.rs is in the way"],
    );
    import(&sandbox, &["--take-over"]).exits(0);
    let edited = sandbox.read(WIDGET) + "// mine\n";
    let sandbox = sandbox.file(WIDGET, &edited);
    assert_check_finds(&sandbox, "is not as `import` wrote it");
    import(&sandbox, &[]).exits(2);
    assert_eq!(sandbox.read(WIDGET), edited);
}

#[test]
fn import_and_generate_keep_out_of_each_others_folders() {
    let sandbox = with_spec(json!({}));
    import(&sandbox, &[]).exits(0);
    assert_has(
        &sandbox.run(&["generate", "--out=out"]).exits(2).stderr,
        &["written by `import`"],
    );
    sandbox.run(&["generate"]).exits(0);
    let run = sandbox.run(&["import", "crd.json", "--out=generated"]);
    assert_has(&run.exits(2).stderr, &["generated from the bundled APIs"]);
}

#[test]
fn a_crd_that_the_server_refuses_gets_its_findings_and_no_code() {
    let sandbox = with_spec(json!({"a": {"type": "string", "default": 1}}));
    assert_has(
        &import(&sandbox, &[]).exits(1).stderr,
        &["invalid-default", "Nothing was written"],
    );
    assert!(!sandbox.path().join("out").exists());
}

#[test]
fn an_operators_generator_points_to_the_installed_binary() {
    let example = Sandbox::of_example();
    assert!(!example.run(&["--help"]).stdout.contains("import"));
    assert_has(
        &import(&example, &[]).exits(2).stderr,
        &["run the installed `crdgen`"],
    );
}
