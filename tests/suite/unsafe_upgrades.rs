//! Upgrades that look harmless and fail on a server, each beside a near miss that is compatible.

use serde_json::{Value, json};

use crate::assert_has;
use crate::common::{Sandbox, changes, stream, widget, widgets};
use crate::diff::{between, fields, verdicts};
use crate::release_gate::column;

const NOTHING: [&str; 0] = [];

/// The changes that are not compatible, as `severity rule path`.
fn harms(old: &Value, new: &Value) -> Vec<String> {
    let mut verdicts = verdicts(old, new);
    verdicts.retain(|verdict| !verdict.starts_with("compatible"));
    verdicts
}

fn ruled(mut schema: Value, rule: &str) -> Value {
    schema["x-kubernetes-validations"] = json!([{"rule": rule}]);
    schema
}

fn object(properties: Value) -> Value {
    json!({"type": "object", "properties": properties})
}

/// `crd` with the first version of `other` as one more, which is served and not stored.
fn with_version(crd: &Value, name: &str, other: &Value) -> Value {
    let mut version = other["spec"]["versions"][0].clone();
    (version["name"], version["storage"]) = (json!(name), json!(false));
    let mut crd = crd.clone();
    crd["spec"]["versions"]
        .as_array_mut()
        .unwrap()
        .push(version);
    crd
}

fn named(kind: &str, short_names: &[&str]) -> Value {
    let mut crd = widgets(json!({"type": "string"}));
    let plural = format!("{}s", kind.to_lowercase());
    crd["metadata"]["name"] = json!(format!("{plural}.example.com"));
    crd["spec"]["names"] = json!({"kind": kind, "plural": plural, "shortNames": short_names});
    crd
}

#[test]
fn a_new_version_that_allows_less_is_for_review_unless_a_webhook_converts_it() {
    let at_most = |most| fields(json!({"size": {"type": "integer", "maximum": most}}));
    let old = at_most(5);
    assert_eq!(harms(&old, &with_version(&old, "v2", &at_most(9))), NOTHING);
    let mut new = with_version(&old, "v2", &at_most(3));
    assert_eq!(harms(&old, &new), ["review stricter-version .spec.size"]);

    let mut unserved = new.clone();
    unserved["spec"]["versions"][1]["served"] = json!(false);
    assert_eq!(harms(&old, &unserved), NOTHING);
    assert_eq!(
        harms(&unserved, &new),
        ["review stricter-version .spec.size"]
    );

    let webhook =
        json!({"clientConfig": {"url": "https://example.com"}, "conversionReviewVersions": ["v1"]});
    new["spec"]["conversion"] = json!({"strategy": "Webhook", "webhook": webhook});
    assert_eq!(
        harms(&old, &new),
        ["review conversion-changed .spec.conversion"]
    );
}

#[test]
fn a_crd_that_grows_past_the_limit_of_client_side_apply_is_for_review_once() {
    let of_kib =
        |kib: usize| widgets(json!({"type": "string", "description": "a".repeat(kib << 10)}));
    assert_eq!(harms(&of_kib(200), &of_kib(250)), NOTHING);
    assert_eq!(
        harms(&of_kib(250), &of_kib(260)),
        ["review crd-too-large ."]
    );
    assert_eq!(harms(&of_kib(260), &of_kib(300)), NOTHING);
}

#[test]
fn a_rule_that_is_always_true_is_for_review_if_an_old_list_can_be_too_long_for_it() {
    let list = |most| json!({"type": "array", "maxItems": most, "items": {"type": "integer"}});
    let with_rule = |most| widgets(ruled(list(most), "self.all(a, self.all(b, true))"));
    assert_eq!(harms(&widgets(list(100)), &with_rule(100)), NOTHING);
    assert_eq!(harms(&widgets(list(100)), &with_rule(1000)), NOTHING);
    let found = changes(&widgets(list(1000)), &with_rule(1000));
    assert_eq!(
        column(&json!(found), &["severity", "rule"]),
        ["review rule-added"]
    );
    assert_has(&found[0]["message"].to_string(), &["run-time cost limit"]);

    let about_new_list =
        "!has(self.ports) || self.ports.all(a, self.ports.all(b, a + b > 0 || true))";
    let new = widgets(ruled(object(json!({"ports": list(800)})), about_new_list));
    assert_eq!(harms(&fields(json!({})), &new), NOTHING);
}

