//! OpenAPI, JSON Schema, the reference and samples. The committed `generated/` is their snapshot.

use serde_json::{Value, json};

use crate::common::{Sandbox, bundled, recorded, shapes, stream, widget, widgets};
use crate::{assert_every_format_renders, assert_has};

fn emit(crd: &Value, args: &[&str]) -> String {
    Sandbox::new()
        .pipe(&[&["emit", "--crds=-"], args].concat(), crd.to_string())
        .exits(0)
        .stdout
}

/// Whether an independent validator accepts an object, by our JSON Schema for `crd`.
fn json_schema(crd: &Value) -> impl Fn(&Value) -> bool + use<> {
    let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
    compiler
        .add_resource(
            "crd.json",
            serde_json::from_str(&emit(crd, &["--format=jsonschema"])).unwrap(),
        )
        .unwrap();
    let index = compiler.compile("crd.json", &mut schemas).unwrap();
    move |object| schemas.validate(object, index).is_ok()
}

#[test]
fn json_schema_accepts_the_samples_and_refuses_a_misspelt_field() {
    for kind in bundled::all() {
        let accepts = json_schema(&kind.crd);
        let mut sample = Sandbox::new()
            .run(&["emit", kind.kind(), "--format=sample", "-o=json"])
            .json();
        assert!(accepts(&sample), "{}", kind.kind());
        let closed = match kind.kind() {
            // Its spec is free-form.
            "LibertyApp" => &mut sample,
            _ => &mut sample["spec"],
        };
        closed["mispelt"] = json!(1);
        assert!(!accepts(&sample), "{}", kind.kind());
    }
}

#[test]
fn json_schema_translates_nullable_and_int_or_string() {
    let level = json!({"type": "string", "nullable": true, "anyOf": [{"enum": ["a"]}]});
    let accepts = json_schema(&widgets(
        json!({"type": "object", "properties": {"level": level, "port": {"x-kubernetes-int-or-string": true}}}),
    ));
    let specs = [
        json!({"level": null, "port": 1}),
        json!({"level": "a", "port": "http"}),
        json!({"level": "b"}),
        json!({"port": true}),
    ];
    assert_eq!(
        specs.map(|spec| accepts(&widget(spec))),
        [true, true, false, false]
    );
}

#[test]
fn json_schema_counts_a_defaulted_field_as_present_in_a_branch() {
    let properties = json!({"a": {"type": "string", "default": "x"}, "b": {"type": "string"}});
    let accepts = json_schema(&widgets(
        json!({"type": "object", "properties": properties, "oneOf": [{"required": ["a"]}, {"required": ["b"]}]}),
    ));
    assert_eq!(
        [json!({}), json!({"b": "y"})].map(|spec| accepts(&widget(spec))),
        [true, false]
    );
}

#[test]
fn operation_ids_stay_unique_beside_a_kind_that_is_named_like_a_status() {
    let (mut widgets, mut statuses) = (
        widgets(json!({"type": "string"})),
        widgets(json!({"type": "string"})),
    );
    widgets["spec"]["versions"][0]["subresources"] = json!({"status": {}});
    statuses["metadata"]["name"] = json!("statuses.example.com");
    statuses["spec"]["names"] = json!({"kind": "WidgetStatus", "plural": "statuses"});
    let document = emit(
        &json!({"apiVersion": "v1", "kind": "List", "items": [widgets, statuses]}),
        &["--format=openapi"],
    );
    let ids: Vec<_> = document
        .lines()
        .filter(|line| line.contains("operationId"))
        .collect();
    assert_eq!(
        ids.iter().collect::<std::collections::HashSet<_>>().len(),
        ids.len()
    );
}

#[test]
fn a_kind_that_serves_nothing_says_why_it_has_no_sample() {
    let mut crd = widgets(json!({"type": "string"}));
    crd["spec"]["versions"][0]["served"] = json!(false);
    assert_has(
        &Sandbox::new()
            .pipe(&["emit", "--crds=-", "--format=sample"], crd.to_string())
            .exits(2)
            .stderr,
        &["none is served"],
    );
}

#[test]
fn openapi_names_its_types_and_resolves_every_reference() {
    fn check(value: &Value, document: &Value) {
        if let Some(pointer) = value["$ref"].as_str() {
            assert!(document.pointer(&pointer[1..]).is_some(), "{pointer}");
        }
        let children = value
            .as_object()
            .into_iter()
            .flat_map(|members| members.values())
            .chain(value.as_array().into_iter().flatten());
        children.for_each(|child| check(child, document));
    }
    let document = Sandbox::new()
        .run(&["emit", "mc", "--format=openapi"])
        .exits(0)
        .json();
    check(&document, &document);
    let schemas = &document["components"]["schemas"];
    assert!(
        [
            "MemcachedSpec",
            "MemcachedList",
            "io.k8s.api.core.v1.Container"
        ]
        .iter()
        .all(|name| schemas[name].is_object())
    );
    assert_eq!(
        schemas["Memcached"]["x-kubernetes-group-version-kind"][0]["kind"],
        "Memcached"
    );
}

