//! Builds and runs the generator that `.crdgen.yaml` names.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{self, Command};
use std::{env, fs};

use anyhow::Context;
use crdgen_core::toolkit::{DeclaredKind, Generator, Handover, Outcome, with_help};

use crate::workspace::cargo::{self, Workspace};
use crate::workspace::kinds;

/// A generator that has been built.
pub(crate) struct Program {
    path: PathBuf,
    root: PathBuf,
}

impl Program {
    pub(crate) fn build(generator: &Generator) -> anyhow::Result<Self> {
        let folder = generator.root.join(&generator.folder);
        if !folder.join("Cargo.toml").is_file() {
            return Err(with_help(
                format!(
                    "the generator's folder {} has no Cargo.toml",
                    folder.display()
                ),
                "correct `generator` in .crdgen.yaml: it is a path from the folder of that file",
            ));
        }
        let mut programs = cargo::build(&folder, generator.binary.as_deref())?;
        let count = programs.len();
        let (Some(path), 1) = (programs.pop(), count) else {
            return Err(with_help(
                format!("the package in {} has {count} binaries", folder.display()),
                "in .crdgen.yaml, name the one that calls `crdgen::run`, as in `generatorBin: crdgen`",
            ));
        };
        let root = generator.root.clone();
        Ok(Self { path, root })
    }

    /// It runs in the working directory, so that the paths in its arguments keep their meaning.
    pub(crate) fn command(&self, declared: Vec<DeclaredKind>) -> anyhow::Result<Command> {
        let root = self.root.clone();
        let handover = serde_json::to_string(&Handover { root, declared })?;
        let mut command = Command::new(&self.path);
        command.env(Handover::VARIABLE, handover);
        Ok(command)
    }
}

/// Hands this program's arguments and streams to the generator, and ends with its exit code.
pub(crate) fn run(generator: &Generator) -> anyhow::Result<Outcome> {
    let program = Program::build(generator)?;
    let arguments: Vec<OsString> = env::args_os().skip(1).collect();
    let mut command = program.command(declared_kinds(generator).unwrap_or_default())?;
    command.args(arguments);
    // Where the generator can replace this process, a signal reaches the generator too.
    #[cfg(unix)]
    let status: std::io::Result<process::ExitStatus> =
        Err(std::os::unix::process::CommandExt::exec(&mut command));
    #[cfg(not(unix))]
    let status = command.status();
    let status = status.with_context(|| format!("cannot run {}", program.path.display()))?;
    process::exit(status.code().unwrap_or(Outcome::Failed as i32))
}

/// The kinds in the operator's source. They only give warnings, so a failure stops nothing.
fn declared_kinds(generator: &Generator) -> Option<Vec<DeclaredKind>> {
    let folder = fs::canonicalize(generator.root.join(&generator.folder)).ok()?;
    let root = fs::canonicalize(Path::new(".").join(&generator.root)).ok()?;
    let mut workspace = Workspace::around(&folder).ok()?;
    // A standalone generator is a workspace of its own, inside the folder of the operator's.
    if folder != root && fs::canonicalize(&workspace.root).ok()? == folder {
        workspace = Workspace::around(folder.parent()?).unwrap_or(workspace);
    }
    let declared = |kind: kinds::Kind| DeclaredKind {
        file: (generator.root).join(kind.file.strip_prefix(&root).unwrap_or(&kind.file)),
        group: kind.group,
        version: kind.version,
        kind: kind.name,
    };
    let kinds = kinds::find(&workspace).kinds.into_iter();
    Some(kinds.filter(|kind| kind.has_schema).map(declared).collect())
}