#[test]
fn cheap_rules_can_pass_the_limit_of_a_whole_object_together() {
    let lists = |rules: usize| {
        let rule = |nth| json!({"rule": format!("self.all(a, self.all(b, true || {nth} > 0))")});
        let rules = Vec::from_iter((0..rules).map(rule));
        let inner = json!({"type": "array", "maxItems": 100, "items": {"type": "integer"}, "x-kubernetes-validations": rules});
        widgets(json!({"type": "array", "maxItems": 200, "items": inner}))
    };
    assert_eq!(harms(&lists(0), &lists(1)), NOTHING);
    assert_eq!(harms(&lists(1), &lists(2)), ["review rule-added .spec[]"]);
}

fn immutable(properties: Value) -> Value {
    widgets(ruled(object(properties), "self == oldSelf"))
}

#[test]
fn a_default_that_is_unequal_to_itself_breaks_an_immutable_parent() {
    let set_of = |ty| {
        let set = json!({"type": "array", "maxItems": 4, "x-kubernetes-list-type": "set", "items": {"type": ty}, "default": [1]});
        immutable(json!({"a": {"type": "string"}, "b": set}))
    };
    let old = immutable(json!({"a": {"type": "string"}}));
    assert_eq!(harms(&old, &set_of("integer")), NOTHING);
    assert_eq!(
        harms(&old, &set_of("number")),
        ["breaking default-trips-rule .spec.b"]
    );
    let witness = &changes(&old, &set_of("number"))[0]["updateWitness"];
    assert!(witness["to"].is_object() && witness["from"] == witness["to"]);
}

#[test]
fn a_default_that_the_storage_version_lacks_breaks_an_immutable_parent() {
    let plain = json!({"a": {"type": "string"}});
    let defaulted = json!({"a": {"type": "string"}, "b": {"type": "integer", "default": 1}});
    let crd = |stored: &Value, served: &Value| {
        with_version(&fields(stored.clone()), "v2", &immutable(served.clone()))
    };
    let (old, new) = (crd(&plain, &plain), crd(&plain, &defaulted));
    assert_eq!(harms(&old, &new), ["breaking default-trips-rule .spec.b"]);
    assert_eq!(harms(&old, &crd(&defaulted, &defaulted)), NOTHING);

    let mut unchanged = widget(json!({"a": "x"}));
    unchanged["apiVersion"] = json!("example.com/v2");
    let update = |crd: Value| {
        let sandbox = Sandbox::new().file("crd.json", crd.to_string());
        (sandbox.file("a.json", unchanged.to_string())).run(&[
            "validate",
            "a.json",
            "--old=a.json",
            "--crds=crd.json",
        ])
    };
    assert_has(&update(new).exits(1).stdout, &["self == oldSelf"]);
    update(crd(&defaulted, &defaulted)).exits(0);
}

#[test]
fn a_string_format_without_a_type_refuses_numbers() {
    let any = |format: Option<&str>| {
        fields(json!({"a": {"x-kubernetes-preserve-unknown-fields": true, "format": format}}))
    };
    let dated = |ty| fields(json!({"a": {"type": ty, "format": "date"}}));
    let breaks = ["breaking format-changed .spec.a"];
    assert_eq!(harms(&any(None), &any(Some("password"))), breaks);
    assert_eq!(harms(&dated("integer"), &any(Some("date"))), breaks);
    assert_eq!(harms(&dated("string"), &any(Some("date"))), NOTHING);
    assert_eq!(harms(&any(None), &any(Some("unheard-of"))), NOTHING);

    let port = json!({"x-kubernetes-int-or-string": true});
    let mut in_branch = port.clone();
    in_branch["allOf"] = json!([{"format": "password"}]);
    assert_eq!(
        harms(&widgets(port), &widgets(in_branch)),
        ["breaking junctor-changed .spec"]
    );
}

#[test]
fn embedded_metadata_that_becomes_a_map_of_strings_refuses_labels() {
    let embedding = |metadata: Value| {
        let mut resource = object(json!({"metadata": metadata}));
        resource["x-kubernetes-embedded-resource"] = json!(true);
        widgets(resource)
    };
    let old = embedding(object(json!({"name": {"type": "string"}})));
    let new = embedding(json!({"type": "object", "additionalProperties": {"type": "string"}}));
    assert_eq!(harms(&old, &new), ["breaking type-changed .spec.metadata"]);
    assert!(changes(&old, &new)[0]["witness"]["spec"]["metadata"]["labels"].is_object());
}

