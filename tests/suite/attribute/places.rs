//! Findings and changes point at the Rust source.

use std::net::SocketAddr;

use crdgen::{Options, Registry, marker};
use kube::CustomResource;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Port;
use crate::assert_has;
use crate::common::Sandbox;
use crate::common::manual::read;
use crate::common::types::registry;

/// Each finding's rule is one of `expected`, and its place is the start of the text beside that rule.
#[track_caller]
fn assert_places(registry: Registry, expected: &[(&str, &str)]) {
    let source = read(file!());
    let mut found = Vec::new();
    for finding in registry.findings() {
        assert_eq!(finding.file(), Some(file!()), "{finding}");
        let line = source.lines().nth(finding.line().unwrap() - 1).unwrap();
        found.push((
            finding.rule().to_owned(),
            &line[finding.column().unwrap() - 1..],
        ));
    }
    let is_found = |(rule, text): &(&str, &str)| {
        found
            .iter()
            .any(|at| at.0 == *rule && at.1.starts_with(text))
    };
    assert!(
        found.len() == expected.len() && expected.iter().all(is_found),
        "{found:#?}"
    );
}

#[test]
fn a_finding_of_lint_is_at_the_marker_that_is_at_fault() {
    #[crdgen::api]
    #[derive(Serialize, Deserialize, JsonSchema)]
    #[crd(rule("has(self.a)"), rule("has(self.nothing)"))]
    struct Spec {
        #[crd(max_length = 9, rule("self != ''"), rule("self.sise() > 0"))]
        a: String,
        #[crd(max_items = 9, items(max_length = 9, pattern = "(?=b)"))]
        b: Option<Vec<String>>,
        #[crd(minimum = 1, default = 0)]
        c: u8,
        #[crd(no_probe, at("name", pattern = "(?=d)"))]
        d: Port,
        #[crd(allow("loose-schema"), allow("no-such-rule"))]
        e: bool,
        // The rules and patterns that do not compile must not keep the probe from this field.
        listen: SocketAddr,
    }
    assert_places(
        registry::<Spec>(),
        &[
            ("loose-schema", "listen: SocketAddr"),
            ("cel-unknown-field", r#"rule("has(self.nothing)")"#),
            ("cel-unknown-name", r#"rule("self.sise"#),
            ("invalid-pattern", r#"pattern = "(?=b)""#),
            ("invalid-default", "default = 0"),
            ("invalid-pattern", r#"pattern = "(?=d)""#),
            ("unknown-rule", r#"allow("no-such-rule")"#),
        ],
    );
}

#[test]
fn a_marker_that_does_not_fit_is_blamed_and_not_its_neighbours() {
    #[crdgen::api]
    #[derive(Serialize, Deserialize, JsonSchema)]
    struct Spec {
        #[crd(min_length = 1, max_items = 9, max_length = 9)]
        a: String,
        #[crd(no_probe, drop_fields("numbr"))]
        b: Port,
        #[crd(max_items = 9, at("[].numbr", minimum = 1))]
        c: Vec<Port>,
        #[crd(max_items = 9, list_map_keys("nme"))]
        d: Vec<Port>,
        #[crd(immutable, gate = "Unknown")]
        e: Option<bool>,
        #[crd(immutable, gate = "Known")]
        f: bool,
    }
    assert_places(
        registry::<Spec>().channel("experimental", &["Known"]),
        &[
            ("misplaced-marker", "max_items = 9, max_length"),
            ("unknown-marker-field", "drop_fields"),
            ("unknown-marker-field", "minimum = 1"),
            ("unknown-marker-field", "list_map_keys"),
            ("unknown-gate", r#"gate = "Unknown""#),
            ("needed-field", r#"gate = "Known""#),
        ],
    );
}

#[test]
fn any_other_finding_is_at_its_field_or_the_nearest_one_above() {
    #[crdgen::api]
    #[derive(Serialize, Deserialize, JsonSchema)]
    struct Spec {
        #[crd(max_length = 60)]
        listen: SocketAddr,
        plain: Plain,
        peers: Vec<Peer>,
        #[serde(flatten)]
        admin: Admin,
    }
    #[derive(Serialize, Deserialize, JsonSchema)]
    struct Plain {
        address: SocketAddr,
    }
    #[crdgen::api]
    #[derive(Serialize, Deserialize, JsonSchema)]
    enum Peer {
        Remote { remote: SocketAddr },
        Local { name: String },
    }
    #[crdgen::api]
    #[derive(Serialize, Deserialize, JsonSchema)]
    struct Admin {
        #[serde(rename = "adminAddress")]
        admin_address: SocketAddr,
    }
    let fields = ["listen:", "plain:", "remote:", "admin_address:"];
    assert_places(
        registry::<Spec>(),
        &fields.map(|field| ("loose-schema", field)),
    );
}

#[test]
fn plain_markers_and_options_and_the_kind_itself_have_places() {
    #[crdgen::api]
    #[derive(CustomResource, Serialize, Deserialize, Clone, Debug, JsonSchema)]
    #[kube(group = "example.com", version = "v1", kind = "Settings")]
    struct SettingsSpec {
        backup: Backup,
    }
    #[derive(Serialize, Deserialize, Clone, Debug, JsonSchema)]
    struct Backup {
        #[schemars(transform = marker::MinLength(1), transform = marker::WithGate("Strict", marker::Pattern("(?!a)")))]
        bucket: String,
    }
    let options = Options::new().name(marker::Pattern("(?!b)"));
    assert_places(
        crdgen::registry![Settings => options].channel("experimental", &["Strict"]),
        &[
            ("suspicious-plural", "SettingsSpec {"),
            ("invalid-pattern", "name(marker::Pattern"),
            ("invalid-pattern", "marker::WithGate"),
        ],
    );
}

/// The line of the example's `v1.rs` that has this text, and its number.
fn in_example(text: &str) -> (String, usize) {
    let source = read("examples/operator/v1.rs");
    let mut lines = source.lines().map(str::to_owned).zip(1..);
    lines.find(|(line, _)| line.contains(text)).unwrap()
}

#[test]
fn lint_shows_the_line_in_every_output_wherever_it_is_run() {
    let (line, number) = in_example("schedule: String");
    let sandbox = Sandbox::of_example();
    let lint = |output| {
        sandbox
            .run(&["lint", "--conventions", "-o", output])
            .exits(0)
    };
    let at = format!("--> examples/operator/v1.rs:{number}:5");
    assert_has(
        &lint("text").stdout,
        &[
            &at,
            &format!("{number} | {line}"),
            "|     ^^^^^^^^ backups.example.com",
        ],
    );
    assert_has(
        &lint("github").stdout,
        &[&format!("examples/operator/v1.rs,line={number},col=5,")],
    );
    let report = lint("json").json();
    let mut findings = report["findings"].as_array().unwrap().iter();
    assert!(
        findings.any(|one| one["file"] == "examples/operator/v1.rs" && one["line"] == number),
        "{report}"
    );
}

#[test]
fn diff_shows_the_marker_that_makes_a_change() {
    let (line, number) = in_example("max_length = 253");
    let column = line.find("max_length").unwrap() + 1;
    let sandbox = Sandbox::of_example();
    sandbox.run(&["generate"]).exits(0);
    let path = "generated/crds/example.com_backups.yaml";
    let old = sandbox
        .read(path)
        .replace("maxLength: 253", "maxLength: 300");
    let sandbox = sandbox.file(path, old);
    for command in [&["diff"][..], &["diff", path]] {
        let diff = |output| sandbox.run(&[command, &["-o", output]].concat()).exits(1);
        let at = format!("--> examples/operator/v1.rs:{number}:{column}");
        assert_has(&diff("text").stdout, &[&at, &format!("{number} | {line}")]);
        assert_has(
            &diff("github").stdout,
            &[&format!("v1.rs,line={number},col={column},")],
        );
        let change = &diff("json").json()["changes"][0];
        assert_eq!(
            (&change["file"], &change["line"]),
            (&"examples/operator/v1.rs".into(), &number.into())
        );
    }
}
