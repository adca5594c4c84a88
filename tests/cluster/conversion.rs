//! The example's conversion webhook on loopback, through the whole life of v1alpha1.

use std::net::{TcpListener, TcpStream};
use std::process::Command;
use std::sync::LazyLock;

use crdgen::{Crds, Patch, Registry, Resource, Role, Webhook};
use serde_json::{Value, json};

use crate::common::manual::blocks;
use crate::common::{Sandbox, body, widgets};
use crate::operator::{INSTALLED, Running, emitted};
use crate::server::{self, Reply, kubectl};

const OLD: &str = "v1alpha1";
const NEW: &str = "v1";
const TIME: &str = "2030-01-01T00:00:00Z";

fn path(version: &str, rest: &str) -> String {
    format!("/apis/example.com/{version}/namespaces/default/backups{rest}")
}

fn backup(version: &str, name: &str, spec: Value) -> Value {
    json!({"apiVersion": format!("example.com/{version}"), "kind": "Backup", "metadata": {"name": name}, "spec": spec})
}

fn merge(path: &str, patch: &Value) -> Reply {
    server::request("PATCH", path, Some(("application/merge-patch+json", patch)))
}

fn apply(manager: &str, object: &Value) -> Reply {
    let name = object["metadata"]["name"].as_str().unwrap();
    let path = path(
        server::version_of(object),
        &format!("/{name}?fieldManager={manager}&force=true"),
    );
    server::request(
        "PATCH",
        &path,
        Some(("application/apply-patch+yaml", object)),
    )
}

/// Starts the example's webhook, and gives the `spec.conversion` that leads to it.
fn serve(example: &Sandbox) -> (Running, Value) {
    let certificate = "req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=webhook -addext subjectAltName=IP:127.0.0.1";
    let mut openssl = Command::new("openssl");
    let made = openssl
        .args(certificate.split(' '))
        .current_dir(example.path())
        .output();
    assert!(made.unwrap().status.success());
    let address = TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap();
    let mut program = Command::new(example.program());
    program.args(["serve", &address.to_string(), "cert.pem", "key.pem"]);
    let running = Running(program.current_dir(example.path()).spawn().unwrap());
    server::wait_until("the webhook", || TcpStream::connect(address).is_ok());

    let webhook =
        Webhook::url(format!("https://{address}/convert")).ca_bundle(example.read("cert.pem"));
    let options = crdgen::Options::new().conversion(webhook);
    let crd = crate::common::types::only_crd(
        &crdgen::registry![crate::common::types::Widget<bool> => options],
    );
    (running, crd["spec"]["conversion"].clone())
}

/// Replaces the CRD's spec, and waits until the server uses it. `label` must be new.
fn install(crd: &Value, label: &str) {
    let mut spec = crd["spec"].clone();
    spec["versions"][0]["deprecated"] = json!(true);
    spec["versions"][0]["deprecationWarning"] = json!(label);
    let patch = json!([{"op": "replace", "path": "/spec", "value": spec}]);
    server::request(
        "PATCH",
        &server::crd_path(crd),
        Some(("application/json-patch+json", &patch)),
    )
    .ok();
    server::wait_until(label, || {
        server::get(&path(NEW, "/none"))
            .warnings
            .concat()
            .contains(label)
    });
}

fn store(crd: &mut Value, version: &str) {
    for one in crd["spec"]["versions"].as_array_mut().unwrap() {
        one["storage"] = json!(one["name"] == version);
    }
    install(crd, &format!("stored as {version} now"));
}

fn listed(version: &str) -> Vec<Value> {
    let list = server::get(&path(version, "")).ok();
    list["items"].as_array().unwrap().iter().map(body).collect()
}

/// Runs commands of the manual with no more rights than `Role::migrates` gives.
fn run_as_migrator(commands: &str) {
    let script = format!(
        "kubectl() {{ command kubectl --as=system:serviceaccount:default:migrator \"$@\"; }}\n{commands}"
    );
    let ran = server::run("sh", &["-ec", &script], "");
    assert!(ran.success, "{ran:#?}");
}

