//! The API reference reads like documentation.

use serde_json::{Value, json};

use crate::assert_has;
use crate::common::{Sandbox, widgets};

fn page_of(crd: &str) -> String {
    let run = Sandbox::new().pipe(&["emit", "--crds=-", "--format=markdown"], crd);
    run.exits(0).stdout
}

fn page_of_spec(spec: Value) -> String {
    page_of(&widgets(spec).to_string())
}

fn bundled(kind: &str) -> String {
    let run = Sandbox::new().run(&["emit", kind, "--format=markdown"]);
    run.exits(0).stdout
}

#[track_caller]
fn assert_in_order(page: &str, parts: &[&str]) {
    let mut rest = page;
    for part in parts {
        let found = rest.split_once(part);
        rest = found
            .unwrap_or_else(|| panic!("no `{part}` in its place in:\n{page}"))
            .1;
    }
}

#[test]
fn every_link_in_the_reference_has_its_section() {
    let page = Sandbox::new()
        .run(&["emit", "mc", "--format=markdown"])
        .exits(0)
        .stdout;
    for link in page.split("](#").skip(1) {
        assert_has(
            &page,
            &[&format!("<a id=\"{}\">", link.split(')').next().unwrap())],
        );
    }
    assert!(page.contains("#container-v1-core)") && !page.contains("`imagePullPolicy`"));
}

#[test]
fn fields_come_in_the_order_of_the_rust_type_and_types_follow_their_kind() {
    assert_in_order(
        &bundled("mc"),
        &[
            "</a>Memcached\n",
            "</a>MemcachedSpec\n",
            "| `version`",
            "| `replicas`",
            "</a>MemcachedStatus\n",
        ],
    );
}

#[test]
fn fields_come_in_the_order_of_the_manifest() {
    let crd = widgets(json!({"type": "object", "properties": "FIELDS"})).to_string();
    let fields = r#"{"zone": {"type": "string"}, "area": {"type": "string"}}"#;
    assert_in_order(
        &page_of(&crd.replace("\"FIELDS\"", fields)),
        &["| `zone`", "| `area`"],
    );
}

#[test]
fn variants_have_their_own_fields_and_our_own_rules_are_put_in_words() {
    let run = Sandbox::of_example().run(&["emit", "--format=markdown"]);
    let page = run.exits(0).stdout;
    insta::assert_snapshot!(page);
    assert_has(&page, &["Immutable", "**With `"]);
    assert!(
        !page.contains("oldSelf") && !page.contains("|| has("),
        "{page}"
    );
}

#[test]
fn a_pattern_of_ours_is_named_and_a_long_pattern_is_folded() {
    let quantity =
        json!({"x-kubernetes-int-or-string": true, "pattern": crdgen_core::toolkit::QUANTITY});
    let long = json!({"type": "string", "pattern": "a".repeat(60)});
    let page =
        page_of_spec(json!({"type": "object", "properties": {"size": quantity, "code": long}}));
    assert_has(
        &page,
        &[
            "A quantity, such as `512Mi`",
            "<details><summary>Pattern</summary>`aaa",
        ],
    );
}

#[test]
fn a_link_to_the_web_renders_and_no_other_does() {
    let text = "See [RFC 1123](https://example.com/a_b), ![x](https://example.com/i), \
        `[y](https://example.com/c)` and [z](javascript:alert).";
    let page = page_of_spec(json!({"type": "string", "description": text}));
    assert_has(
        &page,
        &[
            "See [RFC 1123](https://example.com/a_b), &#33;[x](https://example.com/i)",
            "`[y](https://example.com/c)` and \\[z\\](javascript:alert)",
        ],
    );
}

#[test]
fn lists_and_emphasis_render_inside_a_table() {
    let crd = Sandbox::new().with_inputs().read("render/same-shapes.yaml");
    assert_has(
        &page_of(&crd),
        &["Modes are _distinct_:<ul><li>Fast</li><li>Slow</li></ul>"],
    );
}

#[test]
fn each_field_keeps_its_own_description() {
    let sandbox = Sandbox::new().with_inputs();
    let crd = sandbox.read("import/descriptions.yaml");
    assert_in_order(
        &page_of(&crd),
        &[
            "</a>Legacy\n",
            "Deprecated: ignored",
            "</a>Primary\n",
            "The token to log in with.",
        ],
    );
    let document = sandbox
        .pipe(&["emit", "--crds=-", "--format=openapi"], crd)
        .json();
    let token = &document["components"]["schemas"]["Primary"]["properties"]["token"];
    assert_eq!(token["description"], "The token to log in with.");
}

#[test]
fn identical_versions_are_told_once() {
    let mut crd = widgets(json!({"type": "object", "properties": {"size": {"type": "integer"}}}));
    let mut beta = crd["spec"]["versions"][0].clone();
    (beta["name"], beta["storage"]) = (json!("v1beta1"), json!(false));
    crd["spec"]["versions"].as_array_mut().unwrap().push(beta);
    let page = page_of(&crd.to_string());
    assert_eq!(page.matches("| `size`").count(), 1);
    assert_has(
        &page,
        &["The fields are the same as in [example.com/v1](#v1-widget)"],
    );
}
