//! Asks cargo about a workspace, and has cargo build a package.

use std::collections::BTreeMap;
use std::env;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, ensure};
use crdgen_core::toolkit::eprint_line;
use serde::Deserialize;

#[derive(Deserialize)]
pub(crate) struct Workspace {
    /// The members, without their dependencies.
    pub packages: Vec<Package>,
    #[serde(rename = "workspace_root")]
    pub root: PathBuf,
}

#[derive(Deserialize)]
pub(crate) struct Package {
    pub name: String,
    pub manifest_path: PathBuf,
    pub targets: Vec<Target>,
    pub dependencies: Vec<Dependency>,
    pub features: BTreeMap<String, Vec<String>>,
}

#[derive(Deserialize)]
pub(crate) struct Target {
    pub name: String,
    kind: Vec<String>,
    pub src_path: PathBuf,
}

#[derive(Deserialize)]
pub(crate) struct Dependency {
    pub name: String,
    pub req: String,
    /// Such as `git+https://example.com/kube?branch=main`. A path dependency has none.
    pub source: Option<String>,
    pub path: Option<PathBuf>,
    /// `dev` or `build`. A normal dependency has none.
    pub kind: Option<String>,
    pub features: Vec<String>,
}

/// The parts that matter of a line of `cargo build --message-format json`.
#[derive(Deserialize)]
struct BuildMessage {
    executable: Option<PathBuf>,
    message: Option<Diagnostic>,
}

#[derive(Deserialize)]
struct Diagnostic {
    level: String,
    rendered: Option<String>,
}

impl Workspace {
    /// The workspace that `folder` is in. This resolves no dependency, and writes no lock file.
    pub(crate) fn around(folder: &Path) -> anyhow::Result<Self> {
        let output = cargo(folder)
            .args(["metadata", "--no-deps", "--format-version=1"])
            .output()
            .context(NO_CARGO)?;
        let complaint = String::from_utf8_lossy(&output.stderr);
        ensure!(
            output.status.success(),
            "cargo cannot read the workspace: {}",
            Vec::from_iter(complaint.trim_start_matches("error:").split_whitespace()).join(" ")
        );
        serde_json::from_slice(&output.stdout).context("cannot read cargo's metadata")
    }

    pub(crate) fn binaries(&self) -> impl Iterator<Item = &Target> {
        let targets = self.packages.iter().flat_map(|package| &package.targets);
        targets.filter(|target| target.is_binary())
    }
}

impl Package {
    pub(crate) fn folder(&self) -> &Path {
        self.manifest_path.parent().unwrap_or(&self.manifest_path)
    }

    /// A normal dependency, by the name of its package.
    pub(crate) fn dependency(&self, name: &str) -> Option<&Dependency> {
        let mut dependencies = self.dependencies.iter();
        dependencies.find(|dependency| dependency.name == name && dependency.kind.is_none())
    }
}

impl Target {
    pub(crate) fn is_library(&self) -> bool {
        self.kind.iter().any(|kind| kind == "lib" || kind == "rlib")
    }

    pub(crate) fn is_binary(&self) -> bool {
        self.kind.iter().any(|kind| kind == "bin")
    }
}

const NO_CARGO: &str = "cannot run cargo: install Rust, or put `cargo` on your PATH";

/// cargo runs in `folder`, so that it follows the toolchain and the configuration of that folder.
/// It gets no stdin, since the input is for the command that follows the build.
fn cargo(folder: &Path) -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    command.current_dir(folder).stdin(Stdio::null());
    command
}

/// Builds the package in `folder`, and gives the paths of its programs. Of the compiler's messages
/// only errors are shown, so that warnings about the operator do not bury a command's own output.
pub(crate) fn build(folder: &Path, binary: Option<&str>) -> anyhow::Result<Vec<PathBuf>> {
    let mut command = cargo(folder);
    command.args(["build", "--message-format=json"]);
    command.args(binary.map(|name| format!("--bin={name}")));
    if !io::stderr().is_terminal() {
        command.arg("--quiet");
    }
    let output = command
        .stderr(Stdio::inherit())
        .output()
        .context(NO_CARGO)?;
    let mut programs = Vec::new();
    for line in String::from_utf8_lossy(&output.stdout).lines() {
        let Ok(line) = serde_json::from_str::<BuildMessage>(line) else {
            continue;
        };
        programs.extend(line.executable);
        if let Some(error) = line.message.filter(|message| message.level == "error") {
            let text = error.rendered.unwrap_or_default();
            text.lines().for_each(eprint_line);
        }
    }
    ensure!(
        output.status.success(),
        "cargo cannot build the generator in {}",
        folder.display()
    );
    Ok(programs)
}
