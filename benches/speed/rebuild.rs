//! What an operator's author waits for: a clean build, and then `emit` after each edit.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use crate::measure::{cpu_of_children, median};

const EDITS: usize = 7;
const CRDGEN: &str = env!("CARGO_BIN_EXE_crdgen");

const TYPES: &str = r#"
#[derive(kube::CustomResource, Clone, Debug, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
#[kube(group = "example.com", version = "v1", kind = "App")]
pub struct AppSpec { pod: k8s_openapi::api::core::v1::PodSpec, FIELD: i32 }
"#;

const KUBE_MANIFEST: &str = r#"
[package]
name = "with-kube"
edition = "2024"

[workspace]

[dependencies]
kube = { version = "5", default-features = false, features = ["derive"] }
k8s-openapi = { version = "0.29", features = ["latest", "schemars"] }
schemars = "1"
serde = { version = "1", features = ["derive"] }
serde_json = "1"
serde_yaml = "0.9"
"#;

const KUBE_MAIN: &str = r#"
use kube::CustomResourceExt;
fn main() { print!("{}", serde_yaml::to_string(&with_kube::App::crd()).unwrap()) }
"#;

/// An operator of one kind, which embeds a PodSpec.
struct Operator {
    folder: PathBuf,
    /// The command that builds the generator and prints the CRD.
    emit: [&'static str; 2],
}

fn empty_folder(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    if folder.exists() {
        fs::remove_dir_all(&folder).unwrap();
    }
    fs::create_dir_all(folder.join("src")).unwrap();
    folder
}

impl Operator {
    /// The project that `crdgen new` writes.
    fn with_crdgen() -> Self {
        let folder = empty_folder("with-crdgen");
        let mut new = Command::new(CRDGEN);
        new.arg("new")
            .arg(&folder)
            .args(["--group=example.com", "--kind=App"])
            .args(["--path", env!("CARGO_MANIFEST_DIR")])
            .stderr(Stdio::null());
        assert!(new.status().unwrap().success());
        let emit = [CRDGEN, "emit"];
        Self { folder, emit }
    }

    fn with_kube_alone() -> Self {
        let folder = empty_folder("with-kube");
        fs::write(folder.join("Cargo.toml"), KUBE_MANIFEST).unwrap();
        fs::write(folder.join("src/main.rs"), KUBE_MAIN).unwrap();
        let emit = [env!("CARGO"), "run"];
        Self { folder, emit }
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
        let [program, argument] = self.emit;
        let mut emit = Command::new(program);
        emit.arg(argument)
            .current_dir(&self.folder)
            .env("CARGO_TARGET_DIR", self.folder.join("target"))
            .env("CARGO_TERM_QUIET", "true")
            .stdout(Stdio::null());
        let start = Instant::now();
        assert!(emit.status().unwrap().success());
        start.elapsed().as_secs_f64() * 1e3
    }
}

pub(crate) fn compare() {
    let operators = [Operator::with_crdgen(), Operator::with_kube_alone()];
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
