//! What `new` and `init` share: the generator's crate, where crdgen comes from, and writing files.

pub(crate) mod changes;
pub(crate) mod source;

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Context;
use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{AutoEscape, Environment, UndefinedBehavior};
use serde::Serialize;
use toml_edit::{Array, InlineTable};

use crate::rustfmt::Rustfmt;

/// Text by its path below some folder.
pub(crate) type Files = BTreeMap<String, String>;

/// What the templates in `templates/generator` read.
#[derive(Serialize)]
pub(crate) struct GeneratorCrate {
    pub name: String,
    /// Each value is an inline table of TOML.
    pub dependencies: BTreeMap<String, String>,
    /// The entries of `registry![..]`.
    pub kinds: Vec<String>,
    /// Calls on the registry, such as `like_kube()`.
    pub settings: Vec<String>,
    pub is_standalone: bool,
}

impl GeneratorCrate {
    pub(crate) fn files(&self) -> anyhow::Result<Files> {
        render(crdgen_templates::GENERATOR, self)
    }
}

/// Renders a set of templates, each of which is keyed by the path of the file that it gives.
pub(crate) fn render(set: &[(&str, &str)], context: &impl Serialize) -> anyhow::Result<Files> {
    let mut environment = Environment::new();
    let syntax = SyntaxConfig::builder()
        .trim_blocks(true)
        .lstrip_blocks(true)
        .keep_trailing_newline(true)
        .build()?;
    environment.set_syntax(syntax);
    environment.set_auto_escape_callback(|_| AutoEscape::None);
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    let file = |&(path, template): &(&str, &str)| {
        let text = environment.render_str(template, Serde(context));
        let text = text.with_context(|| format!("cannot render {path}"))?;
        Ok((path.to_owned(), text))
    };
    set.iter().map(file).collect()
}

/// Formats the Rust among `files` as `cargo fmt` would in `folder`, if rustfmt is installed.
pub(crate) fn formatted(files: Files, folder: &Path) -> anyhow::Result<Files> {
    let Some(rustfmt) = Rustfmt::for_folder(folder)? else {
        return Ok(files);
    };
    let (rust, mut files): (Files, Files) =
        (files.into_iter()).partition(|(path, _)| path.ends_with(".rs"));
    files.extend(rustfmt.with_newest_edition().format_all(rust)?);
    Ok(files)
}

/// A dependency as Cargo.toml has it. `source` is its version, its path or its place in git.
pub(crate) fn dependency(mut source: InlineTable, features: &[&str]) -> String {
    if !features.is_empty() {
        source.insert(
            "features",
            Array::from_iter(features.iter().copied()).into(),
        );
    }
    source.fmt();
    source.to_string()
}

/// The way from one absolute folder to an absolute path, written with `/`.
pub(crate) fn relative(from: &Path, to: &Path) -> String {
    let pairs = from.components().zip(to.components());
    let shared = pairs.take_while(|(here, there)| here == there).count();
    if shared == 0 {
        return to.display().to_string();
    }
    let up = from.components().skip(shared).map(|_| "..".into());
    let down = to.iter().skip(shared).map(|part| part.to_string_lossy());
    match Vec::from_iter(up.chain(down)).join("/") {
        path if path.is_empty() => ".".to_owned(),
        path => path,
    }
}
