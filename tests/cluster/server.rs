//! Talks to the server that `tests/cluster/apiserver` started.

use std::io::Write;
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::thread;
use std::time::{Duration, Instant};

use crdgen::Target;
use serde_json::{Value, json};
use ureq::http::Request;

pub(crate) const CRDS: &str = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";
const JSON: &str = "application/json";

static URL: LazyLock<String> = LazyLock::new(|| {
    std::env::var("KUBE_PROXY").expect("these tests need a server: run `make test-cluster`")
});

static AGENT: LazyLock<ureq::Agent> = LazyLock::new(|| {
    ureq::Agent::config_builder()
        .http_status_as_error(false)
        .proxy(None)
        .timeout_global(Some(Duration::from_secs(120)))
        .build()
        .into()
});

/// The server's answer.
#[derive(Debug)]
pub(crate) struct Reply {
    pub code: u16,
    /// The object, or a `Status` that says why not.
    pub body: Value,
    pub warnings: Vec<String>,
}

impl Reply {
    pub(crate) fn is_ok(&self) -> bool {
        (200..300).contains(&self.code)
    }

    /// Why the request was refused.
    pub(crate) fn message(&self) -> &str {
        self.body["message"].as_str().unwrap_or_default()
    }

    /// The body of a request that must have succeeded.
    #[track_caller]
    pub(crate) fn ok(self) -> Value {
        assert!(self.is_ok(), "refused with {}: {}", self.code, self.body);
        self.body
    }

    /// The message of a request that must have been refused.
    #[track_caller]
    pub(crate) fn refused(self) -> String {
        assert!(!self.is_ok(), "accepted: {}", self.body);
        self.message().to_owned()
    }
}

/// Sends a request. `path` may end in a query, and `body` is a content type and a value.
pub(crate) fn request(method: &str, path: &str, body: Option<(&str, &Value)>) -> Reply {
    let mut reply = None;
    // While the server swaps a CRD's handler, it turns requests away without looking at them.
    wait_until(path, || reply.insert(send(method, path, body)).code != 503);
    reply.unwrap()
}

fn send(method: &str, path: &str, body: Option<(&str, &Value)>) -> Reply {
    let (content_type, text) = body.map_or((JSON, String::new()), |(content_type, value)| {
        (content_type, value.to_string())
    });
    let request = Request::builder()
        .method(method)
        .uri(format!("{}{path}", *URL))
        .header("Accept", JSON)
        .header("Content-Type", content_type)
        .body(text)
        .unwrap();
    let mut response = AGENT.run(request).unwrap();
    let warnings = response.headers().get_all("Warning").iter();
    let warnings = warnings
        .map(|header| String::from_utf8_lossy(header.as_bytes()).into_owned())
        .collect();
    let body = response.body_mut().with_config().limit(u64::MAX);
    let text = body.read_to_string().unwrap();
    Reply {
        code: response.status().as_u16(),
        body: serde_json::from_str(&text).unwrap_or_else(|_| json!({ "message": text })),
        warnings,
    }
}

pub(crate) fn get(path: &str) -> Reply {
    request("GET", path, None)
}

pub(crate) fn create(collection: &str, object: &Value) -> Reply {
    request("POST", collection, Some((JSON, object)))
}

/// What the server would say to a create, and what it would store.
pub(crate) fn dry_run(collection: &str, object: &Value) -> Reply {
    create(&format!("{collection}?dryRun=All"), object)
}

/// An update. The object needs the current `metadata.resourceVersion`.
pub(crate) fn replace(path: &str, object: &Value) -> Reply {
    request("PUT", path, Some((JSON, object)))
}

/// Server-side apply, to an object's path or to its `/status`.
pub(crate) fn apply(path: &str, object: &Value) -> Reply {
    let path = format!("{path}?fieldManager=tests&force=true");
    let body = ("application/apply-patch+yaml", object);
    request("PATCH", &path, Some(body))
}

/// Where the objects of a CRD's version live; for a namespaced kind, those in `default`.
pub(crate) fn collection(crd: &Value, version: &str) -> String {
    let text = |pointer| crd.pointer(pointer).and_then(Value::as_str).unwrap();
    let namespace = match text("/spec/scope") {
        "Namespaced" => "/namespaces/default",
        _ => "",
    };
    let (group, plural) = (text("/spec/group"), text("/spec/names/plural"));
    format!("/apis/{group}/{version}{namespace}/{plural}")
}

