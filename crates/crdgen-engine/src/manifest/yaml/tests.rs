use serde_json::{Value, json};

use crate::manifest::read_bytes;
use crate::model::FileName;

fn read(text: &str) -> Result<Value, String> {
    let mut manifests = read_bytes(FileName::new("f"), text.into());
    match manifests.errors.first() {
        Some(error) => Err(error.to_string()),
        None => Ok(manifests.documents.remove(0).value["a"].take()),
    }
}

#[test]
fn each_style_of_scalar_and_collection_has_its_value() {
    for (text, value) in [
        ("a: b\n  c\n\n  d # e", json!("b c\nd")),
        ("a: 'b ''c''\n  d'", json!("b 'c' d")),
        ("a: \"\\x41\\u00e9\\t\\\n   b\"", json!("Aé\tb")),
        ("a: |\n  b\n   c\n\n", json!("b\n c\n")),
        ("a: |+\n  b\n\n", json!("b\n\n")),
        ("a: >-\n  b\n  c\n\n   d", json!("b c\n\n d")),
        ("a: |1\n  b", json!(" b\n")),
        ("a:\n- b\n-\n- - c", json!(["b", null, ["c"]])),
        (
            "a: [ls, -, b: c, {d}, e:f]",
            json!(["ls", "-", {"b": "c"}, {"d": null}, "e:f"]),
        ),
        (
            "b: &x {c: 1}\n? a\n: {<<: *x, d: !!str 2}",
            json!({"c": 1, "d": "2"}),
        ),
    ] {
        assert_eq!(read(text), Ok(value), "{text}");
    }
}

#[test]
fn a_fault_has_its_place_and_its_fix() {
    for (text, message) in [
        (
            "a: [http://x/?a=b]",
            "f:1:14: invalid YAML: expected `,` or `]`",
        ),
        ("a: b: c", "f:1:5: invalid YAML: `: ` cannot stand here"),
        (
            "a: 1\nb\nc: 2",
            "f:2:1: invalid YAML: this line needs a `:`",
        ),
        (
            "a: \"\\/\"",
            "f:1:5: invalid YAML: kubectl knows no such escape",
        ),
        (
            "a: é\u{1b}",
            "f:1:5: invalid YAML: it allows the control character U+001B",
        ),
        ("a: 'b", "f:1:4: invalid YAML: this quote is never closed"),
        (
            "a: *.example.com",
            "f:1:4: invalid YAML: `*` and `&` start a name",
        ),
        ("a:\n  b: x\n  \t\n", "f:3:3: a tab"),
        ("a: 1\n--- a: 2", "f:2:1: only a comment can follow `---`"),
    ] {
        let error = read(text).unwrap_err();
        assert!(error.starts_with(message), "{error}");
    }
}

#[test]
fn what_follows_the_end_of_a_document_is_ignored_and_named() {
    let manifests = read_bytes(
        FileName::new("f"),
        "a: 1\n...\nb: 2\n---\nc: 3\n...\n".into(),
    );
    assert_eq!(manifests.documents.len(), 2);
    let ignored = Vec::from_iter(
        manifests
            .ignored
            .iter()
            .map(|error| error.location.as_ref().unwrap().line),
    );
    assert_eq!(ignored, [3]);
}
