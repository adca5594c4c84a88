//! Why something could not be rendered.

use std::io;
use std::path::PathBuf;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error("{file}:{line}: {message}")]
    Template {
        file: String,
        line: usize,
        message: String,
    },
    #[error("cannot read the templates in {}", .0.display())]
    TemplateFolder(PathBuf, #[source] io::Error),
    #[error("{} replaces no template: did you mean `{nearest}`?", file.display())]
    MisspeltTemplate { file: PathBuf, nearest: String },
    #[error("{0:?} cannot be part of a file's name: use letters, digits, `-` and `.`")]
    UnsafeName(String),
    #[error(
        "{first} and {second} would both be written to {path}: add a placeholder such as `{{plural}}` to the path, or rename one"
    )]
    SamePath {
        path: String,
        first: String,
        second: String,
    },
    #[error("cannot write to `{pattern}`: {problem}")]
    Pattern { pattern: String, problem: String },
    #[error("cannot write JSON")]
    Json(#[from] serde_json::Error),
}