/// Creates a CRD, waits until it is served, and gives the collection of its first served version.
///
/// The server delays each create by two seconds during a kind's first five, so install every CRD
/// that a test needs before it creates objects.
#[track_caller]
pub(crate) fn install(crd: &Value) -> String {
    create(CRDS, crd).ok();
    served(crd)
}

/// Waits until a CRD is served, and gives the collection of its first served version.
#[track_caller]
pub(crate) fn served(crd: &Value) -> String {
    let versions = crd["spec"]["versions"].as_array().unwrap();
    let version = versions.iter().find(|version| version["served"] == true);
    let collection = collection(crd, version.unwrap()["name"].as_str().unwrap());
    wait_until(&format!("{collection} of {crd}"), || {
        get(&collection).is_ok()
    });
    collection
}

/// Replaces a CRD's spec, and waits until requests are held to it.
#[track_caller]
pub(crate) fn upgrade(crd: &Value) {
    // Nothing tells when a schema is in force, but a deprecation warning changes along with it.
    let mut marked = crd["spec"].clone();
    for version in marked["versions"].as_array_mut().unwrap() {
        version["deprecated"] = json!(true);
        version["deprecationWarning"] = json!("upgraded");
    }
    let patch = json!([{"op": "replace", "path": "/spec", "value": marked}]);
    let body = ("application/json-patch+json", &patch);
    request("PATCH", &crd_path(crd), Some(body)).ok();
    let collection = served(crd);
    wait_until(&collection, || {
        get(&collection).warnings.concat().contains("upgraded")
    });
}

pub(crate) fn crd_path(crd: &Value) -> String {
    format!("{CRDS}/{}", crd["metadata"]["name"].as_str().unwrap())
}

pub(crate) fn version_of(object: &Value) -> &str {
    let api_version = object["apiVersion"].as_str().unwrap();
    api_version.rsplit('/').next().unwrap()
}

/// The object, in the CRD's group.
pub(crate) fn moved(object: &Value, crd: &Value) -> Value {
    let group = crd["spec"]["group"].as_str().unwrap();
    let mut moved = object.clone();
    moved["apiVersion"] = json!(format!("{group}/{}", version_of(object)));
    moved
}

/// The server's exact version, such as `v1.34.3`.
pub(crate) fn release() -> String {
    let version = get("/version").ok();
    version["gitVersion"].as_str().unwrap().to_owned()
}

/// The server's Kubernetes version.
pub(crate) fn target() -> Target {
    release().parse().unwrap()
}

/// Polls for something that the server does in the background.
#[track_caller]
pub(crate) fn wait_until(what: &str, mut done: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(120);
    while !done() {
        assert!(Instant::now() < deadline, "gave up waiting for {what}");
        thread::sleep(Duration::from_millis(100));
    }
}

/// What a program printed.
#[derive(Debug)]
pub(crate) struct Ran {
    pub success: bool,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    /// The output of a program that must have succeeded with no warning.
    #[track_caller]
    pub(crate) fn ok(self) -> String {
        assert!(self.success && self.stderr.is_empty(), "{self:#?}");
        self.stdout
    }
}

pub(crate) fn kubectl(args: &[&str]) -> Ran {
    run("kubectl", args, "")
}

/// Runs a client of the server, such as kubectl or helm, with `stdin` as its input.
pub(crate) fn run(program: &str, args: &[&str], stdin: &str) -> Ran {
    // Outside the script, a client would talk to the cluster of whoever runs the tests.
    LazyLock::force(&URL);
    let mut child = Command::new(program)
        .args(args)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap_or_else(|error| panic!("cannot run {program}, which must be on PATH: {error}"));
    let mut pipe = child.stdin.take().unwrap();
    let output = thread::scope(|scope| {
        scope.spawn(move || pipe.write_all(stdin.as_bytes()));
        child.wait_with_output().unwrap()
    });
    Ran {
        success: output.status.success(),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
    }
}
