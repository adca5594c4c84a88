//! `crdgen new` and `crdgen init`, with the generators that they write built and run.

use crate::operator::Stack;
use crate::repository::Repository;

const KINDS: &str = r#"
#[derive(kube::CustomResource, serde::Serialize, serde::Deserialize, Clone, Debug, schemars::JsonSchema)]
#[kube(group = "example.com", version = "v1", kind = "RoadSign", namespaced)]
pub struct RoadSignSpec {
    pub height: u32,
}

#[derive(kube::CustomResource, serde::Serialize, serde::Deserialize, Clone, Debug, schemars::JsonSchema)]
#[kube(group = "example.com", version = "v1", kind = "BusStop", namespaced)]
pub struct BusStopSpec {
    pub line: Option<String>,
}
"#;

/// The generator that the operator had before.
const KUBES_OWN: &str = r##"
use kube::CustomResourceExt;

fn main() {
    let sign = serde_yaml::to_string(&roads::RoadSign::crd()).unwrap();
    std::fs::write("crds/road-sign.yaml", format!("# Copyright the authors.\n{sign}")).unwrap();
    let stop = serde_json::to_string_pretty(&roads::BusStop::crd()).unwrap();
    std::fs::write("crds/stops.yaml", stop).unwrap();
}
"##;

fn init_changes_no_shipped_file(stack: Stack, flags: &str, changed: &str) {
    let repository = Repository::new(stack, "roads");
    let manifest = (stack.manifest("roads").replace("[workspace]\n", ""))
        .replace("[dependencies]\n", "[dependencies]\nserde_yaml = \"0.9\"\n");
    // The dependency on crdgen-core stays, so that the first build has the features of all the others.
    repository.write("Cargo.toml", &format!("{manifest}\n[workspace]\n"));
    repository.write("src/lib.rs", KINDS);
    repository.write("src/bin/old-crdgen.rs", KUBES_OWN);
    let old_generator = r#""$CARGO" run --quiet"#;
    repository.shell(&format!("mkdir crds; {old_generator}; commit"), 0);

    let init = format!(r#"crdgen init --path "$CHECKOUT" {flags}"#);
    let said = repository.shell(&init, 0);
    assert!(said.contains("gives the CRDs that are committed"), "{said}");
    assert_eq!(repository.shell("git diff --name-only", 0), changed);
    repository.shell(
        &format!("commit; {init}; cd crds; crdgen generate; crdgen diff"),
        0,
    );
    assert_eq!(repository.shell("git status --short", 0), "");

    let changed_kinds = KINDS
        .replace("pub line:", "pub route:")
        .replace("u32", "u64");
    let forgotten = KINDS
        .split("\n\n")
        .next()
        .unwrap()
        .replace("RoadSign", "Bridge");
    repository.write("src/lib.rs", &(changed_kinds + &forgotten));
    let said = repository.shell("cd src; crdgen diff git:HEAD --fail-on breaking", 1);
    assert!(
        said.contains(".spec.line") && said.contains("declares Bridge"),
        "{said}"
    );
    assert_eq!(
        repository.shell("crdgen generate 2>/dev/null; git diff --numstat crds", 0),
        "1\t1\tcrds/road-sign.yaml\n1\t1\tcrds/stops.yaml\n"
    );
    // What crdgen has edited is what the old generator writes, byte for byte.
    let script = format!("commit; {old_generator}; git status --short");
    assert_eq!(repository.shell(&script, 0), "");
}

#[test]
fn init_adopts_an_operator_on_the_oldest_kube() {
    init_changes_no_shipped_file(Stack::Oldest, "", "Cargo.lock\nCargo.toml\n");
}

#[test]
fn a_standalone_init_adopts_an_operator_on_the_newest_kube() {
    init_changes_no_shipped_file(Stack::Newest, "--standalone", "");
}

#[test]
fn a_new_operator_generates_and_its_ci_passes_before_and_after_the_first_tag() {
    let repository = Repository::new(Stack::Newest, "topics");
    let new = r#"crdgen new . --group mq.example.com --kind Topic --path "$CHECKOUT""#;
    repository.shell(&format!("{new}; make generate; commit; make verify"), 0);
    repository.shell("crdgen lint --deny-warnings; git tag v1; make verify", 0);
    let kinds = repository.read("src/lib.rs");
    repository.write("src/lib.rs", &kinds.replace("maximum = 9", "maximum = 5"));
    let said = repository.shell("make generate; make verify", 2);
    assert!(said.contains("breaking"), "{said}");
}
