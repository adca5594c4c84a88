//! What is ordinary works, and what is past a limit is refused by name.

use serde_json::{Value, json};

use crate::common::{Sandbox, stream, widget, widgets};
use crate::{assert_every_format_renders, assert_has};

fn lint(content: impl AsRef<[u8]>) -> String {
    let run = Sandbox::new().pipe(&["lint", "-"], content);
    assert_ne!(run.code, 0);
    run.stdout + &run.stderr
}

#[test]
fn a_schema_sixty_levels_deep_is_ordinary() {
    let deep = |leaf: Value| {
        let nest =
            |inner, _| json!({"type": "object", "required": ["a"], "properties": {"a": inner}});
        widgets((0..60).fold(leaf, nest)).to_string()
    };
    let sandbox = Sandbox::new()
        .file("old", deep(json!({"type": "string"})))
        .file("new", deep(json!({"type": "string", "maxLength": 1})));
    assert_has(
        &sandbox.run(&["diff", "old", "new"]).exits(1).stdout,
        &["The old CRD accepts"],
    );
    assert_every_format_renders(&sandbox, "old");
}

#[test]
fn ten_thousand_objects_in_a_file_are_ordinary() {
    let sandbox = Sandbox::new().file("crd", widgets(json!({"type": "integer"})).to_string());
    let objects = stream(&vec![widget(json!(1)); 10_000]).replace('\n', "\n---\n");
    assert_has(
        &sandbox
            .pipe(&["validate", "-", "--crds=crd"], objects)
            .exits(0)
            .stdout,
        &["10000 objects"],
    );
}

#[test]
fn endless_nesting_is_refused() {
    for text in [
        "[".repeat(200_000),
        "{\"a\":".repeat(200_000),
        format!("a: {}", "[".repeat(200_000)),
        "- ".repeat(200_000),
    ] {
        assert_has(&lint(text), &["deeper than the limit"]);
    }
    let pattern = format!("{}a{}", "(".repeat(50_000), ")*".repeat(50_000));
    assert_has(
        &lint(widgets(json!({"type": "string", "pattern": pattern})).to_string()),
        &["invalid-pattern"],
    );
    for rule in [
        format!("{}true{}", "(".repeat(20_000), ")".repeat(20_000)),
        format!("self{}", ".a".repeat(20_000)),
    ] {
        assert_has(
            &lint(
                widgets(json!({"type": "string", "x-kubernetes-validations": [{"rule": rule}]}))
                    .to_string(),
            ),
            &["deeper than the limit"],
        );
    }
}

#[test]
fn an_alias_bomb_is_refused() {
    let level = |n: usize| {
        format!(
            "a{n}: &a{n} [{}]\n",
            vec![format!("*a{}", n - 1); 9].join(", ")
        )
    };
    assert_has(
        &lint(format!(
            "a0: &a0 lol\n{}",
            (1..30).map(level).collect::<String>()
        )),
        &["the limit"],
    );
}

#[test]
fn a_flood_of_small_values_or_documents_is_refused_as_it_is_read() {
    for flood in [
        "- a: 1\n".repeat(500_000),
        format!("{{\"a\": [{}", "{\"a\":1},".repeat(500_000)),
    ] {
        assert_has(&lint(flood), &["limit of 320 MiB"]);
    }
    for document in ["a: 1\n---\n", "a: 1\n...\n", "{}"] {
        assert_has(
            &lint(document.repeat(260_000)),
            &["limit of 250000 documents"],
        );
    }
}

#[test]
fn a_file_past_the_size_limit_is_refused_unread() {
    let sandbox = Sandbox::new();
    std::fs::File::create(sandbox.path().join("big.yaml"))
        .unwrap()
        .set_len(3 << 30)
        .unwrap();
    assert_has(
        &sandbox.run(&["lint", "big.yaml"]).exits(2).stderr,
        &["size limit of 2 GiB"],
    );
}

#[cfg(unix)]
#[test]
fn a_symlink_loop_is_named() {
    let sandbox = Sandbox::new().file(
        "crds/a.json",
        widgets(json!({"type": "string"})).to_string(),
    );
    std::os::unix::fs::symlink("..", sandbox.path().join("crds/up")).unwrap();
    assert_has(
        &sandbox.run(&["lint", "."]).exits(2).stderr,
        &["loops back"],
    );
}