#[test]
fn nothing_is_lost_from_the_first_object_to_the_removal_of_the_old_version() {
    LazyLock::force(&INSTALLED);
    let role = Role::new("migrator", "default").migrates(Resource::new("example.com", "backups"));
    let manifests = json!({"apiVersion": "v1", "kind": "List", "items": Registry::new().role(role).manifests().unwrap()});
    server::run("kubectl", &["apply", "-f-"], &manifests.to_string()).ok();
    let example = Sandbox::of_example();
    let (webhook, conversion) = serve(&example);
    let mut crd = emitted(&[]);
    crd["spec"]["conversion"] = conversion;
    store(&mut crd, OLD);

    let plain = json!({"claimName": "data", "schedule": "0 3 * * *", "bucket": "b"});
    server::create(&path(OLD, ""), &backup(OLD, "plain", plain.clone())).ok();
    let mut rich = json!({
        "claimName": "data", "schedule": "0 3 * * *", "keep": 30,
        "target": {"type": "Volume", "claimName": "copy"},
        "pod": {"nodeSelector": {"disk": "ssd"}},
    });
    let created = server::create(&path(NEW, ""), &backup(NEW, "rich", rich.clone())).ok();
    assert_eq!(created["spec"], rich);

    merge(
        &path(OLD, "/rich"),
        &json!({"spec": {"schedule": "@daily"}}),
    )
    .ok();
    rich["schedule"] = json!("@daily");
    let ready = json!([{"type": "Ready", "status": "True", "reason": "Ran", "message": "", "lastTransitionTime": TIME}]);
    merge(
        &path(NEW, "/rich/status"),
        &json!({"status": {"conditions": ready}}),
    )
    .ok();
    merge(
        &path(OLD, "/rich/status"),
        &json!({"status": {"lastBackup": TIME}}),
    )
    .ok();
    let read = server::get(&path(NEW, "/rich")).ok();
    assert_eq!(read["spec"], rich);
    assert_eq!(
        read["status"],
        json!({"conditions": ready, "lastSuccess": TIME})
    );

    store(&mut crd, NEW);
    apply("first", &backup(OLD, "applied", plain)).ok();
    let mut applied = json!({
        "claimName": "data", "schedule": "0 3 * * *", "keep": 2,
        "target": {"type": "S3", "bucket": "b", "endpoint": "https://s3.example.com"},
    });
    assert_eq!(
        apply("first", &backup(NEW, "applied", applied.clone())).ok()["spec"],
        applied
    );
    for schedule in ["@hourly", "@weekly"] {
        apply(
            "second",
            &backup(OLD, "applied", json!({"schedule": schedule})),
        )
        .ok();
    }
    applied["schedule"] = json!("@weekly");

    // Two objects are stored as v1alpha1, and one as v1.
    let before = listed(NEW);
    let upgraded = json!({"claimName": "data", "schedule": "0 3 * * *", "keep": 7, "target": {"type": "S3", "bucket": "b"}});
    assert_eq!(
        Vec::from_iter(before.iter().map(|one| &one["spec"])),
        [&applied, &upgraded, &rich]
    );
    assert_eq!(
        Vec::from_iter(listed(OLD).iter().map(|one| one["spec"]["bucket"].clone())),
        ["b", "b", ""]
    );

    let [migrate, trim, clean] = blocks("docs/versions.md", "sh").try_into().unwrap();
    run_as_migrator(&migrate);
    run_as_migrator(&trim);
    crd["spec"]["versions"][1]["served"] = json!(false);
    install(&crd, "no longer served");
    run_as_migrator(&clean);
    crd["spec"]["versions"].as_array_mut().unwrap().pop();
    crd["spec"]["conversion"].take();
    install(&crd, "removed");
    drop(webhook);

    assert_eq!(listed(NEW), before);
    for name in ["applied", "plain", "rich"] {
        apply("third", &backup(NEW, name, json!({"keep": 9}))).ok();
    }
    let stored = kubectl(&[
        "get",
        "crd",
        "backups.example.com",
        "-o=jsonpath={.status.storedVersions}",
    ]);
    assert_eq!(stored.ok(), r#"["v1"]"#);
}

#[test]
fn a_patch_gets_the_verdict_of_the_server() {
    let list = json!({"type": "array", "items": {"type": "integer"}});
    let spec = json!({"type": "object", "properties": {"size": {"type": "integer", "minimum": 1}, "more": {"type": "integer"}, "list": list}});
    let crd = crate::common::in_group(widgets(spec), "patched.example.com");
    let crds = Crds::parse("widgets", &crd.to_string()).unwrap();
    let collection = server::install(&crd);
    let widget = server::moved(
        &crate::common::widget(json!({"size": 1, "list": [1, 2]})),
        &crd,
    );
    let old = server::create(&collection, &widget).ok();
    let operations = json!([
        {"op": "add", "path": "/spec/list/-", "value": 3},
        {"op": "add", "path": "/spec/list/2", "value": 3},
        {"op": "add", "path": "/spec/list/3", "value": 3},
        {"op": "add", "path": "/spec/none/size", "value": 3},
        {"op": "remove", "path": "/spec/list/-1"},
        {"op": "remove", "path": "/spec/more"},
        {"op": "replace", "path": "/spec/list/0", "value": 5},
        {"op": "replace", "path": "/spec/list/2", "value": 5},
        {"op": "replace", "path": "/spec/more", "value": 5},
        {"op": "replace", "path": "/spec/size", "value": 0},
        {"op": "move", "from": "/spec/size", "path": "/spec/more"},
        {"op": "copy", "from": "/spec/size", "path": "/spec/list/0"},
        {"op": "test", "path": "/spec/size", "value": 1},
        {"op": "test", "path": "/spec/size", "value": 2},
        {"op": "test", "path": "/spec/more", "value": null},
    ]);
    let json_patches = operations
        .as_array()
        .unwrap()
        .iter()
        .map(|one| json!([one]));
    let merges = [
        json!({"size": null, "list": [7]}),
        json!({"size": 0}),
        json!({"sise": 2}),
    ];
    let url = format!("{collection}/a?dryRun=All&fieldValidation=Strict");
    let mut disagreements = Vec::new();
    for sent in json_patches.chain(merges.map(|spec| json!({"spec": spec}))) {
        let (content_type, patch) = if sent.is_array() {
            ("application/json-patch+json", Patch::Json(sent.clone()))
        } else {
            ("application/merge-patch+json", Patch::Merge(sent.clone()))
        };
        let reply = server::request("PATCH", &url, Some((content_type, &sent)));
        if crds.validate_patch(&patch, &old).stored().map(body)
            != reply.is_ok().then(|| body(&reply.body))
        {
            disagreements.push(format!("{sent}: {}", reply.body));
        }
    }
    assert_eq!(disagreements, [""; 0]);
}
