//! Runs the `crdgen` binary on files in a temporary folder.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use serde_json::Value;
use tempfile::TempDir;

/// A folder to run in, removed when dropped.
pub(crate) struct Sandbox {
    folder: TempDir,
    program: PathBuf,
    variables: Vec<(&'static str, String)>,
}

/// How a run ended.
#[derive(Debug)]
pub(crate) struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    pub(crate) fn new() -> Self {
        Self::of(env!("CARGO_BIN_EXE_crdgen").into())
    }

    /// For `examples/operator`, which is built first.
    pub(crate) fn of_example() -> Self {
        static BUILT: LazyLock<PathBuf> = LazyLock::new(|| {
            let mut cargo = Command::new(env!("CARGO"));
            // A build script that watches one of these variables would make cargo build it again.
            let of_this_package =
                |name: &str| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_");
            for (name, _) in std::env::vars_os() {
                if name.to_str().is_some_and(of_this_package) {
                    cargo.env_remove(name);
                }
            }
            let cargo = cargo.args(["build", "--quiet", "--example=operator"]);
            assert!(cargo.status().unwrap().success());
            Path::new(env!("CARGO_BIN_EXE_crdgen")).with_file_name("examples/operator")
        });
        Self::of(BUILT.clone())
    }

    /// For an operator's own generator.
    pub(crate) fn of(program: PathBuf) -> Self {
        let folder = TempDir::new().unwrap();
        Self {
            folder,
            program,
            variables: Vec::new(),
        }
    }

    /// Sets an environment variable for every later run.
    pub(crate) fn env(mut self, name: &'static str, value: &str) -> Self {
        self.variables.push((name, value.to_owned()));
        self
    }

    pub(crate) fn program(&self) -> &Path {
        &self.program
    }

    pub(crate) fn path(&self) -> &Path {
        self.folder.path()
    }

    /// Adds a file, and the folders that lead to it.
    pub(crate) fn file(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        let path = self.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    /// Adds a copy of `tests/data/inputs`.
    pub(crate) fn with_inputs(self) -> Self {
        let inputs = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/inputs");
        let entries = walkdir::WalkDir::new(&inputs)
            .into_iter()
            .map(Result::unwrap);
        entries
            .filter(|entry| entry.file_type().is_file())
            .fold(self, |sandbox, entry| {
                let name = entry
                    .path()
                    .strip_prefix(&inputs)
                    .unwrap()
                    .to_str()
                    .unwrap();
                sandbox.file(name, fs::read(entry.path()).unwrap())
            })
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path().join(name)).unwrap()
    }

    pub(crate) fn run(&self, args: &[&str]) -> Run {
        self.pipe(args, "")
    }

    /// Runs with `input` on stdin.
    pub(crate) fn pipe(&self, args: &[&str], input: impl AsRef<[u8]>) -> Run {
        self.pipe_in("", args, input)
    }

    /// As [`Self::pipe`], in a folder below the sandbox's own.
    pub(crate) fn pipe_in(&self, folder: &str, args: &[&str], input: impl AsRef<[u8]>) -> Run {
        let mut child = Command::new(&self.program)
            .args(args)
            .current_dir(self.path().join(folder))
            .env_remove("CLICOLOR_FORCE")
            .envs(self.variables.clone())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        // A command that does not read its input may have exited already.
        let _ = child.stdin.take().unwrap().write_all(input.as_ref());
        let output = child.wait_with_output().unwrap();
        Run {
            code: output.status.code().unwrap_or_else(|| {
                panic!(
                    "{args:?} was killed: {}",
                    String::from_utf8_lossy(&output.stderr)
                )
            }),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

impl Run {
    /// Fails unless the run ended with `code`.
    #[track_caller]
    pub(crate) fn exits(self, code: i32) -> Self {
        assert_eq!(
            self.code, code,
            "stdout: {}\nstderr: {}",
            self.stdout, self.stderr
        );
        self
    }

    /// Stdout, after `--output json`.
    pub(crate) fn json(&self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|error| panic!("{error} in {:?}; stderr: {}", self.stdout, self.stderr))
    }
}
