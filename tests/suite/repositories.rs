//! `validate` on trees as people keep them.

use serde_json::{Value, json};

use crate::assert_has;
use crate::common::{Sandbox, sandbox::Run, widget, widgets};

const CRDS: &str = "--crds=widget-crd.yaml";
const HEAD: &str = "apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: w}\n";

fn inputs() -> Sandbox {
    Sandbox::new().with_inputs()
}

fn validate(sandbox: &Sandbox, args: &[&str]) -> Run {
    sandbox.run(&[&["validate", CRDS, "--ignore-missing"], args].concat())
}

/// Each finding as `rule path`.
fn findings(run: &Run) -> Vec<String> {
    let report = run.json();
    let findings = report["objects"]
        .as_array()
        .unwrap()
        .iter()
        .flat_map(|object| object["findings"].as_array().unwrap());
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    findings
        .map(|finding| format!("{} {}", text(&finding["rule"]), text(&finding["path"])))
        .collect()
}

#[test]
fn findings_tell_namesakes_apart_and_say_that_a_status_was_not_checked() {
    let run = inputs().run(&[
        "validate",
        "diff/stored.yaml",
        "--crds=diff/widget-crd-new.yaml",
    ]);
    assert_has(
        &run.exits(1).stdout,
        &["Widget/w in team-b", "status-not-checked"],
    );
}

#[test]
fn a_near_miss_is_an_error_and_what_is_skipped_is_named() {
    let run = validate(&inputs(), &["validate/misspelt-kinds.yaml"]).exits(1);
    assert_has(
        &run.stdout,
        &[
            "`Widgit`",
            "`widget`",
            "Skipped 1 Deployment (apps/v1), 1 Ingress (extensions/v1beta1)",
            "2 errors",
        ],
    );
    let sibling = inputs().file("a.yaml", HEAD.replace("Widget", "Gadget"));
    let run = validate(&sibling, &["a.yaml", "-o=json"]).exits(0);
    assert_eq!(
        run.json()["skippedKinds"],
        json!({"Gadget (example.com/v1)": 1})
    );
    assert_has(&run.stderr, &["warning: no object was checked"]);
    let group = inputs().file("a.yaml", HEAD.replace("example", "exmaple"));
    assert_has(
        &validate(&group, &["a.yaml"]).exits(1).stdout,
        &["the group `example.com`"],
    );
}

#[test]
fn a_patch_need_not_be_whole_but_its_fields_are_checked() {
    assert_has(
        &validate(&inputs(), &["validate/patch"]).exits(0).stdout,
        &["2 objects: no problems"],
    );
    let sandbox = inputs().file(
        "validate/patch/patch.yaml",
        format!("{HEAD}spec: {{$patch: merge, mode: C, host: null}}"),
    );
    let alone = validate(&sandbox, &["validate/patch/patch.yaml", "-o=json"]).exits(1);
    assert_eq!(findings(&alone), ["enum .spec.mode"]);
}

#[test]
fn a_generators_files_are_not_read() {
    let sandbox = inputs()
        .file(
            "app/kustomization.yaml",
            "configMapGenerator: [{name: a, files: [key=conf/a.yaml]}]",
        )
        .file("app/conf/a.yaml", "{{ not: [yaml")
        .file("app/w.yaml", format!("{HEAD}spec: {{size: 1}}"));
    assert_has(
        &sandbox.run(&["validate", "app", CRDS]).exits(0).stdout,
        &["1 object: no problems"],
    );
}

#[test]
fn encrypted_values_are_excused_and_the_others_are_not() {
    assert_has(
        &validate(&inputs(), &["validate/sops"]).exits(0).stdout,
        &["2 objects: no problems"],
    );
    let text = inputs()
        .read("validate/sops/w.sops.yaml")
        .replace("size: 1", "size: 101");
    assert_eq!(
        findings(&validate(
            &inputs().file("a.yaml", text),
            &["a.yaml", "-o=json"]
        )),
        ["maximum .spec.size"]
    );
}

#[test]
fn a_variable_is_named_and_can_be_excused() {
    let run = validate(&inputs(), &["validate/variables"]).exits(1);
    assert_eq!(
        run.stdout.matches("must be substituted first").count(),
        3,
        "{}",
        run.stdout
    );
    let excused = validate(&inputs(), &["validate/variables", "--ignore-variables"]).exits(0);
    assert_has(&excused.stdout, &["2 objects: no problems"]);
}

