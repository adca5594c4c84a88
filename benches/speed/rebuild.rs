//! The loop of an operator's author: edit one type, `cargo run`, read the CRD.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use crate::measure::median;

const EDITS: usize = 7;

const DEPENDENCIES: &str = r#"
kube = { version = "5", default-features = false, features = ["derive"] }
k8s-openapi = { version = "0.29", features = ["latest", "schemars"] }
schemars = "1"
serde = { version = "1", features = ["derive"] }
serde_json = "1"
"#;

const TYPES: &str = r#"
#[derive(kube::CustomResource, Clone, Debug, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
#[kube(group = "example.com", version = "v1", kind = "App")]
pub struct AppSpec { pod: k8s_openapi::api::core::v1::PodSpec, FIELD: i32 }
"#;

struct Operator {
    folder: PathBuf,
    main: &'static str,
}

impl Operator {
    /// The crates stay in `target/`, so only the first run builds their dependencies.
    fn new(name: &str, dependency: &str, main: &'static str) -> Self {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
        fs::create_dir_all(folder.join("src")).unwrap();
        let manifest = format!(
            "[package]\nname = \"{name}\"\nedition = \"2024\"\n[workspace]\n[dependencies]{DEPENDENCIES}{dependency}\n"
        );
        fs::write(folder.join("Cargo.toml"), manifest).unwrap();
        Self { folder, main }
    }

    /// Milliseconds from the edit to the CRD.
    fn edit(&self, number: usize) -> f64 {
        fs::write(
            self.folder.join("src/main.rs"),
            TYPES.replace("FIELD", &format!("field{number}")) + self.main,
        )
        .unwrap();
        let mut cargo = Command::new(env!("CARGO"));
        cargo
            .args(["run", "--quiet", "--target-dir=../operators", "--", "emit"])
            .current_dir(&self.folder)
            .stdout(Stdio::null());
        let start = Instant::now();
        assert!(cargo.status().unwrap().success());
        start.elapsed().as_secs_f64() * 1e3
    }
}

pub(crate) fn compare() {
    let dependency = format!(
        r#"crdgen = {{ package = "crdgen-core", path = {:?}, features = ["cli"] }}"#,
        concat!(env!("CARGO_MANIFEST_DIR"), "/crates/crdgen-core")
    );
    let operators = [
        Operator::new(
            "with-crdgen",
            &dependency,
            "fn main() -> std::process::ExitCode { crdgen::run(crdgen::registry![App]) }",
        ),
        Operator::new(
            "with-kube",
            r#"serde_yaml = "0.9""#,
            r#"fn main() { print!("{}", serde_yaml::to_string(&<App as kube::CustomResourceExt>::crd()).unwrap()) }"#,
        ),
    ];
    let runs: Vec<_> = (0..=EDITS)
        .map(|number| operators.each_ref().map(|operator| operator.edit(number)))
        .collect();
    let [time, base] = [0, 1].map(|side| median(runs[1..].iter().map(|run| run[side]).collect()));
    println!(
        "| Edit one type, rebuild, `emit` | {time:.0} ms | {base:.0} ms | {:.2}× | |",
        time / base
    );
}
