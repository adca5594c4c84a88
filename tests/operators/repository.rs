//! A scratch git repository, in which `crdgen` is the installed binary.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use crate::operator::Stack;

/// Its builds are shared with the other scratch crates of its stack.
pub(crate) struct Repository {
    stack: Stack,
    pub folder: PathBuf,
}

impl Repository {
    /// An empty folder, which is not yet a git repository.
    pub(crate) fn empty(stack: Stack, name: &str) -> Self {
        let folder = stack.shared().join(name);
        if folder.exists() {
            fs::remove_dir_all(&folder).unwrap();
        }
        fs::create_dir_all(&folder).unwrap();
        Self { stack, folder }
    }

    pub(crate) fn new(stack: Stack, name: &str) -> Self {
        let repository = Self::empty(stack, name);
        repository.shell("git init -q", 0);
        repository
    }

    pub(crate) fn read(&self, path: &str) -> String {
        fs::read_to_string(self.folder.join(path)).unwrap()
    }

    pub(crate) fn write(&self, path: &str, text: &str) {
        let path = self.folder.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    /// A shell that runs `script` here. In it, `commit` commits every file.
    pub(crate) fn command(&self, script: &str) -> Command {
        const COMMIT: &str = "commit() { git add -A; git commit -qm a; }";
        let (cargo, mut shell) = (self.stack.cargo(), Command::new("sh"));
        let mut path = env::var_os("PATH").unwrap();
        for (name, value) in cargo.get_envs() {
            match value {
                Some(value) if name == "PATH" => path = value.to_owned(),
                Some(value) => _ = shell.env(name, value),
                None => _ = shell.env_remove(name),
            }
        }
        let installed = Path::new(env!("CARGO_BIN_EXE_crdgen")).parent().unwrap();
        let folders = [installed.to_owned()].into_iter();
        let path = env::join_paths(folders.chain(env::split_paths(&path))).unwrap();
        for role in ["AUTHOR", "COMMITTER"] {
            shell.env(format!("GIT_{role}_NAME"), "test");
            shell.env(format!("GIT_{role}_EMAIL"), "test@example.com");
        }
        shell
            .args(["-ec", &format!("{COMMIT}\n{script}")])
            .current_dir(&self.folder)
            .env("PATH", path)
            .env("CHECKOUT", env!("CARGO_MANIFEST_DIR"))
            .env("CARGO", cargo.get_program())
            .env("CARGO_TARGET_DIR", self.stack.shared().join("target"))
            .env("CARGO_PROFILE_DEV_DEBUG", "false")
            // This folder lies inside crdgen's own repository, which git must not find.
            .env("GIT_CEILING_DIRECTORIES", self.stack.shared())
            // Under the project's own make, another make would announce its folder.
            .env_remove("MAKEFLAGS")
            .env_remove("MAKELEVEL");
        shell
    }

    /// Runs a script, and gives all that it printed.
    #[track_caller]
    pub(crate) fn shell(&self, script: &str, code: i32) -> String {
        let output = self.command(script).output().unwrap();
        let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_eq!(output.status.code(), Some(code), "{script}: {printed}");
        printed
    }
}
