//! The paths and kinds that `validate` is to leave alone.

use std::path::{self, Component, Path, PathBuf};
use std::str::FromStr;

use glob::{MatchOptions, Pattern};

/// A glob. It matches a folder with all below it, and at any depth unless it says where it starts.
#[derive(Clone, Debug)]
pub(crate) struct Exclusion {
    of_kinds: Pattern,
    of_paths: Pattern,
}

impl FromStr for Exclusion {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if text.starts_with('!') {
            return Err(format!(
                "`{text}` cannot take an exclusion back: exclude less instead"
            ));
        }
        let glob = text
            .strip_prefix("./")
            .unwrap_or(text)
            .trim_end_matches('/');
        let pattern = |glob: &str| {
            Pattern::new(glob).map_err(|error| format!("`{text}` is not a glob: {}", error.msg))
        };
        let is_anchored = ["/", "./", "../"]
            .iter()
            .any(|start| text.starts_with(start));
        let depth = if is_anchored { "" } else { "**/" };
        Ok(Self {
            of_kinds: pattern(glob)?,
            of_paths: pattern(&format!("{depth}{glob}"))?,
        })
    }
}

/// Each glob with the folder from which it sees paths.
#[derive(Default)]
pub(crate) struct Exclusions(Vec<(PathBuf, Exclusion)>);

impl Exclusions {
    pub(crate) fn new<'e>(
        by_folder: impl IntoIterator<Item = (&'e Path, &'e [Exclusion])>,
    ) -> Self {
        let each = |(folder, globs): (&Path, &'e [Exclusion])| {
            let folder = absolute(folder);
            globs.iter().map(move |glob| (folder.clone(), glob.clone()))
        };
        Self(by_folder.into_iter().flat_map(each).collect())
    }

    pub(super) fn has_path(&self, path: &Path) -> bool {
        let options = MatchOptions {
            require_literal_separator: true,
            ..MatchOptions::new()
        };
        self.0.iter().any(|(folder, glob)| {
            let whole = absolute(path);
            let seen = whole.strip_prefix(folder).unwrap_or(path);
            let mut above = seen.ancestors().chain(
                whole
                    .ancestors()
                    .filter(|_| glob.of_paths.as_str().starts_with('/')),
            );
            above.any(|path| {
                !path.as_os_str().is_empty() && glob.of_paths.matches_path_with(path, options)
            })
        })
    }

    /// By `Kind`, `group/Kind` or `group/version/Kind`.
    pub(super) fn has_kind(&self, api_version: &str, kind: &str) -> bool {
        let options = MatchOptions {
            require_literal_separator: true,
            ..MatchOptions::new()
        };
        self.0.iter().any(|(_, glob)| {
            let group = api_version.split('/').next().unwrap_or_default();
            let names = [
                kind.to_owned(),
                format!("{group}/{kind}"),
                format!("{api_version}/{kind}"),
            ];
            !kind.is_empty()
                && names
                    .iter()
                    .any(|name| glob.of_kinds.matches_with(name, options))
        })
    }
}

/// Without `.` and `..`. Symbolic links stay as they are named.
pub(super) fn absolute(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path::absolute(Path::new(".").join(path))
        .unwrap_or_default()
        .components()
    {
        match part {
            Component::ParentDir => drop(plain.pop()),
            part => plain.push(part),
        }
    }
    plain
}
