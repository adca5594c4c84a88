//! Why a file, or a document in it, could not be read.

use std::{fmt, io};

use super::limits::{
    MAX_ALIAS_BYTES, MAX_DEPTH, MAX_DOCUMENT_BYTES, MAX_DOCUMENTS, MAX_FILE_BYTES, MAX_VALUE_BYTES,
};
use crate::model::Location;

/// Why and where a file could not be read.
#[derive(Debug, thiserror::Error)]
pub struct Error {
    /// The file, as messages name it.
    pub file: String,
    /// The place in the file, unless the error is about the whole file.
    pub location: Option<Location>,
    /// What is wrong.
    pub cause: Cause,
}

/// What is wrong with a file or a document.
#[allow(missing_docs, reason = "the message of each case describes it")]
#[derive(Debug, thiserror::Error)]
pub enum Cause {
    #[error("cannot read it: {0}")]
    Io(io::Error),
    #[error("this symbolic link loops back to {0}")]
    LinkLoop(String),
    #[error("the file is larger than the size limit of {} GiB", MAX_FILE_BYTES >> 30)]
    TooLarge,
    #[error("the document is larger than the size limit of {} MiB", MAX_DOCUMENT_BYTES >> 20)]
    DocumentTooLarge,
    #[error("cannot keep its text in a temporary file: {0}")]
    Spool(io::Error),
    #[error("this is empty, as after a `kubectl get` that failed")]
    EmptyExport,
    #[error("nothing came through the pipe, as when the command before it fails")]
    EmptyPipe,
    #[error("the document is nested deeper than the limit of {MAX_DEPTH} levels")]
    TooDeep,
    #[error("its values take more than the limit of {} MiB of memory", MAX_VALUE_BYTES >> 20)]
    TooManyValues,
    #[error("the file holds more than the limit of {MAX_DOCUMENTS} documents")]
    TooManyDocuments,
    #[error("anchors and aliases expand past the limit of {} MiB", MAX_ALIAS_BYTES >> 20)]
    TooManyAliases,
    #[error("the file is not text in UTF-8, or in UTF-16 with a byte-order mark")]
    Encoding,
    #[error("this is a Git LFS pointer, and not the file itself")]
    LfsPointer,
    #[error("invalid YAML: {0}")]
    Yaml(String),
    #[error("invalid JSON: {0}")]
    Json(String),
    #[error("duplicate key `{0}`")]
    DuplicateKey(String),
    #[error("a tab is used as indentation")]
    Tab,
    #[error("this is an unrendered template, such as Helm's")]
    Template,
    #[error("only a comment can follow `---` on its line")]
    Separator,
    /// The document before the ignored text is still read.
    #[error("kubectl ignores all from here to the next `---`, since the document has ended")]
    Ignored,
    #[error("`{0}` is a number that JSON cannot hold")]
    NotFinite(String),
    #[error("`{0}` was removed in Kubernetes 1.22")]
    RemovedApi(String),
    #[error("a CustomResourceDefinition needs `apiVersion: apiextensions.k8s.io/v1`")]
    UnknownApi,
    #[error("a CRD needs `kind: CustomResourceDefinition`")]
    UnknownKind,
}

impl Cause {
    /// Says how to fix the file, if a fix is known.
    pub fn help(&self) -> Option<&'static str> {
        Some(match self {
            Self::LinkLoop(_) => "remove the link, or name the files themselves",
            Self::TooLarge
            | Self::DocumentTooLarge
            | Self::TooManyValues
            | Self::TooManyDocuments => "split it into several files",
            Self::Spool(_) => "set TMPDIR to a folder that has room for the input",
            Self::EmptyExport => "export again with `-o yaml`; no objects give `items: []`",
            Self::Encoding => "save it as UTF-8",
            Self::LfsPointer => "run `git lfs install` and `git lfs pull`",
            Self::DuplicateKey(_) => "remove one of the two, or put `---` between two documents",
            Self::Tab => "indent with spaces, and leave a blank line empty",
            Self::Template => {
                "render it first: `helm template CHART --include-crds`; `validate` can also `--exclude` it. \
                 Helm renders nothing in `crds/`: there, write the value out, or move the file to `templates/`"
            }
            Self::Separator => "start the document on the next line",
            Self::Ignored => {
                "put `---` before a second document, or indent this as the first one is"
            }
            Self::NotFinite(_) => "put it in quotes if it is a string",
            Self::RemovedApi(_) => {
                "use `apiextensions.k8s.io/v1`, where each of `spec.versions` has its own schema"
            }
            _ => return None,
        })
    }

    pub(crate) fn at(self, location: Location) -> Error {
        Error {
            file: location.file().to_owned(),
            location: Some(location),
            cause: self,
        }
    }

    pub(super) fn in_file(self, file: impl fmt::Display) -> Error {
        Error {
            file: file.to_string(),
            location: None,
            cause: self,
        }
    }
}

impl Error {
    /// Adds the character at which a syntax error stands, since that character may be invisible.
    pub(super) fn naming_character(mut self) -> Self {
        if let (Cause::Yaml(message) | Cause::Json(message), Some(place)) =
            (&mut self.cause, &self.location)
            && let Some(character) = place.split_file().1.chars().next()
        {
            *message += &format!(" (at {character:?})");
        }
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.location {
            Some(location) => write!(f, "{location}: {}", self.cause),
            None => write!(f, "{}: {}", self.file, self.cause),
        }
    }
}
