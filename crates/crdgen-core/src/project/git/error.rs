//! Why a revision could not be read.

use std::io;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error("cannot run git")]
    Run(#[source] io::Error),
    #[error("cannot extract a git revision into a temporary folder")]
    Extract(#[source] io::Error),
    #[error("git cannot read `{revision}`: {complaint}")]
    Refused { revision: String, complaint: String },
    #[error("git cannot read `{0}`: the repository has no such revision")]
    UnknownRevision(String),
    #[error(
        "at `{revision}`, {path} leads through a symbolic link to something that is not in the revision"
    )]
    BrokenLink { revision: String, path: String },
    #[error("the submodule {path} cannot be read as it was at `{revision}`")]
    Submodule { revision: String, path: String },
}

impl Error {
    pub(crate) fn help(&self) -> Option<String> {
        Some(match self {
            Self::UnknownRevision(_) => {
                "name a commit, branch or tag; a shallow clone must fetch it first".into()
            }
            Self::BrokenLink { revision, .. } => {
                format!("name the files themselves, as `git:{revision}:PATH`")
            }
            Self::Submodule { .. } => {
                "run `git submodule update --init` and fetch its history, or name a path without it"
                    .into()
            }
            Self::Run(_) | Self::Extract(_) | Self::Refused { .. } => return None,
        })
    }
}
