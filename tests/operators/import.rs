//! Imported code compiles, generates the CRDs that it came from, and loses nothing of an object.

use std::sync::LazyLock;

use crdgen::{Crds, Target};
use crdgen_engine::sample::Sampler;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::common::random::{Random, parsed, rounds};
use crate::common::{Sandbox, body, in_group, keeps, stream};
use crate::operator::Stack;

const NAME: &str = "imported";
const SETS: [&str; 4] = ["awkward", "bundled", "random", "troublesome"];
const FORMS: [(&str, &[&str]); 3] = [
    ("exact", &["--exact", "--registry"]),
    ("plain", &["--registry"]),
    ("client", &["--client"]),
];

/// `imported MODULE` writes back the objects on stdin. Any other command is crdgen's.
const MAIN: &str = r#"
use serde_json::Value;

fn echo<K>(object: &Value) -> Option<Value>
where
    K: kube::Resource<DynamicType = ()> + serde::Serialize + serde::de::DeserializeOwned,
{
    let is_own = object["apiVersion"] == *K::api_version(&()) && object["kind"] == *K::kind(&());
    let read = || serde_json::from_str::<K>(&object.to_string()).expect(&object.to_string());
    is_own.then(|| serde_json::to_value(read()).unwrap())
}

fn main() -> std::process::ExitCode {
    let module = std::fs::read_to_string("module").unwrap();
    if std::env::args().len() > 1 {
        return crdgen::run(match module.as_str() { REGISTRIES _ => panic!() });
    }
    let kinds: &[fn(&Value) -> Option<Value>] = match module.as_str() { KINDS _ => panic!() };
    let objects: Vec<Value> = serde_json::from_reader(std::io::stdin()).unwrap();
    let echoed = objects.iter().map(|object| kinds.iter().find_map(|echo| echo(object)).unwrap());
    println!("{}", Value::from_iter(echoed));
    std::process::ExitCode::SUCCESS
}
"#;

/// Some CRDs, and objects that the server would store.
struct Set {
    crds: String,
    objects: Vec<Value>,
}

static INPUTS: LazyLock<[Set; 4]> =
    LazyLock::new(|| [awkward(), bundled(), random(), troublesome()]);

fn stored(crds: &str, objects: &str) -> Set {
    let sandbox = Sandbox::new().file("crds.yaml", crds);
    let report = sandbox
        .pipe(&["validate", "-", "--crds=crds.yaml", "-o=json"], objects)
        .exits(0)
        .json();
    let objects = report["objects"].as_array().unwrap().iter();
    Set::new(
        crds.to_owned(),
        objects.map(|object| object["stored"].clone()).collect(),
    )
}

/// The CRDs without their subresources, so that a create stores the status too.
fn taking_status(crds: &str) -> Crds {
    let without_subresources = |document| {
        let mut crd = Value::deserialize(document).unwrap();
        for version in crd["spec"]["versions"].as_array_mut().unwrap() {
            version.as_object_mut().unwrap().remove("subresources");
        }
        crd
    };
    let crds = Vec::from_iter(serde_yaml::Deserializer::from_str(crds).map(without_subresources));
    let crds = Crds::parse("crds", &stream(&crds)).unwrap();
    crds.with_target(Target::V1_34)
}

impl Set {
    /// Adds the sampler's objects, each of which has one value at an edge of what its field allows.
    fn new(crds: String, mut objects: Vec<Value>) -> Self {
        for definition in taking_status(&crds).definitions() {
            for version in definition.crd.served_versions() {
                let sampler = Sampler::new(&definition.crd, version, Target::V1_34);
                let edges = sampler.edges(&Default::default());
                let stored = edges.iter().map(|object| sampler.create(object).stored);
                // A storage version may drop a field that the object's own version requires.
                objects.extend(stored.filter(|stored| sampler.create(stored).is_accepted()));
            }
        }
        Self { crds, objects }
    }
}

/// The values and names that an import once got wrong.
fn troublesome() -> Set {
    let inputs = Sandbox::new().with_inputs();
    let folders = [
        "far-time",
        "int32",
        "null-default",
        "specless",
        "time-fraction",
    ];
    let files = |name| folders.map(|folder| inputs.read(&format!("readback/{folder}/{name}.yaml")));
    let others = ["kind-s", "map-type", "names", "older-env-var"];
    let others = others.map(|name| inputs.read(&format!("import/{name}.yaml")));
    let crds = [&files("crd")[..], &others].concat().join("---\n");
    let objects = files("object").map(|text| serde_yaml::from_str(&text).unwrap());
    Set::new(crds, objects.into())
}