#[test]
fn a_new_name_that_is_in_use_is_blamed_on_the_crd_that_asks_for_it() {
    let clashes = |old: &[Value], new: &[Value]| {
        let sandbox = Sandbox::new()
            .file("old", stream(old))
            .file("new", stream(new));
        let report = sandbox.run(&["diff", "old", "new", "-o=json"]).json();
        let mut rows = column(&report["changes"], &["rule", "severity", "resource", "new"]);
        rows.retain(|row| row.starts_with("name-clash"));
        rows
    };
    let (pen, pond) = (|short| named("Pen", short), |short| named("Pond", short));
    let both = [pen(&["pn"]), pond(&["pn"])];
    assert_eq!(
        clashes(&[pen(&[]), pond(&["pn"])], &both),
        ["name-clash review pens.example.com pn"]
    );
    assert_eq!(
        clashes(&[pen(&[])], &[pen(&[]), pond(&["pen"])]),
        ["name-clash review ponds.example.com pen"]
    );
    assert_eq!(
        clashes(&[pen(&[])], &[pen(&["pen"])]),
        ["name-clash review pens.example.com pen"]
    );
    assert_eq!(clashes(&[pen(&[])], &[pen(&[]), pond(&["pond"])]), NOTHING);
    assert_eq!(clashes(&both, &both), NOTHING);
}

#[test]
fn lint_warns_of_a_name_that_two_files_of_one_group_share() {
    let lint = |other: Value| {
        let sandbox = Sandbox::new()
            .file("crds/a.json", named("Pen", &["pn"]).to_string())
            .file("crds/b.json", other.to_string());
        let report = sandbox.run(&["lint", "crds", "-o=json"]).exits(0).json();
        column(
            &report["findings"],
            &["severity", "rule", "resource", "path"],
        )
    };
    assert_eq!(
        lint(named("Pond", &["pd", "pn"])),
        ["warning name-clash ponds.example.com .spec.names.shortNames[1]"]
    );
    assert_eq!(
        lint(named("PenList", &["pl"])),
        ["warning name-clash penlists.example.com .spec.names.kind"]
    );
    assert_eq!(lint(named("Pen", &["pn"])), NOTHING);
    let elsewhere = crate::common::in_group(named("Pond", &["pn"]), "example.org");
    assert_eq!(lint(elsewhere), NOTHING);
}

#[test]
fn each_annotation_is_told_apart_and_a_lost_safeguard_is_for_review() {
    let annotated = |annotations: Value| {
        let mut crd = fields(json!({}));
        crd["metadata"]["annotations"] = annotations;
        crd
    };
    let old = annotated(
        json!({"a": "1", "b": "1", "cert-manager.io/inject-ca-from": "a/b", "helm.sh/resource-policy": "keep"}),
    );
    let new = annotated(json!({"b": "2", "c": "1"}));
    let rows = column(&json!(changes(&old, &new)), &["severity", "message"]);
    assert_eq!(
        Vec::from_iter(rows.iter().map(|row| row.split(';').next().unwrap())),
        [
            "review the CRD's annotation `cert-manager.io/inject-ca-from` was removed",
            "review the CRD's annotation `helm.sh/resource-policy` was removed",
            "compatible the CRD's annotation `a` was removed",
            "compatible the CRD's annotation `b` has another value",
            "compatible the CRD's annotation `c` was added",
        ]
    );
    assert_eq!(harms(&new, &old), NOTHING);
}

#[test]
fn a_one_of_that_gains_a_branch_is_compatible_only_for_a_new_field() {
    let at_most_one = |declared: &[&str], branches: &[&str]| {
        let text = |name: &&str| (name.to_string(), json!({"type": "string"}));
        let mut spec = object(declared.iter().map(text).collect());
        let mut cases = Vec::from_iter(branches.iter().map(|name| json!({"required": [name]})));
        cases.push(json!({"not": {"anyOf": cases}}));
        spec["oneOf"] = json!(cases);
        widgets(spec)
    };
    let (two, three) = (["a", "b"], ["a", "b", "c"]);
    let new = at_most_one(&three, &three);
    assert_eq!(harms(&at_most_one(&two, &two), &new), NOTHING);
    assert_eq!(harms(&at_most_one(&["a"], &["a"]), &new), NOTHING);
    assert_eq!(
        harms(&at_most_one(&three, &two), &new),
        ["breaking junctor-changed .spec"]
    );
}

