//! A large `List` is read item by item, and a large set of CRDs a few at a time. Neither may show in
//! the result.

use serde_json::{Value, json};

use crate::assert_has;
use crate::common::{Sandbox, in_group, widget, widgets};

const ITEMS: usize = 300;

fn crd(longest: usize) -> String {
    let fields =
        json!({"pad": {"type": "string"}, "name": {"type": "string", "maxLength": longest}});
    widgets(json!({"type": "object", "properties": fields})).to_string()
}

/// A list of over 2 MiB, in which only the last item has a long name.
fn list(padding: usize) -> Value {
    let item = |index| {
        let name = if index + 1 == ITEMS {
            "far too long"
        } else {
            "é, ]"
        };
        let mut item = widget(json!({"name": name, "pad": "a".repeat(padding)}));
        item["metadata"]["name"] = format!("w{index}").into();
        item
    };
    json!({"apiVersion": "v1", "kind": "List", "items": Value::from_iter((0..ITEMS).map(item))})
}

fn validate(text: impl AsRef<[u8]>) -> crate::common::sandbox::Run {
    let sandbox = Sandbox::new().file("crd", crd(5));
    sandbox.pipe(&["validate", "-", "--crds=crd"], text)
}

#[test]
fn each_item_of_a_large_list_is_checked_at_its_own_line() {
    let list = list(8_000);
    let yaml = serde_yaml::to_string(&list).unwrap();
    let indented = yaml
        .replace("\n- ", "\n  - ")
        .replace("\n  ", "\n    ")
        .replace("\n    - ", "\n  - ");
    for text in [yaml, indented, format!("{list:#}"), list.to_string()] {
        let before = text.split("far too long").next().unwrap();
        let key = before.rfind("name").unwrap();
        let start = before[..key].trim_end_matches('"');
        let column = start.rsplit('\n').next().unwrap().chars().count() + 1;
        let place = format!("<stdin>:{}:{column}", before.lines().count());
        assert_has(
            &validate(&text).exits(1).stdout,
            &[&place, "Checked 300 objects: 1 error"],
        );
    }
}

#[test]
fn a_list_too_large_for_memory_reads_the_same_in_utf_16_with_crlf() {
    let text = serde_yaml::to_string(&list(90_000)).unwrap();
    let line = text
        .lines()
        .position(|line| line.contains("far too"))
        .unwrap()
        + 1;
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let bytes = Vec::from_iter(windows.encode_utf16().flat_map(u16::to_le_bytes));
    assert_has(
        &validate(bytes).exits(1).stdout,
        &[
            &format!("<stdin>:{line}:5"),
            "name: far too long",
            "300 objects: 1 error",
        ],
    );
}

#[test]
fn items_that_are_only_right_as_a_part_of_their_list_are_read_with_it() {
    let text = serde_yaml::to_string(&list(8_000)).unwrap();
    let with_alias = text
        .replacen("kind: Widget", "kind: &k Widget", 1)
        .replace("kind: Widget", "kind: *k");
    let with_dash_in_text = text.replace("far too long", "\"far\n- too long\"");
    for text in [with_alias, with_dash_in_text] {
        assert_has(&validate(text).exits(1).stdout, &["300 objects: 1 error"]);
    }
    let broken = text.replace("far too long", "[far");
    assert_has(&validate(broken).exits(2).stderr, &["invalid YAML"]);
}

#[test]
fn the_items_of_a_typed_list_take_its_kind_and_show_what_an_upgrade_hits() {
    let mut list = list(8_000);
    for item in list["items"].as_array_mut().unwrap() {
        item.as_object_mut()
            .unwrap()
            .retain(|key, _| key != "kind" && key != "apiVersion");
    }
    (list["apiVersion"], list["kind"]) = (json!("example.com/v1"), json!("WidgetList"));
    let sandbox = Sandbox::new().file("old", crd(50)).file("new", crd(5));
    let run = sandbox.pipe(&["diff", "old", "new", "--objects=-"], list.to_string());
    assert_has(
        &run.exits(1).stdout,
        &["Hits 1 object: Widget w299", "1 invalid, 299 unaffected"],
    );
}

/// Sixty CRDs in thirty groups. With `padding`, they are more than one batch.
fn crds(maximum: i32, padding: usize) -> String {
    let crd = |index: usize| {
        let size = json!({"type": "integer", "maximum": maximum});
        let mut crd = widgets(json!({"type": "object", "properties": {"size": size}}));
        if index % 2 == 1 {
            let short_names = if maximum < 9 {
                json!(["widget"])
            } else {
                json!([])
            };
            crd["spec"]["names"] =
                json!({"kind": "Gadget", "plural": "gadgets", "shortNames": short_names});
        }
        let crd = in_group(crd, &format!("g{}.example.com", index / 2));
        format!(
            "{}# {}\n---\n",
            serde_yaml::to_string(&crd).unwrap(),
            "a".repeat(padding)
        )
    };
    (0..60).map(crd).collect()
}

#[test]
fn many_crds_give_the_same_results_in_batches_as_all_at_once() {
    let results = |padding| {
        let object = json!({"apiVersion": "g7.example.com/v1", "kind": "Widget", "metadata": {"name": "a"}, "spec": {"size": 9}});
        let sandbox = Sandbox::new()
            .file("old", crds(9, padding))
            .file("new", crds(8, padding))
            .file("object", object.to_string());
        let commands = [
            "diff old new --objects=object --patch -o=json",
            "emit --crds=old --format=markdown",
            "emit --crds=old",
            "explain gadgets.g9.example.com.spec --crds=old",
            "generate --crds=old --format=helm,kustomize,rbac --out=out",
            "import old --out=types --registry",
        ];
        let run = |command: &str| sandbox.run(&Vec::from_iter(command.split(' ')));
        let mut results = Vec::from(commands.map(|command| run(command).stdout));
        let files = [
            "out/.crdgen-index",
            "out/kustomization.yaml",
            "types/.crdgen-index",
            "types/mod.rs",
        ];
        results.extend(files.map(|file| sandbox.read(file)));
        results
    };
    let at_once = results(0);
    assert_has(&at_once[0], &["name-clash", "bound-changed", "\"invalid\""]);
    assert_has(
        &at_once[7],
        &["g0.example.com_gadgets", "g9.example.com_widgets"],
    );
    assert_eq!(results(150_000), at_once);
}