fn awkward() -> Set {
    let inputs = Sandbox::new().with_inputs();
    stored(
        &inputs.read("import/awkward.yaml"),
        &inputs.read("import/objects.yaml"),
    )
}

fn bundled() -> Set {
    let emit = |format| {
        Sandbox::new()
            .run(&["emit", "--format", format])
            .exits(0)
            .stdout
    };
    stored(&emit("crd"), &emit("sample"))
}

fn random() -> Set {
    let (mut crds, mut objects) = (Vec::new(), Vec::new());
    for seed in 0..40 * rounds() {
        let mut random = Random::new(seed);
        let crd = in_group(random.crd(), &format!("g{seed}.example.com"));
        let server: Crds = parsed(&crd);
        let verdicts = (0..20).map(|_| server.validate(&random.object(&crd, "a")));
        // A registry refuses a version that accepts no object, and some random CRDs have one.
        let findings = crdgen::Registry::new().register_crd(&crd).findings();
        if let Some(empty) = findings
            .iter()
            .find(|finding| finding.rule() == "accepts-nothing")
        {
            let version = format!("g{seed}.example.com/{}", empty.version().unwrap());
            for verdict in verdicts.filter(|verdict| verdict.is_accepted()) {
                assert_ne!(verdict.stored["apiVersion"], version, "{empty}");
            }
            continue;
        }
        objects.extend(
            verdicts
                .filter(|verdict| verdict.is_accepted())
                .map(|verdict| verdict.stored)
                // A storage version may drop a field that the object's own version requires.
                .filter(|stored| server.validate(stored).is_accepted()),
        );
        crds.push(crd);
    }
    assert!(objects.len() > 200, "{}", objects.len());
    let texts = crds.iter().map(|crd| format!("---\n{crd}\n"));
    Set::new(texts.collect(), objects)
}

/// A library with a module for each set in each form, and a program around it.
fn source(stack: Stack) -> Vec<(String, String)> {
    // The bundled CRDs embed fields that are newer than the oldest stack's k8s-openapi.
    let kubernetes: &[&str] = match stack {
        Stack::Oldest => &["--kubernetes=1.34"],
        Stack::Newest => &[],
    };
    let (mut files, mut library) = (Vec::new(), String::new());
    let (mut registries, mut kinds) = (String::new(), String::new());
    for (name, set) in SETS.iter().zip(&*INPUTS) {
        let sandbox = Sandbox::new().file("crds.yaml", &set.crds);
        for (form, flags) in FORMS {
            let module = format!("{name}_{form}");
            sandbox
                .run(
                    &[
                        &["import", "crds.yaml", "--out", &module],
                        flags,
                        kubernetes,
                    ]
                    .concat(),
                )
                .exits(0);
            let index = sandbox.read(&format!("{module}/.crdgen-index"));
            for path in index
                .lines()
                .filter(|path| path.ends_with(".rs") && !path.starts_with('#'))
            {
                files.push((
                    format!("src/{module}/{path}"),
                    sandbox.read(&format!("{module}/{path}")),
                ));
            }
            library += &format!("pub mod {module};\n");
            if flags.contains(&"--registry") {
                registries += &format!("{module:?} => {NAME}::{module}::registry(),\n");
            }
            let registry = sandbox.read(&format!("{name}_exact/mod.rs"));
            let words = registry
                .lines()
                .filter_map(|line| line.trim().split([' ', ',']).next());
            let paths =
                words.filter(|word| word.split("::").count() == 3 && !word.contains(['(', '$']));
            let echoes =
                String::from_iter(paths.map(|path| format!("echo::<{NAME}::{module}::{path}>,")));
            kinds += &format!("{module:?} => &[{echoes}],\n");
        }
    }
    let mut modules = Vec::from_iter(library.lines());
    modules.sort_unstable();
    files.push(("src/lib.rs".to_owned(), modules.join("\n") + "\n"));
    let main = MAIN
        .replace("REGISTRIES", &registries)
        .replace("KINDS", &kinds);
    files.push((
        "src/main.rs".to_owned(),
        format!("#![cfg_attr(rustfmt, rustfmt::skip)]{main}"),
    ));
    files
}

