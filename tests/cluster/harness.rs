//! The helpers in `server` mean what the other tests take them to mean.

use serde_json::json;

use crate::server::{self, kubectl};

#[test]
fn a_dry_run_stores_nothing_and_a_create_does() {
    let schema = json!({"type": "object", "properties": {"size": {"type": "integer"}}});
    let probes = server::install(&json!({
        "metadata": {"name": "probes.harness.example.com"},
        "spec": {
            "group": "harness.example.com",
            "names": {"kind": "Probe", "plural": "probes"},
            "scope": "Namespaced",
            "versions": [
                {"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": schema}},
            ],
        },
    }));
    let mut probe = json!({
        "apiVersion": "harness.example.com/v1",
        "kind": "Probe",
        "metadata": {"name": "a"},
        "size": 1,
        "unknown": true,
    });
    let path = format!("{probes}/a");

    assert!(server::dry_run(&probes, &probe).warnings[0].contains("unknown field"));
    assert!(server::get(&path).refused().contains("not found"));

    let mut stored = server::create(&probes, &probe).ok();
    stored["size"] = json!(2);
    assert_eq!(server::replace(&path, &stored).ok()["size"], 2);

    probe.as_object_mut().unwrap().remove("unknown");
    server::apply(&path, &probe).ok();
    let name = "probes.harness.example.com/a";
    assert_eq!(kubectl(&["get", name, "-o=jsonpath={.size}"]).ok(), "1");
}
