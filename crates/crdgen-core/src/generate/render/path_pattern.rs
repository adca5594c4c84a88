//! Where a format's files go: `charts/op/crds/{plural}.{group}.yaml`.

use crdgen_engine::model::{Crd, nearest};

use super::Error;
use crate::generate::output_path::{INDEX, is_plain_path};

/// The settings have filled in `{channel}` before a pattern is made.
const PLACEHOLDERS: [&str; 7] = [
    "channel", "group", "version", "kind", "Kind", "plural", "singular",
];

/// A path below the output folder, with `/`, and placeholders in braces.
#[derive(Clone, Debug)]
pub(crate) struct PathPattern(String);

/// The group, version and CRD that a document is about. They fill in the placeholders of a pattern.
#[derive(Clone, Copy, Default)]
pub(super) struct Subject<'c> {
    pub group: Option<&'c str>,
    pub version: Option<&'c str>,
    pub crd: Option<&'c Crd>,
}

impl<'c> Subject<'c> {
    /// The placeholder values for a whole CRD, where `{version}` is the storage version.
    pub(super) fn crd(crd: &'c Crd) -> Self {
        Self {
            group: Some(&crd.group),
            version: crd.storage_version().map(|version| version.name.as_str()),
            crd: Some(crd),
        }
    }

    pub(super) fn group(group: &'c str) -> Self {
        Self {
            group: Some(group),
            ..Self::default()
        }
    }

    fn name(self, placeholder: &str) -> Option<&'c str> {
        match placeholder {
            "group" => self.group,
            "version" => self.version,
            "plural" => Some(&self.crd?.names.plural),
            "singular" => Some(&self.crd?.names.singular),
            _ => Some(&self.crd?.names.kind),
        }
    }

    /// Names the subject in a message.
    pub(super) fn label(self) -> String {
        let name = self.crd.map(Crd::name).or(self.group);
        Vec::from_iter(name.into_iter().chain(self.version)).join(" ")
    }
}

impl PathPattern {
    pub(super) fn new(text: &str) -> Result<Self, Error> {
        let pattern = Self(text.trim_start_matches("./").to_owned());
        if !is_plain_path(&pattern.0) || pattern.0.ends_with(INDEX) {
            return Err(pattern
                .error("write a file's path below the output folder, with `/` and without `..`"));
        }
        for (literal, placeholder) in pattern.pieces() {
            if literal.contains(['{', '}']) {
                return Err(pattern.error("a brace has no partner"));
            }
            if let Some(unknown) = placeholder.filter(|name| !PLACEHOLDERS.contains(name)) {
                let help = match nearest(unknown, PLACEHOLDERS) {
                    Some(near) => format!("did you mean `{{{near}}}`?"),
                    None => format!("use `{{{}}}`", PLACEHOLDERS.join("}`, `{")),
                };
                return Err(pattern.error(&format!("there is no `{{{unknown}}}`: {help}")));
            }
        }
        Ok(pattern)
    }

    pub(super) fn as_str(&self) -> &str {
        &self.0
    }

    /// Splits the pattern into pairs of plain text and the placeholder that follows the text.
    fn pieces(&self) -> impl Iterator<Item = (&str, Option<&str>)> {
        self.0.split_inclusive('}').map(|piece| {
            let split = piece
                .strip_suffix('}')
                .and_then(|open| open.split_once('{'));
            split.map_or((piece, None), |(literal, name)| (literal, Some(name)))
        })
    }

    /// Whether the pattern names a single file for all kinds.
    pub(crate) fn is_single(&self) -> bool {
        !self.0.contains('{')
    }

    pub(super) fn has_extension(&self, extension: &str) -> bool {
        (self.0.rsplit_once('.')).is_some_and(|(_, own)| own.eq_ignore_ascii_case(extension))
    }

    /// The deepest file or folder that holds every file that the pattern can name.
    pub(crate) fn fixed_part(&self) -> &str {
        match self.0.split_once('{') {
            Some((start, _)) => start.rsplit_once('/').map_or("", |(folder, _)| folder),
            None => &self.0,
        }
    }

    /// Fills in the placeholders. Each name is checked here, so that no name can lead out of the
    /// folder.
    pub(super) fn fill(&self, subject: Subject) -> Result<String, Error> {
        let mut path = String::new();
        for (literal, placeholder) in self.pieces() {
            path += literal;
            let Some(placeholder) = placeholder else {
                continue;
            };
            let name = subject.name(placeholder).ok_or_else(|| {
                self.error(&format!(
                    "a file of this format is not about one `{{{placeholder}}}`: leave that out"
                ))
            })?;
            if !is_safe(name) {
                return Err(Error::UnsafeName(name.to_owned()));
            }
            path += &match placeholder {
                "Kind" => name.to_owned(),
                _ => name.to_ascii_lowercase(),
            };
        }
        Ok(path)
    }

    /// Whether some kind would be written to `path`.
    pub(crate) fn matches(&self, path: &str) -> bool {
        let mut rests = vec![path];
        for (literal, placeholder) in self.pieces() {
            rests = rests
                .iter()
                .filter_map(|rest| rest.strip_prefix(literal))
                .collect();
            if placeholder.is_some() {
                let after_names = rests.iter().flat_map(|rest| {
                    let splits = (1..=rest.len()).map_while(|end| rest.split_at_checked(end));
                    splits
                        .take_while(|(name, _)| is_safe(name))
                        .map(|(_, after)| after)
                });
                rests = after_names.collect();
                rests.sort_unstable();
                rests.dedup();
            }
        }
        rests.contains(&"")
    }

    pub(super) fn error(&self, problem: &str) -> Error {
        Error::Pattern {
            pattern: self.0.clone(),
            problem: problem.to_owned(),
        }
    }
}

fn is_safe(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && (name.chars()).all(|c| c.is_ascii_alphanumeric() || "-.".contains(c))
}
