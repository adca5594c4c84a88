//! Where the crates that `new` and `init` write take crdgen from.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::Context;
use percent_encoding::percent_decode_str;
use toml_edit::{DocumentMut, InlineTable};

use super::relative;

const CORE: &str = "crates/crdgen-core";

#[derive(clap::Args)]
#[group(skip)]
pub(crate) struct Flags {
    /// Depend on crdgen from this repository [default: the source that this program was installed
    /// from, or else its published version]
    #[arg(long, value_name = "URL", conflicts_with = "path")]
    git: Option<String>,
    /// Depend on crdgen from this checkout
    #[arg(long, value_name = "DIR")]
    path: Option<PathBuf>,
}

#[derive(Debug, PartialEq)]
pub(crate) enum Source {
    Published,
    Git {
        url: String,
        rev: Option<String>,
    },
    /// The absolute folder of crdgen-core. If the user typed a relative path, so does the manifest.
    Path {
        core: PathBuf,
        is_relative: bool,
    },
}

impl Flags {
    pub(crate) fn source(&self) -> anyhow::Result<Source> {
        if let Some(url) = self.git.clone() {
            return Ok(Source::Git { url, rev: None });
        }
        let Some(path) = &self.path else {
            return Ok(Source::of_this_program().unwrap_or(Source::Published));
        };
        Source::checkout(path).with_context(|| {
            format!(
                "{} is not a checkout of crdgen: give `--path` the folder that holds {CORE}",
                path.display()
            )
        })
    }
}

impl Source {
    fn checkout(folder: &Path) -> Option<Self> {
        let core = fs::canonicalize(folder.join(CORE)).ok()?;
        let is_relative = folder.is_relative();
        (core.join("Cargo.toml").is_file()).then_some(Self::Path { core, is_relative })
    }

    /// `cargo install` records the source of each program in `.crates.toml`, above its `bin`.
    fn of_this_program() -> Option<Self> {
        let program = fs::canonicalize(env::current_exe().ok()?).ok()?;
        let built_in = Path::new(env!("CARGO_MANIFEST_DIR"));
        if program.starts_with(built_in) {
            return Self::checkout(built_in);
        }
        let record = fs::read_to_string(program.parent()?.parent()?.join(".crates.toml")).ok()?;
        let record: DocumentMut = record.parse().ok()?;
        let start = concat!("crdgen ", env!("CARGO_PKG_VERSION"), " (");
        let mut installed = record.get("v1")?.as_table()?.iter();
        let id = installed.find_map(|(key, _)| key.strip_prefix(start)?.strip_suffix(')'))?;
        if let Some(path) = id.strip_prefix("path+file://") {
            let path = percent_decode_str(path).decode_utf8().ok()?;
            // On Windows, the URL has a slash before the drive.
            let path = path
                .strip_prefix('/')
                .filter(|_| cfg!(windows))
                .unwrap_or(&path);
            return Self::checkout(Path::new(path));
        }
        let (url, rev) = id.strip_prefix("git+")?.split_once('#')?;
        Some(Self::Git {
            url: url.split('?').next()?.to_owned(),
            rev: Some(rev.to_owned()),
        })
    }

    /// The dependency on crdgen-core, for the manifest in the absolute `folder`.
    pub(crate) fn dependency(&self, folder: &Path, features: &[&str]) -> String {
        let mut table = InlineTable::from_iter([("package", "crdgen-core")]);
        match self {
            Self::Published => table.extend([("version", env!("CARGO_PKG_VERSION"))]),
            Self::Git { url, rev } => {
                table.extend([("git", url)]);
                table.extend(rev.iter().map(|rev| ("rev", rev)));
            }
            Self::Path { core, is_relative } if *is_relative => {
                table.extend([("path", relative(folder, core))]);
            }
            Self::Path { core, .. } => table.extend([("path", core.display().to_string())]),
        }
        super::dependency(table, features)
    }
}