#[test]
fn users_text_stays_text() {
    let text = "a | b <script>x</script> `tick\n\n---\n# Heading\n```\n{{ helm }} --> \u{2028}z: 1";
    let field = json!({"type": "string", "description": text, "enum": ["a|b", "on"], "x-kubernetes-validations": [{"rule": "self != '`' || true", "message": "a | b"}]});
    let crd = widgets(
        json!({"type": "object", "description": text, "required": ["a|b"], "properties": {"a|b": field}}),
    );
    let page = emit(&crd, &["--format=markdown"]);
    insta::assert_snapshot!(page);
    assert!(!page.contains("<script>") && !page.contains("\n---") && !page.contains("\n# Heading"));
    let sandbox = Sandbox::new().file("crd", crd.to_string());
    sandbox
        .pipe(
            &["validate", "-", "--crds=crd"],
            emit(&crd, &["--format=sample"]),
        )
        .exits(0);
}

#[test]
fn every_format_renders_and_every_sample_is_valid_for_many_crds() {
    let shapes = shapes::all()
        .into_iter()
        .enumerate()
        .map(|(index, shape)| crate::common::in_group(shape.crd, &format!("g{index}.example.com")));
    let crds: Vec<_> = recorded("compat")
        .into_iter()
        .map(|mut case| case["old"].take())
        .chain(shapes)
        .collect();
    let sandbox = Sandbox::new().file("crds", stream(&crds));
    assert_every_format_renders(&sandbox, "crds");
}

#[test]
fn a_sample_says_so_when_nothing_passes_the_rules() {
    let mut crd =
        widgets(json!({"type": "string", "x-kubernetes-validations": [{"rule": "false"}]}));
    crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["required"] = json!(["spec"]);
    assert_has(&emit(&crd, &["--format=sample"]), &["No object was found"]);
}

fn emit_input(name: &str, format: &str) -> crate::common::sandbox::Run {
    let crds = format!("render/{name}.yaml");
    Sandbox::new()
        .with_inputs()
        .run(&["emit", "--crds", &crds, "--format", format])
        .exits(0)
}

#[test]
fn openapi_gives_nullable_a_type_an_object_its_identity_and_an_error_its_status() {
    let document = emit_input("nullable-object", "openapi").json();
    let schemas = &document["components"]["schemas"];
    let inner = &schemas["ThingSpec"]["properties"]["inner"];
    assert_eq!(
        (&inner["nullable"], &inner["type"]),
        (&json!(true), &json!("object"))
    );
    // Under OpenAPI 3.0.3, null must also pass each schema in an `allOf`.
    for part in inner["allOf"].as_array().into_iter().flatten() {
        let named = document.pointer(&part["$ref"].as_str().unwrap()[1..]);
        assert_eq!(named.unwrap()["nullable"], true);
    }
    assert_eq!(
        schemas["Thing"]["properties"]["kind"]["enum"],
        json!(["Thing"])
    );
    assert_eq!(
        schemas["Thing"]["required"],
        json!(["apiVersion", "kind", "metadata"])
    );
    let create = &document["paths"]["/apis/example.com/v1/namespaces/{namespace}/things"]["post"];
    assert_has(&create["responses"]["422"].to_string(), &["meta.v1.Status"]);
}

#[test]
fn a_sample_has_plausible_values_and_optional_fields_that_can_be_switched_on() {
    let sample = emit_input("sample", "sample").stdout;
    insta::assert_snapshot!(sample);
    let sandbox = Sandbox::new().with_inputs();
    let run = sandbox.pipe(
        &["validate", "-", "--crds=render/sample.yaml", "-o=json"],
        sample.replace(" # ", " "),
    );
    assert_eq!(
        run.exits(0).json()["objects"][0]["stored"]["spec"]["tier"],
        "Gold"
    );
}

#[test]
fn a_brief_description_keeps_the_values_and_the_default() {
    let text = Sandbox::new().run(&["emit", "memcached", "-o=json"]).stdout;
    assert_has(
        &text,
        &["Image pull policy. One of Always, Never, IfNotPresent. Defaults to Always"],
    );
}

#[test]
fn a_sample_names_its_json_schema_for_editors_if_that_is_generated_too() {
    let first_line = |formats| {
        let sandbox = Sandbox::new().file("crd", widgets(json!({"type": "string"})).to_string());
        sandbox.run(&["generate", "--crds=crd", formats]).exits(0);
        let sample = sandbox.read("generated/samples/example.com_v1_widget.yaml");
        sample.lines().next().unwrap().to_owned()
    };
    assert_eq!(
        first_line("--format=sample,jsonschema"),
        "# yaml-language-server: $schema=../schemas/example.com/widget_v1.json"
    );
    assert_has(&first_line("--format=sample"), &["Generated by crdgen"]);
}

#[test]
fn json_schema_lists_each_value_once_and_keeps_a_pattern_that_only_go_reads() {
    let sandbox = Sandbox::new().with_inputs();
    let run = sandbox.run(&[
        "emit",
        "--crds=import/repeated-enum.yaml",
        "--format=jsonschema",
    ]);
    let spec = &run.exits(0).json()["properties"]["spec"];
    assert_eq!(spec["properties"]["bus"]["enum"], json!(["ide", "sata"]));
    let crd = widgets(json!({"type": "string", "pattern": "^(?i)[[:alpha:]]+\\z"}));
    assert_has(&emit(&crd, &["--format=jsonschema"]), &["x-go-pattern"]);
}
