use crdgen_engine::manifest;
use serde_json::{Value, json};

use super::{crds_in, meaning, updated};
use crate::generate::render::Holds;

const SHIPPED: &str = r#"# Copyright the authors.
---
kind: CustomResourceDefinition
apiVersion: "apiextensions.k8s.io/v1"
metadata:
  creationTimestamp: null
  name: signs.example.com
spec:
  group: example.com
  names: {kind: Sign, plural: signs, categories: []}
  scope: Namespaced # on purpose
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {}
      schema:
        openAPIV3Schema:
          type: object
          description: |-
            A sign.

            # Heading
          required:
            - width
            - height
          properties:
            height:
              minimum: 0.0
              type: integer
            # In metres.
            width:
              type: 'integer'
"#;

/// What crdgen renders after `edit` has changed the schema in [`SHIPPED`].
fn rendered(edit: impl Fn(&mut Value)) -> String {
    let mut crd = crds_in(SHIPPED, Holds::Crds).unwrap().remove(0);
    edit(&mut crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]);
    manifest::to_yaml(&crd)
}

fn with_depth(schema: &mut Value) {
    schema["properties"]["depth"] = json!({"type": "string"});
}

#[test]
fn a_file_that_means_the_same_stays_as_it_is() {
    let sorted = rendered(|schema| schema["required"] = json!(["height", "width"]));
    assert_eq!(updated(SHIPPED, &sorted, Holds::Crds).unwrap(), SHIPPED);
}

#[test]
fn a_conversion_that_spells_out_the_servers_defaults_means_the_same() {
    let with = |text: &str| SHIPPED.replace("  group:", &format!("  conversion: {text}\n  group:"));
    let webhook = |port: &str| {
        let service = format!("{{name: a, namespace: b{port}}}");
        with(&format!(
            "{{strategy: Webhook, webhook: {{clientConfig: {{service: {service}}}}}}}"
        ))
    };
    let of = |text: &str| meaning(text, Holds::Crds).unwrap();
    assert_eq!(of(&with("{strategy: None}")), of(SHIPPED));
    assert_eq!(of(&webhook(", port: 443")), of(&webhook("")));
    assert_ne!(of(&webhook(", port: 8443")), of(&webhook("")));
}

#[test]
fn only_the_lines_of_a_change_are_rewritten() {
    let check = |edit: fn(&mut Value), old: &str, new: &str| {
        assert!(SHIPPED.contains(old));
        let text = updated(SHIPPED, &rendered(edit), Holds::Crds).unwrap();
        assert_eq!(text, SHIPPED.replace(old, new));
    };
    check(
        with_depth,
        "properties:\n",
        "properties:\n            depth:\n              type: string\n",
    );
    check(
        |schema| schema["properties"]["width"]["type"] = json!("number"),
        "'integer'",
        "number",
    );
    check(
        |schema| schema["properties"]["height"] = json!({"type": "integer"}),
        "              minimum: 0.0\n",
        "",
    );
    check(
        |schema| schema["required"] = json!(["height"]),
        "            - width\n",
        "",
    );
    check(
        |schema| schema["description"] = json!("One.\n\nTwo."),
        "A sign.\n\n            # Heading",
        "One.\n\n            Two.",
    );
}

#[test]
fn json_keeps_its_layout() {
    let shipped: Value = serde_yaml::from_str(SHIPPED).unwrap();
    let mut changed = shipped.clone();
    with_depth(&mut changed["spec"]["versions"][0]["schema"]["openAPIV3Schema"]);
    let layouts: [fn(&Value) -> String; 4] = [
        Value::to_string,
        manifest::to_json,
        |crd| manifest::to_json(crd).replace("  ", "\t"),
        |crd| manifest::to_json(&json!({"apiVersion": "v1", "kind": "List", "items": [crd]})),
    ];
    for layout in layouts {
        let text = updated(&layout(&shipped), &rendered(with_depth), Holds::Crds);
        assert_eq!(text.unwrap(), layout(&changed));
    }
}

#[test]
fn a_crd_joins_and_leaves_a_stream_without_touching_the_others() {
    let sign = rendered(|_| {});
    let stop = sign.replace("sign", "stop").replace("Sign", "Stop");
    let both = updated(SHIPPED, &format!("{stop}---\n{sign}"), Holds::Crds).unwrap();
    assert_eq!(both, format!("{SHIPPED}---\n{stop}"));
    assert_eq!(updated(&both, &sign, Holds::Crds).unwrap(), SHIPPED);
    let alone = updated(&both, &stop, Holds::Crds).unwrap();
    assert_eq!(alone, format!("# Copyright the authors.\n---\n{stop}"));
}

#[test]
fn a_template_keeps_its_own_actions() {
    let wrap = |text: &str| {
        let labels = "metadata:\n  labels:\n    {{- include \"labels\" . | nindent 4 }}\n";
        let text = text.replace("metadata:\n", labels);
        format!("{{{{- if .Values.crds }}}}\n{text}{{{{- end }}}}\n")
    };
    let new = rendered(|schema| schema["properties"]["width"]["type"] = json!("number"));
    let text = updated(&wrap(SHIPPED), &new, Holds::CrdTemplates).unwrap();
    assert_eq!(text, wrap(&SHIPPED.replace("'integer'", "number")));
}

#[test]
fn a_layout_that_cannot_be_edited_is_rewritten_below_its_licence() {
    let shipped = SHIPPED
        .replace("            height:\n", "            height: &size\n")
        .replace("width:\n              type: 'integer'", "width: *size");
    let new = rendered(|schema| schema["properties"]["height"]["type"] = json!("number"));
    let text = updated(&shipped, &new, Holds::Crds).unwrap();
    assert!(
        text.starts_with("# Copyright the authors.\n---\n"),
        "{text}"
    );
    assert_eq!(meaning(&text, Holds::Crds), meaning(&new, Holds::Crds));
}

#[test]
fn a_file_with_other_objects_or_other_crds_is_not_adopted() {
    let sign = rendered(|_| {});
    let bundle = format!("{SHIPPED}---\napiVersion: v1\nkind: Namespace\n");
    for found in [bundle, SHIPPED.replace("signs", "stops")] {
        assert_eq!(updated(&found, &sign, Holds::Crds), None);
    }
}
