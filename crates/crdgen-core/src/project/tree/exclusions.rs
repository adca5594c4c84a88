//! The paths and kinds that `validate` is to leave alone.

use std::path::{self, Component, Path, PathBuf};
use std::str::FromStr;

use glob::{MatchOptions, Pattern};

/// A `*` does not match a `/`.
const MATCHING: MatchOptions = MatchOptions {
    case_sensitive: true,
    require_literal_separator: true,
    require_literal_leading_dot: false,
};

/// A glob that excludes a file, or a folder with everything below it. It matches at any depth,
/// unless it starts with `/`, `./` or `../`.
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
        let glob = text.strip_prefix("./").unwrap_or(text);
        let glob = glob.trim_end_matches('/');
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

/// Each glob is paired with the folder that its paths are relative to.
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
        self.0.iter().any(|(folder, glob)| {
            let whole = absolute(path);
            let seen = whole.strip_prefix(folder).unwrap_or(path);
            let matches = |path: &Path| {
                !path.as_os_str().is_empty() && glob.of_paths.matches_path_with(path, MATCHING)
            };
            let is_absolute = glob.of_paths.as_str().starts_with('/');
            seen.ancestors().any(matches) || is_absolute && whole.ancestors().any(matches)
        })
    }

    /// A glob may name a kind as `Kind`, `group/Kind` or `group/version/Kind`.
    pub(super) fn has_kind(&self, api_version: &str, kind: &str) -> bool {
        let group = api_version.split('/').next().unwrap_or_default();
        let matches = |glob: &Pattern| {
            let qualified = |prefix| glob.matches_with(&format!("{prefix}/{kind}"), MATCHING);
            glob.matches_with(kind, MATCHING) || qualified(group) || qualified(api_version)
        };
        !kind.is_empty() && self.0.iter().any(|(_, glob)| matches(&glob.of_kinds))
    }
}

/// Makes a path absolute, and removes `.` and `..`. Symbolic links are not resolved.
pub(super) fn absolute(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    let whole = path::absolute(Path::new(".").join(path)).unwrap_or_default();
    for part in whole.components() {
        match part {
            Component::ParentDir => drop(plain.pop()),
            part => plain.push(part),
        }
    }
    plain
}
