//! The built-in templates, and the folder that overrides them.

use std::path::{Path, PathBuf};

use crdgen_engine::model::nearest;
use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{AutoEscape, Environment, TemplateSource, UndefinedBehavior};
use serde::Serialize;
use walkdir::WalkDir;

use super::{Error, escape, markdown};

/// The most template instructions that one file may take. This is ample for the reference of a 40
/// MB bundle, and it stops a runaway loop.
const FUEL: u64 = 100_000_000;

/// Compiles each template when it is first used.
pub(super) struct Templates {
    environment: Environment<'static>,
    folder: Option<PathBuf>,
}

impl Templates {
    pub(super) fn new(folder: Option<&Path>) -> Result<Self, Error> {
        folder.map(check_folder).transpose()?;
        let mut environment = Environment::new();
        let syntax = SyntaxConfig::builder()
            .trim_blocks(true)
            .lstrip_blocks(true)
            .keep_trailing_newline(true)
            .build();
        environment.set_syntax(syntax.unwrap_or_default());
        environment.set_auto_escape_callback(|_| AutoEscape::None);
        environment.set_undefined_behavior(UndefinedBehavior::Strict);
        environment.set_fuel(Some(FUEL));
        environment.add_filter("comment", escape::comment);
        environment.add_filter("helm", escape::helm);
        environment.add_filter("yaml", escape::yaml);
        environment.add_filter("text", markdown::text);
        environment.add_filter("cell", markdown::description_cell);
        environment.add_filter("code", markdown::code);
        environment.add_filter("fence", markdown::fence);
        let overrides = folder.map(|folder| minijinja::path_loader(folder.to_owned()));
        environment.set_loader(move |name| {
            let own = overrides.as_ref().map(|load| load(name)).transpose()?;
            Ok(own.flatten().or_else(|| built_in(name)))
        });
        Ok(Self {
            environment,
            folder: folder.map(Path::to_owned),
        })
    }

    pub(super) fn render(&self, name: &str, context: &impl Serialize) -> Result<String, Error> {
        self.environment
            .get_template(name)
            .and_then(|template| template.render(Serde(context)))
            .map_err(|error| self.locate(name, &error))
    }

    /// Finds the template and line that failed. minijinja wraps an error in an included file in a
    /// second error for the `include`, so the innermost error is used.
    fn locate(&self, name: &str, error: &minijinja::Error) -> Error {
        let causes = std::iter::successors(Some(error as &dyn std::error::Error), |&e| e.source());
        let inner = causes
            .filter_map(|cause| cause.downcast_ref::<minijinja::Error>())
            .filter(|cause| cause.name().is_some())
            .last()
            .unwrap_or(error);
        let name = inner.name().unwrap_or(name);
        let own = self.folder.as_ref().map(|folder| folder.join(name));
        let source = inner.template_source().zip(inner.range());
        let culprit = source.and_then(|(source, range)| source.get(range));
        let message = [
            Some(inner.kind().to_string()),
            inner.detail().map(str::to_owned),
            culprit.map(|culprit| format!("at `{}`", culprit.lines().next().unwrap_or_default())),
            std::error::Error::source(inner).map(ToString::to_string),
        ];
        Error::Template {
            file: match own.filter(|path| path.exists()) {
                Some(path) => path.display().to_string(),
                None => format!("built-in {name}"),
            },
            line: inner.line().unwrap_or(1),
            message: message.into_iter().flatten().collect::<Vec<_>>().join(": "),
        }
    }
}

/// `builtin/NAME` reaches a template that the folder overrides, for `extends` and `include`.
fn built_in(name: &str) -> Option<TemplateSource> {
    let name = name.strip_prefix("builtin/").unwrap_or(name);
    let (_, source) = crdgen_templates::ALL
        .iter()
        .find(|(known, _)| *known == name)?;
    // A checkout with CRLF line ends must give the same output.
    Some(source.replace("\r\n", "\n").into())
}

/// Refuses a file whose name is nearly that of a template, since it would be ignored in silence.
fn check_folder(folder: &Path) -> Result<(), Error> {
    let unreadable = |cause| Error::TemplateFolder(folder.to_owned(), cause);
    std::fs::read_dir(folder).map_err(unreadable)?;
    let known = || crdgen_templates::ALL.iter().map(|(name, _)| *name);
    for entry in WalkDir::new(folder).max_depth(2).sort_by_file_name() {
        let file = entry.map_err(|error| unreadable(error.into()))?.into_path();
        let name = file.strip_prefix(folder).unwrap_or(&file).to_string_lossy();
        let name = name.replace('\\', "/");
        let close = |known: &&str| strsim::osa_distance(known, &name) <= ".j2".len();
        if let Some(nearest) = nearest(&name, known()).filter(close)
            && nearest != name
            && !folder.join(nearest).exists()
        {
            let nearest = nearest.to_owned();
            return Err(Error::MisspeltTemplate { file, nearest });
        }
    }
    Ok(())
}