#[test]
fn a_chart_is_no_manifest_and_its_templates_can_be_excluded() {
    let sandbox = inputs().file("validate/helm/values.yaml", "replicas: 1");
    assert_has(
        &validate(&sandbox, &["validate/helm"]).exits(2).stderr,
        &["unrendered template", "--exclude"],
    );
    for glob in ["t.yaml", "helm/t.*", "validate/**/t.yaml"] {
        let run = sandbox
            .run(&["validate", "validate/helm", CRDS, "--exclude", glob])
            .exits(0);
        assert_eq!(run.stdout, "Checked 1 object: no problems\n");
    }
}

#[test]
fn the_configuration_names_the_crds_and_what_to_skip() {
    let settings = "crds: [../widget-crd.yaml]\nexclude: [helm, variables/, example.com/Widgit, widget]\nignoreMissing: true\n";
    let sandbox = inputs().file("validate/.crdgen.yaml", settings);
    let run = sandbox
        .run(&["validate", "validate", "--config=validate/.crdgen.yaml"])
        .exits(0);
    assert_has(
        &run.stdout,
        &[
            "1 Widgit (example.com/v1)",
            "6 objects, skipped 4: no problems",
        ],
    );
    let broken = inputs().file(".crdgen.yaml", "exclude:\n- a/***\n");
    assert_has(
        &validate(&broken, &["validate"]).exits(2).stderr,
        &[".crdgen.yaml:2", "not a glob"],
    );
}

#[test]
fn crds_in_the_input_check_the_objects_beside_them() {
    let (sandbox, bundle) = (inputs(), inputs().read("validate/bundle.yaml"));
    assert_eq!(
        sandbox.pipe(&["validate", "-"], &bundle).exits(0).stdout,
        "Checked 1 object: no problems\n"
    );
    let run = sandbox.pipe(
        &["validate", "-", "-o=json"],
        bundle.replace("size: 1}", "size: 101}"),
    );
    assert_eq!(findings(&run), ["maximum .spec.size"]);
    let twice = sandbox.pipe(
        &["validate", "-", "--crds=diff/widget-crd-new.yaml"],
        &bundle,
    );
    assert_has(
        &twice.exits(2).stderr,
        &["widgets.example.com", "<stdin>", "widget-crd-new.yaml"],
    );
}

#[test]
fn an_error_that_ratcheting_excuses_is_a_warning() {
    let sandbox = inputs().file("a.yaml", format!("{HEAD}spec: {{size: 101}}"));
    let run = validate(&sandbox, &["a.yaml", "--old=a.yaml", "-o=json"]).exits(0);
    assert_eq!(findings(&run), ["ratcheted .spec.size"]);
}

#[test]
fn yaml_is_read_and_refused_as_by_kubectl() {
    for (name, outcome) in [
        ("read-comment-after-separator", "2 objects"),
        ("read-dash-in-list", "1 object"),
        ("refused-directive", "takes no directive"),
        ("refused-escaped-slash", "no such escape"),
        ("refused-question-mark", "quote a value that has `?`"),
        ("refused-tab-on-blank-line", "a tab"),
    ] {
        let run = inputs().run(&[
            "validate",
            &format!("yaml/{name}.yaml"),
            "--crds=yaml/crd.yaml",
        ]);
        let run = run.exits(if name.starts_with("read") { 0 } else { 2 });
        assert_has(&(run.stdout + &run.stderr), &[outcome]);
    }
    let after_end = inputs().file("a.yaml", format!("{HEAD}spec: {{size: 1}}\n...\n{HEAD}"));
    assert_has(
        &validate(&after_end, &["a.yaml"]).exits(0).stderr,
        &["warning: kubectl ignores", "a.yaml:6"],
    );
}

