//! What an operator's author waits for: a clean build, and then `cargo run` after each edit.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use crate::measure::{cpu_of_children, median};

const EDITS: usize = 7;
const GUIDE: &str = include_str!("../../docs/getting-started.md");
const CORE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/crates/crdgen-core");

const MANIFEST: &str = r#"
[package]
name = "cache-operator"
edition = "2024"

[dependencies]
kube = { version = "5", default-features = false, features = ["derive"] }
k8s-openapi = { version = "0.29", features = ["latest", "schemars"] }
schemars = "1"
serde = { version = "1", features = ["derive"] }
serde_json = "1"
serde_yaml = "0.9"
"#;

const TYPES: &str = r#"
#[derive(kube::CustomResource, Clone, Debug, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
#[kube(group = "example.com", version = "v1", kind = "App")]
pub struct AppSpec { pod: k8s_openapi::api::core::v1::PodSpec, FIELD: i32 }
"#;

const WITH_CRDGEN: &str = "
fn main() -> std::process::ExitCode { crdgen::run(crdgen::registry![cache_operator::App]) }
";

const WITH_KUBE: &str = r#"
use kube::CustomResourceExt;
fn main() { print!("{}", serde_yaml::to_string(&cache_operator::App::crd()).unwrap()) }
"#;

struct Operator {
    folder: PathBuf,
    /// The flag of `cargo run` that picks the generator.
    generator: &'static str,
}

impl Operator {
    fn new(name: &str, generator: &'static str, files: &[(&str, &str)]) -> Self {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
        if folder.exists() {
            fs::remove_dir_all(&folder).unwrap();
        }
        fs::create_dir_all(folder.join("src")).unwrap();
        for (path, text) in files {
            let path = folder.join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        Self { folder, generator }
    }

    fn as_the_guide_says() -> Self {
        let toml = |index| {
            let block = GUIDE.split("```toml\n").nth(index + 1_usize).unwrap();
            block.split_once("```").unwrap().0
        };
        let generator = toml(1)
            .replace(
                r#"git = "<the URL of this repository>""#,
                &format!("path = {CORE:?}"),
            )
            .replace("<the operator's>", "5");
        let files = [
            ("Cargo.toml", &*format!("{MANIFEST}{}", toml(0))),
            ("crdgen/Cargo.toml", &generator),
            ("crdgen/src/main.rs", WITH_CRDGEN),
        ];
        Self::new("with-crdgen", "--package=crdgen", &files)
    }

    fn with_kube_alone() -> Self {
        let files = [
            ("Cargo.toml", &*format!("{MANIFEST}[workspace]\n")),
            ("src/bin/crdgen.rs", WITH_KUBE),
        ];
        Self::new("with-kube", "--bin=crdgen", &files)
    }

    /// CPU seconds, from nothing to the CRD.
    fn first_build(&self) -> f64 {
        let before = cpu_of_children();
        self.edit(0);
        cpu_of_children() - before
    }

    /// Milliseconds from the edit to the CRD.
    fn edit(&self, number: usize) -> f64 {
        let types = TYPES.replace("FIELD", &format!("field{number}"));
        fs::write(self.folder.join("src/lib.rs"), types).unwrap();
        let mut cargo = Command::new(env!("CARGO"));
        cargo
            .args(["run", "--quiet", "--target-dir=target", self.generator])
            .args(["--", "emit"])
            .current_dir(&self.folder)
            .stdout(Stdio::null());
        let start = Instant::now();
        assert!(cargo.status().unwrap().success());
        start.elapsed().as_secs_f64() * 1e3
    }
}

pub(crate) fn compare() {
    let operators = [Operator::as_the_guide_says(), Operator::with_kube_alone()];
    let [cpu, base] = operators.each_ref().map(Operator::first_build);
    println!(
        "| Clean build, `emit` | {cpu:.0} CPU s | {base:.0} CPU s | {:.2}× | |",
        cpu / base
    );
    let runs: Vec<_> = (1..=EDITS)
        .map(|number| operators.each_ref().map(|operator| operator.edit(number)))
        .collect();
    let [time, base] = [0, 1].map(|side| median(runs.iter().map(|run| run[side]).collect()));
    println!(
        "| Edit one type, rebuild, `emit` | {time:.0} ms | {base:.0} ms | {:.2}× | |",
        time / base
    );
}
