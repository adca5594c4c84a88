//! Lint, validate and diff from Rust, and CRDs that come ready-made.

use crdgen::{Crds, Impact, Registry};
use kube::CustomResource;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::common::{Sandbox, widgets};
use crate::{assert_has, findings};

#[derive(CustomResource, Serialize, Deserialize, Clone, Debug, JsonSchema)]
#[kube(group = "example.com", version = "v1", kind = "Cache")]
struct CacheSpec {
    #[schemars(range(max = 0.7), transform = crdgen::marker::Immutable)]
    load: f32,
}

fn crds(crd: &Value) -> Crds {
    Crds::parse("crd.json", &crd.to_string()).unwrap()
}

#[test]
fn a_registry_gives_the_verdict_on_a_typed_value() {
    let crds = crdgen::registry![Cache].build().unwrap();
    let cache = |load| Cache::new("a", CacheSpec { load });
    assert_eq!(
        crds.validate(&cache(0.7)).stored().unwrap()["spec"],
        json!({"load": 0.7})
    );

    let verdict = crds.validate(&cache(0.8));
    let finding = &verdict.findings()[0];
    assert_eq!(verdict.stored(), None);
    assert_eq!(
        (
            finding.rule(),
            finding.resource(),
            finding.version(),
            finding.rust()
        ),
        (
            "maximum",
            Some("Cache/a"),
            Some("v1"),
            Some("CacheSpec.load")
        )
    );
    let update = crds.validate_update(&cache(0.5), &cache(0.6));
    assert_eq!(update.findings()[0].message(), "field is immutable");
}

#[test]
fn a_lint_finding_tells_its_file_and_line() {
    let text = serde_yaml::to_string(&widgets(json!({"type": "array"}))).unwrap();
    let sandbox = Sandbox::new().file("crds/a.yaml", &text);
    let findings = Crds::read(&[sandbox.path().join("crds")]).unwrap().lint();
    assert_eq!(findings[0].rule(), "missing-items");
    assert!(findings[0].file().unwrap().ends_with("a.yaml"));
    assert_eq!(
        text.lines()
            .nth(findings[0].line().unwrap() - 1)
            .unwrap()
            .trim(),
        "spec:"
    );
}

#[test]
fn a_diff_gives_the_impact_and_a_witness() {
    let [old, new] = [9, 5].map(|most| crds(&widgets(json!({"type": "integer", "maximum": most}))));
    let changes = old.diff(&new);
    assert_eq!(
        (changes[0].rule(), changes[0].impact()),
        ("bound-changed", Impact::Breaking)
    );
    let witness = changes[0].witness().unwrap();
    assert!(old.validate(witness).is_accepted() && !new.validate(witness).is_accepted());
    assert_eq!(new.diff(&old)[0].impact(), Impact::Compatible);
}

#[test]
fn what_cannot_be_read_is_an_error_with_its_place() {
    let error = |text: &str| Crds::parse("a.yaml", text).unwrap_err().to_string();
    let duplicate = Crds::parse("a.yaml", "a: 1\na: 2\n").unwrap_err();
    assert_eq!(duplicate.to_string(), "a.yaml:2:1: duplicate key `a`");
    assert_has(duplicate.help().unwrap(), &["remove one"]);
    assert_has(
        &error("kind: Pod\n"),
        &["found no CustomResourceDefinition in a.yaml"],
    );
    let two = ["string", "integer"].map(|ty| widgets(json!({"type": ty})).to_string());
    assert_has(
        &error(&two.join("\n")),
        &["defined differently in a.yaml:1 and a.yaml:2"],
    );
}

#[test]
fn the_deepest_schema_needs_no_large_stack_from_the_caller() {
    let nest = |inner, _| json!({"type": "object", "required": ["a"], "properties": {"a": inner}});
    let leaves = [
        json!({"type": "string"}),
        json!({"type": "string", "maxLength": 1}),
    ];
    let texts = leaves.map(|leaf| widgets((0..240).fold(leaf, nest)).to_string());
    let work = move || {
        let [old, new] = texts.map(|text| Crds::parse("deep", &text).unwrap());
        (old.lint().len(), old.diff(&new)[0].impact())
    };
    let thread = std::thread::Builder::new()
        .stack_size(512 << 10)
        .spawn(work);
    assert_eq!(thread.unwrap().join().unwrap(), (0, Impact::Breaking));
}

#[test]
fn a_ready_made_crd_is_linted_and_kept_as_it_is() {
    let mut crd = widgets(json!({"type": "integer", "format": "int32"}));
    crd["spec"]["names"] = json!({"kind": "Widget", "listKind": "WidgetList", "plural": "widgets", "singular": "widget"});
    assert_eq!(
        Registry::new()
            .register_crd(&crd)
            .crds_as::<Value>()
            .unwrap(),
        [crd]
    );

    let faulty = widgets(json!({"type": "array", "maxItem": 1}));
    assert_eq!(
        findings(&Registry::new().register_crd(faulty)),
        ["ignored-keyword .spec", "missing-items .spec"]
    );
    let error = Registry::new()
        .register_crd("kind: CustomResourceDefinition")
        .build();
    assert_has(
        &error.unwrap_err().to_string(),
        &["entry 1 of the registry is not", "parse YAML text first"],
    );
}

#[test]
fn ready_made_versions_of_one_kind_become_one_crd() {
    let v1 = widgets(json!({"type": "integer"}));
    let mut v2 = v1.clone();
    v2["spec"]["versions"][0]["name"] = "v2".into();
    v2["spec"]["versions"][0]["storage"] = false.into();
    let crds = Registry::new()
        .register_crd(v1)
        .register_crd(v2)
        .crds_as::<serde_json::Value>()
        .unwrap();
    let versions = crds[0]["spec"]["versions"].as_array().unwrap().iter();
    let versions = versions.map(|v| json!([v["name"], v["storage"]]));
    assert_eq!(
        json!(Vec::from_iter(versions)),
        json!([["v2", false], ["v1", true]])
    );
}
