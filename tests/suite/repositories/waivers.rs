//! `allow` in `.crdgen.yaml`, for the findings of `validate`.

use serde_json::json;

use super::{findings, validate};
use crate::assert_has;
use crate::common::{Sandbox, widget, widgets};

fn allowing(entry: &str) -> Sandbox {
    let small = json!({"type": "integer", "maximum": 5});
    let fields = json!({"size": small, "sizes": {"type": "array", "items": small}});
    let crd = widgets(json!({"type": "object", "properties": fields}));
    Sandbox::new()
        .file("widget-crd.yaml", crd.to_string())
        .file(
            "a.json",
            widget(json!({"size": 6, "sizes": [1, 6]})).to_string(),
        )
        .file(".crdgen.yaml", format!("allow: [{{{entry}}}]"))
}

#[test]
fn a_waiver_covers_only_its_rule_path_and_crd() {
    let (size, item) = ("maximum .spec.size", "maximum .spec.sizes[1]");
    for (entry, left) in [
        ("rule: maximum, path: .spec.size", vec![item]),
        ("rule: maximum, path: '.spec.sizes[]'", vec![size]),
        ("rule: maximum, path: '.spec.sizes[0]'", vec![size, item]),
        ("rule: minimum, path: .spec", vec![size, item]),
        ("rule: maximum, crd: gadgets.example.com", vec![size, item]),
        ("rule: maximum, crd: widgets.example.com", vec![]),
    ] {
        let run = validate(&allowing(entry), &["a.json", "-o=json"]);
        assert_eq!(findings(&run), left, "{entry}");
    }
}

#[test]
fn waived_errors_pass_and_are_counted() {
    let run = validate(&allowing("rule: maximum, path: .spec"), &["a.json"]).exits(0);
    assert_has(&run.stdout, &["Waived 2 findings"]);
    let run = validate(&allowing("rule: maximun"), &["a.json"]).exits(2);
    assert_has(&run.stderr, &[".crdgen.yaml:1", "did you mean `maximum`?"]);
}
