//! CRDs of `apiextensions.k8s.io/v1beta1`.

use crate::assert_has;
use crate::common::Sandbox;

const OLD: &str = "import/v1beta1.yaml";

#[test]
fn an_old_crd_is_converted_and_the_warnings_say_what_is_left_open() {
    let sandbox = Sandbox::new().with_inputs();
    let run = sandbox.run(&["import", OLD, "--out=out", "--registry"]);
    assert_has(
        &run.exits(0).stderr,
        &[
            "converted from `apiextensions.k8s.io/v1beta1`",
            "left open",
            "`.spec.extra`, `.status`",
        ],
    );
    assert_has(
        &sandbox.read("out/old_example_com/v1/barn.rs"),
        &[
            "pub stalls: i64",
            "IntOrString",
            "other_fields",
            "namespaced",
            r#""jsonPath":".spec.stalls""#,
        ],
    );
}

#[test]
fn lint_and_validate_still_refuse_an_old_crd() {
    let sandbox = Sandbox::new().with_inputs();
    for command in [
        &["lint", OLD][..],
        &["validate", "import/objects.yaml", "--crds", OLD],
    ] {
        assert_has(
            &sandbox.run(command).exits(2).stderr,
            &["removed in Kubernetes 1.22"],
        );
    }
}
