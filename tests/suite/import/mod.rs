//! `crdgen import`, as far as it shows without a compiler. `tests/operators` builds the code.

mod kubernetes_types;
mod names;
mod old_crds;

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

/// The code for a file in `tests/data/inputs/import`.
fn code_of_input(name: &str, file: &str) -> String {
    let sandbox = Sandbox::new().with_inputs();
    sandbox
        .run(&[
            "import",
            &format!("import/{name}.yaml"),
            "--out=out",
            "--registry",
        ])
        .exits(0);
    sandbox.read(&format!("out/{file}.rs"))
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

#[test]
fn an_integer_is_as_wide_as_its_bounds_and_not_its_format() {
    let int32 = |bounds: Value| {
        let mut schema = json!({"type": "integer", "format": "int32"});
        schema
            .as_object_mut()
            .unwrap()
            .extend(bounds.as_object().cloned().unwrap());
        schema
    };
    let fields =
        json!({"open": int32(json!({})), "port": int32(json!({"minimum": 1, "maximum": 9000}))});
    assert_has(
        &code(fields, &[]),
        &["open: Option<i64>", "port: Option<i32>"],
    );
}

#[test]
fn an_exact_import_keeps_a_bound_that_1_36_refuses_and_says_so() {
    let asn = json!({"type": "integer", "format": "int32", "maximum": u32::MAX});
    for is_exact in [true, false] {
        let sandbox = with_spec(json!({"asn": asn}));
        let flags = &["--registry", "--exact"][..1 + usize::from(is_exact)];
        let warnings = import(&sandbox, flags).exits(0).stderr;
        assert_eq!(warnings.contains("the field takes no value"), is_exact);
        assert_eq!(sandbox.read("out/mod.rs").contains("V1_35)"), is_exact);
    }
}

#[test]
fn text_on_the_line_of_a_code_fence_stays_in_the_doc_comment() {
    let description =
        "The format is:\n\n``` <size> ::= <number>\n\n<number> ::= 1 | 2 ```\n\nNo more.";
    let fields = json!({"size": {"type": "string", "description": description}});
    assert_has(
        &code(fields, &[]),
        &["`<size>` ::= `<number>`", "::= 1 | 2", "/// No more."],
    );
}
