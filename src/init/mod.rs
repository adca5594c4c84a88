//! `crdgen init`: gives an operator that exists a generator, and changes none of its CRD files.

mod choose;
mod package;
mod registry;
mod shipped;

use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::{env, fs};

use anyhow::Context;
use crdgen_core::toolkit::{Generator, Outcome, eprint_line, with_help};

use crate::generator::Program;
use crate::scaffold::changes::Changes;
use crate::scaffold::{self, GeneratorCrate, relative, source};
use crate::workspace::cargo::Workspace;
use crate::workspace::kinds;
use package::RootManifest;

const CONFIG: &str = ".crdgen.yaml";

/// Adopt crdgen in an operator's Cargo workspace, without changing its CRDs
#[derive(clap::Args)]
#[command(after_help = "Examples:
  crdgen init
  crdgen init --standalone")]
pub(super) struct Args {
    /// Keep the generator out of the workspace and its lock file
    #[arg(long)]
    standalone: bool,
    #[command(flatten)]
    source: source::Flags,
}

impl Args {
    pub(super) fn run(self) -> anyhow::Result<Outcome> {
        if let Some(generator) = Generator::configured(None)? {
            eprint_line(&format!(
                "{CONFIG} already names the generator in {}, so nothing was written",
                generator.folder.display()
            ));
            return check_drift(&Program::build(&generator)?);
        }
        let here = env::current_dir()?.canonicalize()?;
        let workspace = Workspace::around(&here).map_err(|error| {
            let help = "run `crdgen init` in the operator's Cargo workspace; `crdgen new` starts an operator";
            with_help(format!("{error:#}"), help)
        })?;
        let root = root_of(&here, &workspace);
        let mut changes = Changes::default();
        let folder = self.write(&workspace, &root, &mut changes)?;
        let generator = Generator::configured(None)?.context("the generator was not recorded")?;
        // A member that does not build would break the workspace, so it is kept only once it has.
        let program = Program::build(&generator).map_err(|error| {
            let help = "nothing was changed; mend the errors above, and run `crdgen init` again. If cargo cannot find crdgen-core, give `--git` or `--path`; if it conflicts with the lock file, give `--standalone`";
            with_help(format!("{error:#}"), help)
        })?;
        changes.keep();
        eprint_line(&format!(
            "created the generator in {}, and named it in {CONFIG}; its src/lib.rs lists the kinds",
            relative(&here, &folder)
        ));
        let outcome = check_drift(&program)?;
        if outcome == Outcome::Clean {
            // No file differs, so this only records the files in the index.
            let mut generate = program.command(Vec::new())?;
            let output = generate.arg("generate").stdin(Stdio::null()).output()?;
            if !output.status.success() {
                String::from_utf8_lossy(&output.stderr)
                    .lines()
                    .for_each(eprint_line);
                return Ok(Outcome::Failed);
            }
            eprint_line("Commit the new files. After a change to a type, run `crdgen generate`.");
        }
        Ok(outcome)
    }

    /// Writes the generator, and gives its folder.
    fn write(
        &self,
        workspace: &Workspace,
        root: &Path,
        changes: &mut Changes,
    ) -> anyhow::Result<PathBuf> {
        let source = self.source.source()?;
        let found = kinds::find(workspace);
        for file in &found.unreadable {
            let file = relative(root, file);
            eprint_line(&format!(
                "warning: cannot read {file} as Rust, so any kind in it is left out"
            ));
        }
        let shipped = shipped::find(root);
        let kinds = choose::own_kinds(found, &shipped)?;
        let kube = choose::kube(&kinds, workspace)?;
        let shipped = registry::adoptable(shipped, &kinds);
        let (name, folder) = package::place(workspace, kinds[0].package, self.standalone);
        let mut dependencies = package::dependencies(&kinds, kube, workspace, &folder);
        dependencies.insert("crdgen".to_owned(), source.dependency(&folder, &["cli"]));
        let generator = GeneratorCrate {
            name,
            dependencies,
            kinds: registry::entries(&kinds, &shipped, root)?,
            settings: registry::settings(&kinds, &shipped),
            is_standalone: self.standalone,
        };
        let mut files = scaffold::formatted(generator.files()?, &folder)?;

        let manifest = RootManifest::read(workspace)?;
        let (manifest_path, lock) = (manifest.path.clone(), workspace.root.join("Cargo.lock"));
        if self.standalone {
            let own_manifest = files.entry("Cargo.toml".to_owned()).or_default();
            own_manifest.push_str(&manifest.patches_for(&folder));
            files.insert(".gitignore".to_owned(), "/target\n".to_owned());
            // The CRDs depend on the versions of kube and schemars, so the generator starts with the operator's.
            files.extend(fs::read_to_string(lock).map(|text| ("Cargo.lock".to_owned(), text)));
            if manifest.covers(&folder) {
                changes.write(&manifest_path, &manifest.with_excluded(&folder))?;
            }
        } else {
            changes.remember(&lock)?;
            changes.write(&manifest_path, &manifest.with_member(&folder))?;
        }
        for (path, text) in files {
            changes.create(&folder.join(path), &text)?;
        }
        name_generator(&root.join(CONFIG), &relative(root, &folder), changes)?;
        Ok(folder)
    }
}

/// The folder of `.crdgen.yaml`: where that file is, or else the top of the repository, since the
/// CRD files may lie outside the workspace.
fn root_of(here: &Path, workspace: &Workspace) -> PathBuf {
    let is_root = |folder: &&Path| {
        [CONFIG, ".git"]
            .iter()
            .any(|name| folder.join(name).exists())
    };
    here.ancestors()
        .find(is_root)
        .unwrap_or(&workspace.root)
        .to_owned()
}

/// Adds a line to the configuration, and keeps what the file has.
fn name_generator(config: &Path, folder: &str, changes: &mut Changes) -> anyhow::Result<()> {
    let mut text = String::new();
    if config.exists() {
        let failure = || format!("cannot read {} as UTF-8", config.display());
        text = fs::read_to_string(config).with_context(failure)?;
    }
    let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    if !text.is_empty() && !text.ends_with('\n') {
        text += line_end;
    }
    let line = crdgen_engine::manifest::to_yaml(&serde_json::json!({"generator": folder}));
    changes.write(config, &(text + line.trim_end() + line_end))
}

/// Runs `diff`, and says what its result means for someone who has just adopted crdgen.
fn check_drift(program: &Program) -> anyhow::Result<Outcome> {
    let mut diff = program.command(Vec::new())?;
    let status = diff.arg("diff").stdin(Stdio::null()).status()?;
    match status.code() {
        Some(0) => {
            eprint_line("The generator gives the CRDs that are committed.");
            Ok(Outcome::Clean)
        }
        Some(1) => {
            eprint_line(
                "The files above are missing or differ from what the generator gives. None was changed.",
            );
            eprint_line(
                "  help: if your old generator edits the result of `crd()`, make those edits with `Options::edit_crd`",
            );
            eprint_line(
                "  help: once `crdgen diff` shows only changes that you want, run `crdgen generate --take-over`",
            );
            Ok(Outcome::Findings)
        }
        _ => Err(with_help(
            "the generator is in place, but gives no CRDs because of the errors above".into(),
            "if kube's own CRD is invalid, as in kube 3.0.1, upgrade with `cargo update kube`, or replace `like_kube()` with `only(&[])` in the generator to use crdgen's schemas. If your old generator repairs the CRD, do that with `Options::edit_crd`. Then run `crdgen diff`",
        )),
    }
}