fn build(stack: Stack) -> Sandbox {
    let mut files = source(stack);
    files.push(("Cargo.toml".to_owned(), stack.manifest(NAME)));
    stack.build_workspace(
        NAME,
        &Vec::from_iter(
            files
                .iter()
                .map(|(path, text)| (path.as_str(), text.as_str())),
        ),
    )
}

/// The places where an object comes back changed. k8s-openapi's types write a quantity such as `1` as
/// `"1"`, and a reference's missing name as `""`. Both mean the same to Kubernetes.
fn changed_places(sent: &Value, back: &Value, at: &str) -> Vec<String> {
    const QUANTITIES: [&str; 4] = ["/resources/", "/divisor", "/sizeLimit", "/overhead/"];
    let below = |step: String, sent, back| changed_places(sent, back, &format!("{at}/{step}"));
    match (sent, back) {
        (Value::Object(sent), Value::Object(back)) if sent.keys().eq(back.keys()) => (sent.iter())
            .flat_map(|(name, member)| below(name.clone(), member, &back[name]))
            .collect(),
        (Value::Object(members), _)
            if at.ends_with("KeyRef") && !members.contains_key("name") && back["name"] == "" =>
        {
            let mut named = sent.clone();
            named["name"] = "".into();
            changed_places(&named, back, at)
        }
        (Value::Array(sent), Value::Array(back)) if sent.len() == back.len() => {
            (sent.iter().zip(back))
                .flat_map(|(sent, back)| below("-".to_owned(), sent, back))
                .collect()
        }
        (Value::Number(number), Value::String(text))
            if QUANTITIES.iter().any(|place| at.contains(place)) && *text == number.to_string() =>
        {
            Vec::new()
        }
        _ if sent == back => Vec::new(),
        _ => vec![format!("{at}: {sent} came back as {back}")],
    }
}

fn assert_round_trips(mut program: Sandbox) -> Sandbox {
    for (name, set) in SETS.iter().zip(&*INPUTS) {
        program = program
            .file("crds.yaml", &set.crds)
            .file("module", format!("{name}_exact"));
        let diff = program.run(&["diff", "crds.yaml", "-o=json"]).json();
        let changes = diff["changes"].as_array().unwrap().iter();
        let changes =
            Vec::from_iter(changes.filter(|change| change["rule"] != "description-changed"));
        assert!(changes.is_empty(), "{name}: {:#}", json!(changes));

        program = program.file("module", format!("{name}_plain"));
        let generated = taking_status(&program.run(&["emit"]).exits(0).stdout);
        for object in &set.objects {
            let verdict = generated.validate(object);
            assert!(
                verdict.is_accepted() && keeps(&body(object), &body(&verdict.stored)),
                "{object}: {verdict:?}"
            );
        }

        for (form, _) in FORMS {
            program = program.file("module", format!("{name}_{form}"));
            let echoed = program
                .pipe(&[], json!(set.objects).to_string())
                .exits(0)
                .json();
            let changed = set.objects.iter().enumerate().flat_map(|(at, object)| {
                let kind = format!("{} {}", object["apiVersion"], object["kind"]);
                changed_places(&body(object), &body(&echoed[at]), &kind)
            });
            let changed = Vec::from_iter(changed.take(20));
            assert!(changed.is_empty(), "{name}, {form}: {changed:#?}");
        }
    }
    program
}

#[test]
fn imported_types_round_trip_on_the_oldest_stack() {
    assert_round_trips(build(Stack::Oldest));
}

#[test]
fn imported_types_round_trip_on_the_newest_stack_and_pass_its_tools() {
    let program = assert_round_trips(build(Stack::Newest)).file("module", "awkward_client");
    let mut newer = INPUTS[0].objects[0].clone();
    newer["spec"]["type"] = json!("from a newer server");
    newer["spec"]["source"] = json!({"bucket": "a"});
    let echoed = program
        .pipe(&[], json!([newer]).to_string())
        .exits(0)
        .json();
    assert_eq!(echoed[0]["spec"]["type"], "from a newer server");

    Stack::Newest.run_cargo(NAME, &["fmt", "--check"]);
    Stack::Newest.run_cargo(NAME, &["clippy", "--quiet", "--lib"]);
    Stack::Newest.run_cargo(NAME, &["doc", "--quiet", "--lib", "--no-deps"]);
    let doctests = Stack::Newest.run_cargo(NAME, &["test", "--quiet", "--doc"]);
    assert!(doctests.contains("running 0 tests"), "{doctests}");
}
