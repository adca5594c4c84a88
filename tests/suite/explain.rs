//! `crdgen explain`

use crate::assert_has;
use crate::common::{Sandbox, sandbox::Run};

fn explain(args: &[&str]) -> Run {
    Sandbox::new()
        .with_inputs()
        .run(&[&["explain"], args].concat())
}

#[test]
fn a_rule_has_its_manual_and_an_example_before_and_after() {
    insta::assert_snapshot!(explain(&["invalid-default"]).exits(0).stdout);
    assert_has(
        &explain(&["embedded-resource"]).stdout,
        &["`crdgen lint`", "`crdgen validate`"],
    );
    assert_has(
        &explain(&["bound-changed"]).stdout,
        &["Otherwise: review.\nIt is breaking whenever"],
    );
    assert_has(
        &explain(&["cel-cots"]).exits(2).stderr,
        &["did you mean `cel-cost`?"],
    );
}

#[test]
fn a_field_has_its_bounds_rules_and_rust_type() {
    insta::assert_snapshot!(
        explain(&["rainbondpackage.status.conditions", "--bundled"])
            .exits(0)
            .stdout
    );
    let size = explain(&["widgets.example.com.spec.size", "--crds=widget-crd.yaml"]).exits(0);
    assert_has(
        &size.stdout,
        &[".spec.size <integer> -required-", "maximum: 100"],
    );
    let backend = explain(&["thing.spec.backend", "--crds=render/sample.yaml"]).exits(0);
    assert_has(
        &backend.stdout,
        &["RULES:\n    size(self.group) == 0", "default: \"\""],
    );
}

#[test]
fn a_path_goes_through_lists_and_a_mistake_in_it_gets_the_nearest_name() {
    assert_has(
        &explain(&["rainbondpackage.status.conditions.type", "--bundled"]).stdout,
        &[".status.conditions[].type"],
    );
    assert_has(
        &explain(&["memcached.spec.replica", "--bundled"])
            .exits(2)
            .stderr,
        &["did you mean `replicas`?"],
    );
    assert_has(
        &explain(&["memcached", "--api-version=v9", "--bundled"])
            .exits(2)
            .stderr,
        &["it has v1alpha2"],
    );
}

#[test]
fn a_file_without_crds_is_named() {
    let sandbox = Sandbox::new().file("empty.yaml", "");
    assert_has(
        &sandbox
            .run(&["explain", "widget", "--crds=empty.yaml"])
            .exits(2)
            .stderr,
        &["found no CustomResourceDefinition in empty.yaml"],
    );
}

#[test]
fn a_path_without_a_kind_is_told_to_name_one() {
    assert_has(
        &explain(&[".spec.replicas", "--bundled"]).exits(2).stderr,
        &["`.spec.replicas` names no kind", "`cache.spec.size`"],
    );
}

#[test]
fn only_an_errors_own_help_starts_a_line() {
    let run = Sandbox::new()
        .run(&["explain", ".a\n  help: b", "--bundled"])
        .exits(2);
    assert_eq!(
        Vec::from_iter(run.stderr.lines()),
        [
            r"error: `.a\n  help: b` names no kind",
            "  help: put the kind before the path, as in `cache.spec.size`"
        ]
    );
}