#[test]
fn a_newline_in_anyones_text_starts_no_line_of_output() {
    let key = "a\n::error::x";
    let mut object = widget(json!({key: 1}));
    object["metadata"] = json!({"name": key, "namespace": key});
    let mut crd = widgets(
        json!({"type": "object", key: 1, "required": [key], "properties": {"b": {"type": "string", "pattern": key, "default": "b"}}}),
    );
    let sandbox = inputs()
        .file("object.json", object.to_string())
        .file("crd.json", crd.to_string());
    crd["metadata"]["name"] = json!(key);
    crd["spec"]["names"]["kind"] = json!(key);
    let sandbox = sandbox.file("named.json", crd.to_string()).file(
        "kind.json",
        json!({"apiVersion": key, "kind": key}).to_string(),
    );
    for args in [
        &[
            "validate",
            "object.json",
            "kind.json",
            CRDS,
            "--ignore-missing",
        ][..],
        &["lint", "crd.json", "named.json"],
        &["diff", "widget-crd.yaml", "crd.json"],
        &["emit", "--crds=named.json", "nothing"],
    ] {
        let run = sandbox.run(args);
        let printed = run.stdout + &run.stderr;
        assert_has(&printed, &["::error::"]);
        assert!(
            !printed
                .lines()
                .any(|line| line.trim_start().starts_with("::")),
            "{printed}"
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn diff_takes_a_path_that_is_not_utf8() {
    use std::os::unix::ffi::OsStrExt;
    let sandbox = inputs();
    let path = sandbox
        .path()
        .join(std::ffi::OsStr::from_bytes(b"caf\xe9.yaml"));
    std::fs::write(&path, sandbox.read("widget-crd.yaml")).unwrap();
    let mut diff = std::process::Command::new(env!("CARGO_BIN_EXE_crdgen"));
    let run = diff.arg("diff").args([&path, &path]).output().unwrap();
    assert!(run.status.success(), "{run:?}");
}

/// A Widget CRD whose rules and `oneOf` each look at only some of the fields.
fn with_rules() -> Sandbox {
    let port = json!({"type": "object", "properties": {"host": {"type": "string"}, "number": {"type": "integer"}}});
    let crd = widgets(json!({
        "type": "object",
        "properties": {
            "host": {"type": "string"},
            "mode": {"type": "string", "enum": ["a", "b"]},
            "size": {"type": "integer"},
            "ready": {"type": "boolean"},
            "keyed": {
                "type": "array",
                "items": {"type": "object", "required": ["id"], "properties": {"id": {"type": "string"}}},
                "x-kubernetes-list-type": "map",
                "x-kubernetes-list-map-keys": ["id"],
            },
            "ports": {"type": "array", "maxItems": 9, "items": port},
            "names": {"type": "array", "items": {"type": "string"}, "x-kubernetes-list-type": "set"},
            "source": {
                "type": "object",
                "properties": {"git": {"type": "string"}, "oci": {"type": "string"}},
                "oneOf": [{"required": ["git"]}, {"required": ["oci"]}],
            },
            "tier": {
                "type": "object",
                "properties": {"name": {"type": "string"}},
                "anyOf": [{"properties": {"name": {"enum": ["a"]}}}, {"properties": {"name": {"enum": ["b"]}}}],
            },
        },
        "x-kubernetes-validations": [
            {"rule": "!has(self.ready) || !has(self.size)"},
            {"rule": "!has(self.size) || self.size != 7"},
            {"rule": "!has(self.host) || self.host.endsWith('.com')", "fieldPath": ".mode"},
            {"rule": "!has(self.ports) || self.ports.all(p, has(p.host) && p.number > 0)"},
        ],
    }));
    Sandbox::new().file("widget-crd.yaml", crd.to_string())
}

#[test]
fn a_stand_in_excuses_only_the_checks_that_read_it() {
    for (spec, expected) in [
        ("{host: HIDDEN}", None),
        ("{size: HIDDEN}", None),
        ("{tier: {name: HIDDEN}}", None),
        ("{ports: [{host: a, number: HIDDEN}]}", None),
        ("{ports: HIDDEN}", None),
        ("{ready: HIDDEN}", None),
        ("{keyed: [HIDDEN, HIDDEN]}", None),
        ("{host: HIDDEN, size: 7}", Some("rule .spec")),
        // On its own, an error of this kind keeps the server from running any rule.
        ("{mode: HIDDEN, size: 7}", Some("rule .spec")),
        ("{ports: [{host: HIDDEN, number: 0}]}", Some("rule .spec")),
        (
            "{source: {git: HIDDEN, oci: a}}",
            Some("one-of .spec.source"),
        ),
        (
            "{names: [HIDDEN, HIDDEN]}",
            Some("duplicate .spec.names[1]"),
        ),
    ] {
        for (stand_in, rest) in [("'${A}'", ""), ("'ENC[a]'", "sops: {version: 3.9.0}")] {
            let object = format!("{HEAD}spec: {}\n{rest}", spec.replace("HIDDEN", stand_in));
            let sandbox = with_rules().file("a.yaml", &object);
            let run = validate(&sandbox, &["a.yaml", "--ignore-variables", "-o=json"]);
            assert_eq!(findings(&run), Vec::from_iter(expected), "{object}");
        }
    }
}

#[test]
fn a_variable_is_blamed_only_for_the_errors_that_it_may_cause() {
    let sandbox = with_rules().file("a.yaml", format!("{HEAD}spec: {{host: '${{A}}', size: 7}}"));
    assert_has(
        &validate(&sandbox, &["a.yaml"]).exits(1).stdout,
        &[
            "self.size != 7\n",
            "endsWith('.com'); `${A}` must be substituted first\n",
        ],
    );
}

#[test]
fn an_object_whose_version_is_a_variable_is_said_to_be_unchecked() {
    let sandbox = inputs().file("a.yaml", HEAD.replace("v1", "${VERSION}"));
    let run = validate(&sandbox, &["a.yaml", "--ignore-variables", "-o=json"]).exits(0);
    assert_eq!(findings(&run), ["not-evaluated .apiVersion"]);
}

fn immutable_class() -> Sandbox {
    let class =
        json!({"type": "string", "x-kubernetes-validations": [{"rule": "self == oldSelf"}]});
    let crd = widgets(json!({"type": "object", "properties": {"class": class}}));
    Sandbox::new().file("widget-crd.yaml", crd.to_string())
}

fn of_class(class: &str) -> String {
    format!("{HEAD}spec: {{class: {class}}}")
}

#[test]
fn namesakes_are_paired_with_the_old_object_in_the_same_folder() {
    let mut sandbox = immutable_class();
    for (file, class) in [("w", "a"), ("prod/w", "b"), ("staging/w", "c")] {
        for top in ["old", "apps"] {
            sandbox = sandbox.file(&format!("{top}/{file}.yaml"), of_class(class));
        }
    }
    for new in ["apps", "./apps/prod"] {
        let run = validate(&sandbox, &[new, "--old=old"]).exits(0);
        assert_has(&run.stdout, &[": no problems"]);
    }
    let sandbox = sandbox.file("apps/prod/w.yaml", of_class("c"));
    assert_has(
        &validate(&sandbox, &["apps", "--old=old"]).exits(1).stdout,
        &[
            "self == oldSelf",
            "apps/prod/w.yaml",
            "3 objects: 1 error\n",
        ],
    );
}

#[test]
fn a_pairing_that_could_be_another_is_a_warning() {
    let sandbox = immutable_class()
        .file("old/a.yaml", of_class("a"))
        .file("old/deeper/b.yaml", of_class("b"))
        .file("new.yaml", of_class("b"));
    assert_has(
        &validate(&sandbox, &["new.yaml", "--old=old"])
            .exits(0)
            .stdout,
        &[
            "warning[not-evaluated]",
            "in old/deeper/b.yaml, and not of its namesake in old/a.yaml",
        ],
    );
}

#[test]
fn a_patch_is_never_the_old_object() {
    let sandbox = immutable_class()
        .file("old/base.yaml", of_class("a"))
        .file("old/patch.yaml", format!("{HEAD}spec: {{}}"))
        .file("old/kustomization.yaml", "patches: [{path: patch.yaml}]")
        .file("new.yaml", of_class("b"));
    let run = validate(&sandbox, &["new.yaml", "--old=old", "-o=json"]).exits(1);
    assert_eq!(findings(&run), ["rule .spec.class"]);
}

#[test]
fn an_exclusion_that_starts_here_matches_only_here() {
    let sandbox = inputs()
        .file("charts/w.yaml", format!("{HEAD}spec: {{size: 101}}"))
        .file("apps/charts/w.yaml", format!("{HEAD}spec: {{size: 102}}"));
    let run = validate(&sandbox, &["charts", "apps", "--exclude=./charts"]).exits(1);
    assert_has(&run.stdout, &["102 must be", "1 object: 1 error"]);
    let run = validate(&sandbox, &["apps", "--exclude=!charts"]).exits(2);
    assert_has(&run.stderr, &["cannot take an exclusion back"]);
}

#[test]
fn fluxs_kustomization_under_kustomizes_group_is_not_passed_over() {
    let text = "apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\nspec: {path: a}";
    let run = inputs()
        .file("a.yaml", text)
        .run(&["validate", "a.yaml", CRDS, "-o=json"]);
    assert_eq!(findings(&run), ["unknown-kind .kind"]);
}

#[test]
fn an_unchanged_patch_keeps_its_ratcheting() {
    let mut sandbox = inputs();
    for top in ["old", "new"] {
        sandbox = sandbox
            .file(
                &format!("{top}/base.yaml"),
                format!("{HEAD}spec: {{size: 1}}"),
            )
            .file(
                &format!("{top}/patch.yaml"),
                format!("{HEAD}spec: {{size: 101}}"),
            )
            .file(
                &format!("{top}/kustomization.yaml"),
                "patches: [{path: patch.yaml}]",
            );
    }
    let run = validate(&sandbox, &["new", "--old=old", "-o=json"]).exits(0);
    assert_eq!(findings(&run), ["ratcheted .spec.size"]);
}