#[test]
fn a_null_that_is_now_kept_has_a_witness_if_a_check_above_refuses_it() {
    let map = |nullable| json!({"type": "object", "maxProperties": 9, "additionalProperties": {"type": "string", "maxLength": 9, "nullable": nullable}});
    let exclusive = |nullable| {
        let mut spec =
            object(json!({"a": {"type": "string", "nullable": nullable}, "b": {"type": "string"}}));
        spec["not"] = json!({"required": ["a", "b"]});
        spec
    };
    let counted = |nullable| ruled(map(nullable), "self.size() <= 2");
    let from_above = |nullable| {
        let spec = object(json!({"env": map(nullable), "strict": {"type": "boolean"}}));
        ruled(
            spec,
            "!has(self.strict) || !has(self.env) || self.env.all(key, self.env[key].size() >= 0)",
        )
    };
    let specs: [&dyn Fn(bool) -> Value; 3] = [&exclusive, &counted, &from_above];
    for spec in specs {
        let change = &changes(&widgets(spec(false)), &widgets(spec(true)))[0];
        assert_eq!(change["effect"], "refused", "{}", spec(true));
        assert_has(&change["witness"]["spec"].to_string(), &["null"]);
    }
}

#[test]
fn a_witness_under_status_is_a_write_that_the_status_subresource_refuses() {
    let with_status = |status: Value| {
        let mut crd = fields(json!({}));
        let version = &mut crd["spec"]["versions"][0];
        version["subresources"] = json!({"status": {}});
        version["schema"]["openAPIV3Schema"]["properties"]["status"] = status;
        crd
    };
    let number = json!({"type": "integer"});
    let old = with_status(number.clone());
    let change = &changes(&old, &with_status(ruled(number, "self >= oldSelf")))[0];
    let [from, to] =
        ["from", "to"].map(|end| change["statusUpdateWitness"][end]["status"].as_i64());
    assert!(change["updateWitness"].is_null() && to.unwrap() < from.unwrap());

    // A write to `/status` skips the checks of an embedded resource.
    let open = json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true});
    let mut embedded = open.clone();
    embedded["x-kubernetes-embedded-resource"] = json!(true);
    let [old, new] = [open, embedded].map(|held| with_status(object(json!({"held": held}))));
    let change = &changes(&old, &new)[0];
    assert_ne!(change["severity"], "compatible");
    assert_ne!(change["effect"], "refused", "{change}");
}

/// Each object's verdict and the rules of its findings, and the exit code of `--fail-on hit`.
fn upgrade(sandbox: &Sandbox, objects: &[Value]) -> (Vec<String>, i32) {
    let args = [
        "diff",
        "old.json",
        "new.json",
        "--objects=-",
        "--fail-on=hit",
        "-o=json",
    ];
    let run = sandbox.pipe(&args, stream(objects));
    let row = |object: &Value| {
        let rules = column(&object["findings"], &["rule"]).join(" ");
        format!("{} {rules}", object["verdict"].as_str().unwrap())
            .trim()
            .to_owned()
    };
    let rows = run.json()["objects"]
        .as_array()
        .unwrap()
        .iter()
        .map(row)
        .collect();
    (rows, run.code)
}

#[test]
fn a_removed_version_hits_the_objects_whose_managed_fields_name_it() {
    let new = fields(json!({}));
    let mut old = with_version(&new, "v1alpha1", &new);
    old["spec"]["versions"][1]["served"] = json!(false);
    old["status"] = json!({"storedVersions": ["v1"]});
    let sandbox = between(&old, &new).file(".crdgen.yaml", "alphaMayBreak: true\n");
    let exported = |managed_fields: Value| {
        let mut object = widget(json!({}));
        object["metadata"] = json!({"name": "a", "uid": "1", "managedFields": managed_fields});
        upgrade(&sandbox, &[object])
    };
    let managed_in =
        |version| json!([{"apiVersion": format!("example.com/{version}"), "manager": "a"}]);
    assert_eq!(exported(managed_in("v1")), (vec!["unaffected".into()], 0));
    assert_eq!(
        exported(managed_in("v1alpha1")),
        (vec!["at-risk server-side-apply".into()], 1)
    );
    assert_eq!(
        exported(Value::Null),
        (vec!["at-risk next-write".into()], 1)
    );
}

