//! Formats imported code as `cargo fmt` would in the user's project. If the two differed, the user's
//! next `cargo fmt` would count as an edit, and the next import would refuse to replace the files.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{self, Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, ensure};
use crdgen_engine::threads;

/// Newest first. Code outside any package is formatted for the newest edition.
const EDITIONS: [&str; 3] = ["2024", "2021", "2018"];

pub(crate) struct Rustfmt {
    /// rustfmt runs here, and looks for `rustfmt.toml` from here upwards.
    folder: PathBuf,
    edition: &'static str,
}

impl Rustfmt {
    /// The formatter for code in `out`, which need not exist yet. `None` if rustfmt is not installed.
    pub(crate) fn for_folder(out: &Path) -> anyhow::Result<Option<Self>> {
        let out = path::absolute(out)?;
        let existing = out.ancestors().find(|folder| folder.is_dir());
        let folder = existing.unwrap_or(&out).canonicalize()?;
        let edition = folder
            .ancestors()
            .find_map(edition_in)
            .unwrap_or(EDITIONS[0]);
        let rustfmt = Self { folder, edition };
        // rustup has a program called `rustfmt` even without that component, so it must be tried.
        let version = rustfmt.command().arg("--version").output();
        Ok(version
            .is_ok_and(|version| version.status.success())
            .then_some(rustfmt))
    }

    /// For a new package, whose edition is not that of the folder around it.
    pub(crate) fn with_newest_edition(self) -> Self {
        Self {
            edition: EDITIONS[0],
            ..self
        }
    }

    /// `files` holds source code by its path.
    pub(crate) fn format_all(
        &self,
        files: BTreeMap<String, String>,
    ) -> anyhow::Result<BTreeMap<String, String>> {
        let formatted = threads::map(Vec::from_iter(files), |(path, code)| {
            let code = self
                .format(&code)
                .with_context(|| format!("rustfmt cannot format {path}, so nothing was written"))?;
            Ok((path, code))
        });
        formatted.into_iter().collect()
    }

    fn format(&self, code: &str) -> anyhow::Result<String> {
        let mut child = self
            .command()
            .args(["--edition", self.edition, "--config", "newline_style=Unix"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()?;
        // rustfmt reads all its input before it prints any code, so this cannot block for ever.
        let written = child
            .stdin
            .take()
            .context("it has no stdin")?
            .write_all(code.as_bytes());
        let output = child.wait_with_output()?;
        let complaint = String::from_utf8_lossy(&output.stderr);
        ensure!(
            output.status.success() && !output.stdout.is_empty(),
            "{}",
            Vec::from_iter(complaint.split_whitespace()).join(" ")
        );
        written?;
        Ok(String::from_utf8(output.stdout)?)
    }

    fn command(&self) -> Command {
        let mut command = Command::new("rustfmt");
        // An import must not make rustup download the toolchain that the project pins.
        command
            .current_dir(&self.folder)
            .env("RUSTUP_AUTO_INSTALL", "0");
        command
    }
}

/// The edition in this folder's `Cargo.toml`. `None` for `edition.workspace = true`, so that the
/// search goes on to the workspace's manifest.
fn edition_in(folder: &Path) -> Option<&'static str> {
    let manifest = fs::read_to_string(folder.join("Cargo.toml")).ok()?;
    let value = manifest.lines().find_map(|line| {
        line.trim()
            .strip_prefix("edition")?
            .trim()
            .strip_prefix('=')
    })?;
    let value = value.split(['"', '\'']).nth(1)?;
    EDITIONS.into_iter().find(|edition| *edition == value)
}
