//! `generate` and `diff` on CRD files that someone else wrote.

use std::fs;

use crate::assert_has;
use crate::common::Sandbox;

const FILE: &str = "generated/crds/compose.docker.com_stacks.yaml";
const LICENCE: &str = "# Copyright the authors.\n\n";

/// The bundled APIs' folder, in which the file of `Stack` is what `ship` makes of that CRD's JSON.
fn shipped(ship: impl Fn(&str) -> String) -> (Sandbox, String) {
    let sandbox = Sandbox::new();
    sandbox.run(&["generate"]).exits(0);
    let json = sandbox.run(&["emit", "Stack", "-o=json"]).exits(0).stdout;
    (sandbox.file(FILE, ship(&json)), json)
}

#[test]
fn a_file_that_means_the_same_is_left_byte_for_byte_even_after_a_formatter() {
    let (sandbox, json) = shipped(str::to_owned);
    sandbox.run(&["generate"]).exits(0);
    assert_eq!(sandbox.read(FILE), json);
    let value: serde_json::Value = json.parse().unwrap();
    let yaml = LICENCE.to_owned() + &serde_yaml::to_string(&value).unwrap();
    let sandbox = sandbox.file(FILE, &yaml);
    sandbox.run(&["diff"]).exits(0);
    sandbox.run(&["generate", "--take-over"]).exits(0);
    assert_eq!(sandbox.read(FILE), yaml);
}

#[test]
fn an_edit_by_hand_needs_a_take_over_which_keeps_the_syntax_and_the_line_ends() {
    let as_windows = |json: &str| json.replace('\n', "\r\n");
    let (sandbox, json) = shipped(|json| as_windows(json).replace("Namespaced", "Cluster"));
    assert_has(
        &sandbox.run(&["diff"]).exits(1).stdout,
        &["\"scope\": \"Namespaced\""],
    );
    assert_has(
        &sandbox.run(&["generate"]).exits(2).stderr,
        &["stacks.yaml is in the way"],
    );
    sandbox.run(&["generate", "--take-over"]).exits(0);
    assert_eq!(sandbox.read(FILE), as_windows(&json));
    sandbox.run(&["diff"]).exits(0);
}

#[test]
fn a_licence_above_crdgens_header_stays() {
    let sandbox = Sandbox::new();
    sandbox.run(&["generate"]).exits(0);
    let licensed = LICENCE.to_owned() + &sandbox.read(FILE);
    fs::write(
        sandbox.path().join(FILE),
        licensed.replace("Namespaced", "Cluster"),
    )
    .unwrap();
    sandbox.run(&["generate"]).exits(0);
    assert_eq!(sandbox.read(FILE), licensed);
    sandbox.run(&["diff"]).exits(0);
}
