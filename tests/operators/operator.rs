//! Builds a crate outside the workspace that depends on crdgen-core.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use crate::common::Sandbox;

pub(crate) const CORE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/crates/crdgen-core");

/// What an operator is built with.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Stack {
    /// kube 2 on Rust 1.89, with the features of serde_json that change how it behaves.
    Oldest,
    /// kube 5 on the Rust that runs the tests.
    Newest,
}

impl Stack {
    pub(crate) fn manifest(self, name: &str) -> String {
        let (kube, k8s_openapi, json_features) = match self {
            Self::Oldest => ("2", "0.26", r#""arbitrary_precision", "preserve_order""#),
            Self::Newest => ("5", "0.29", ""),
        };
        format!(
            r#"[package]
name = "{name}"
edition = "2024"

[workspace]

[dependencies]
crdgen = {{ package = "crdgen-core", path = {CORE:?}, features = ["cli"] }}
k8s-openapi = {{ version = "{k8s_openapi}", features = ["latest", "schemars"] }}
kube = {{ version = "{kube}", default-features = false, features = ["derive"] }}
schemars = "1"
serde = {{ version = "1", features = ["derive"] }}
serde_json = {{ version = "1", features = [{json_features}] }}

[profile.dev]
debug = false
"#
        )
    }

    /// Runs cargo on a package that has been built, and gives what it printed. A warning fails it.
    #[track_caller]
    pub(crate) fn run_cargo(self, name: &str, args: &[&str]) -> String {
        let mut cargo = self.cargo();
        cargo.args(args).current_dir(self.shared().join(name));
        let ran = cargo.env("CARGO_TARGET_DIR", "../target").output().unwrap();
        let printed = String::from_utf8_lossy(&[ran.stdout, ran.stderr].concat()).into_owned();
        assert!(
            ran.status.success() && !printed.contains("warning"),
            "{printed}"
        );
        printed
    }

    pub(crate) fn shared(self) -> PathBuf {
        PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(format!("{self:?}"))
    }

    pub(crate) fn cargo(self) -> Command {
        let Self::Oldest = self else {
            return Command::new(env!("CARGO"));
        };
        let bin = env::var_os("OLDEST_RUST").expect("run these tests with `make test-operators`");
        let bin = Path::new(&bin).join("bin");
        let path = env::var_os("PATH").unwrap();
        let mut cargo = Command::new(bin.join("cargo"));
        let folders = [bin.clone()].into_iter().chain(env::split_paths(&path));
        cargo.env("PATH", env::join_paths(folders).unwrap());
        cargo
            .env("RUSTC", bin.join("rustc"))
            .env_remove("LD_LIBRARY_PATH");
        cargo
    }

    /// Builds `main`, and gives a folder to run it in.
    pub(crate) fn build(self, name: &str, main: &str) -> Sandbox {
        self.build_workspace(
            name,
            &[("Cargo.toml", &self.manifest(name)), ("src/main.rs", main)],
        )
    }

    /// Builds the package `name` among these files. The crates of one stack share what they build,
    /// which stays for the next run.
    pub(crate) fn build_workspace(self, name: &str, files: &[(&str, &str)]) -> Sandbox {
        let shared = self.shared();
        let folder = shared.join(name);
        for (path, text) in files {
            let path = folder.join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            // cargo rebuilds a file that was written again, even with the same text.
            if !fs::read_to_string(&path).is_ok_and(|old| old == *text) {
                fs::write(path, text).unwrap();
            }
        }
        let mut cargo = self.cargo();
        cargo.args(["build", "--quiet", "--target-dir=../target", "-p", name]);
        let built = cargo.current_dir(&folder).output().unwrap();
        assert!(
            built.status.success(),
            "{}",
            String::from_utf8_lossy(&built.stderr)
        );
        Sandbox::of(shared.join("target/debug").join(name))
    }
}
