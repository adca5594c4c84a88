//! What an operator's author waits for: a clean build, and then `emit` after each edit.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use crate::go;
use crate::measure::{CRDGEN, cpu_of_children, median};

const EDITS: usize = 7;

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

const GO_TYPES: &str = r#"
// +groupName=example.com
package v1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

type App struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`
	Spec              AppSpec `json:"spec"`
}

type AppSpec struct {
	Pod    corev1.PodSpec `json:"pod"`
	Number int32          `json:"FIELD"`
}
"#;

/// An operator of one kind, which embeds a PodSpec.
struct Operator {
    folder: PathBuf,
    /// The file with the kind's types, and its text. Each edit puts another name for `FIELD`.
    types: (&'static str, &'static str),
    /// The command that prints the CRD, after any build that it needs.
    emit: Vec<String>,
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
        Self::in_rust(folder, [CRDGEN, "emit"])
    }

    fn with_kube_alone() -> Self {
        let folder = empty_folder("with-kube");
        fs::write(folder.join("Cargo.toml"), KUBE_MANIFEST).unwrap();
        fs::write(folder.join("src/main.rs"), KUBE_MAIN).unwrap();
        Self::in_rust(folder, [env!("CARGO"), "run"])
    }

    fn in_rust(folder: PathBuf, emit: [&str; 2]) -> Self {
        Self {
            folder,
            types: ("src/lib.rs", TYPES),
            emit: emit.map(str::to_owned).into(),
        }
    }

    fn with_controller_gen(program: &str) -> Self {
        let folder = empty_folder("with-controller-gen");
        for file in ["go.mod", "go.sum"] {
            fs::copy(Path::new(go::MODULE).join(file), folder.join(file)).unwrap();
        }
        let emit = [program, "crd", "paths=./src", "output:stdout"];
        Self {
            folder,
            types: ("src/app.go", GO_TYPES),
            emit: emit.map(str::to_owned).into(),
        }
    }

    /// CPU seconds, from nothing to the CRD.
    fn first_build(&self) -> f64 {
        let before = cpu_of_children();
        self.edit(0);
        cpu_of_children() - before
    }

    /// Milliseconds from the edit to the CRD.
    fn edit(&self, number: usize) -> f64 {
        let (file, types) = self.types;
        let types = types.replace("FIELD", &format!("field{number}"));
        fs::write(self.folder.join(file), types).unwrap();
        let mut emit = Command::new(&self.emit[0]);
        emit.args(&self.emit[1..])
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
    let [with_crdgen, with_kube] = &operators;
    compare_edits("kube alone", [with_crdgen, with_kube]);
    if let Some(program) = go::tool("controller-gen") {
        let in_go = Operator::with_controller_gen(&program);
        compare_edits("controller-gen", [with_crdgen, &in_go]);
    }
}

fn compare_edits(baseline: &str, operators: [&Operator; 2]) {
    let edit_both = |number| operators.map(|operator| operator.edit(number));
    let runs = Vec::from_iter((1..=EDITS).map(edit_both));
    let [time, base] = [0, 1].map(|side| median(runs.iter().map(|run| run[side]).collect()));
    println!(
        "| Edit one type, rebuild, `emit`, against {baseline} | {time:.0} ms | {base:.0} ms | {:.2}× | |",
        time / base
    );
}