#[test]
fn a_stricter_version_hits_only_the_objects_that_it_refuses() {
    let at_most = |most| fields(json!({"size": {"type": "integer", "maximum": most}}));
    let sandbox = between(&at_most(5), &with_version(&at_most(5), "v2", &at_most(3)));
    let of_size = |size| upgrade(&sandbox, &[widget(json!({"size": size}))]);
    assert_eq!(of_size(3), (vec!["unaffected".into()], 0));
    assert_eq!(of_size(4), (vec!["at-risk next-write".into()], 1));
}

#[test]
fn the_report_shows_why_the_gate_on_hits_fails() {
    let text = json!({"type": "string", "maxLength": 9});
    let old = fields(json!({"a": text}));
    let sandbox = between(&old, &fields(json!({"a": ruled(text, "self == oldSelf")})));
    let (with, without) = (widget(json!({"a": "x"})), widget(json!({})));
    assert_eq!(
        upgrade(&sandbox, &[without]),
        (vec!["unaffected".into()], 0)
    );
    assert_eq!(
        upgrade(&sandbox, &[with]),
        (vec!["at-risk next-write".into()], 1)
    );

    let mut moved = old.clone();
    moved["spec"]["scope"] = json!("Cluster");
    let none = json!({"apiVersion": "v1", "kind": "List", "items": []});
    let args = [
        "diff",
        "old.json",
        "new.json",
        "--objects=-",
        "--fail-on=hit",
    ];
    let run = between(&old, &moved).pipe(&args, none.to_string()).exits(1);
    assert_has(&run.stdout, &["the server refuses 1 CRD"]);
}

#[test]
fn what_only_server_side_apply_refuses_is_told_for_each_object() {
    let (text, number) = (json!({"type": "string"}), json!({"type": "integer"}));
    let list = json!({"type": "array", "items": text});
    let mut set = list.clone();
    set["x-kubernetes-list-type"] = json!("set");
    let old =
        fields(json!({"tags": list, "size": text, "gone": text, "share": {"type": "number"}}));
    let new = fields(json!({"tags": set, "size": number, "share": number}));
    let specs = [
        json!({"tags": ["a", "a"]}),
        json!({"size": "3"}),
        json!({"gone": "x"}),
        // Server-side apply takes any number for an integer, and then ratcheting excuses it.
        json!({"share": 1.5}),
    ];
    let objects = Vec::from_iter(specs.into_iter().enumerate().map(|(nth, spec)| {
        let mut object = widget(spec);
        object["metadata"]["name"] = json!(format!("n{nth}"));
        object
    }));
    let sandbox = between(&old, &new).file("stored.json", stream(&objects));
    assert_eq!(
        upgrade(&sandbox, &objects).0,
        [
            "invalid duplicate server-side-apply",
            "invalid type server-side-apply",
            "loses-data value-dropped server-side-apply",
            "invalid type",
        ]
    );

    let refusals = |manifests: &[Value]| {
        let args = [
            "validate",
            "-",
            "--old=stored.json",
            "--crds=new.json",
            "--unknown-fields=warn",
            "-o=json",
        ];
        let report = sandbox.pipe(&args, stream(manifests)).exits(0).json();
        let objects = report["objects"].as_array().unwrap().iter();
        let rows = objects.flat_map(|object| column(&object["findings"], &["rule", "path"]));
        Vec::from_iter(
            rows.filter_map(|row| Some(row.strip_prefix("server-side-apply ")?.to_owned())),
        )
    };
    assert_eq!(
        refusals(&objects),
        [".spec.tags[1]", ".spec.size", ".spec.gone"]
    );
    let mut corrected = objects;
    corrected
        .iter_mut()
        .for_each(|object| object["spec"] = json!({"size": 3}));
    assert_eq!(refusals(&corrected), [".spec.size"]);
}
