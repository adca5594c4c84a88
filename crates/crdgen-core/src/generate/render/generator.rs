//! What every format implements, and how its documents become files.

use crdgen_engine::model::Crd;
use serde::Serialize;
use serde_json::Value;

use super::header::{self, Language};
use super::path_pattern::{PathPattern, Subject};
use super::stream::{self, Syntax};
use super::templates::Templates;
use super::{Error, each};
use crate::generate::registry::Rendering;

/// Writes one [`Format`](crate::Format).
pub(super) trait Generator: Sync {
    /// Where its files go unless the registry names other places.
    fn default_path(&self) -> &'static str;

    /// The pattern that `path` stands for. A folder gets the usual names of files.
    fn pattern(&self, path: &str) -> Result<PathPattern, Error> {
        let usual = self.default_path();
        if path.ends_with('/') {
            PathPattern::new(&format!(
                "{path}{}",
                usual.split_once('/').map_or(usual, |(_, name)| name)
            ))
        } else {
            PathPattern::new(path)
        }
    }

    /// The files for one of the format's paths.
    fn files(&self, job: &Job, path: &str) -> Result<Vec<File>, Error>;
}

/// What there is to generate from.
#[derive(Clone, Copy)]
pub(super) struct Job<'j> {
    /// Of one channel.
    pub crds: &'j [Crd],
    pub roles: &'j [Value],
    pub webhooks: &'j [Value],
    pub settings: &'j Rendering,
    pub templates: &'j Templates,
}

pub(crate) struct File {
    /// Below the output folder, with `/`.
    pub path: String,
    pub content: String,
    pub holds: Holds,
    /// For a message: `caches.example.com v1`.
    pub(super) about: String,
}

/// What a file has to do with the CRDs.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Holds {
    Crds,
    CrdTemplates,
    /// Helm templates of anything but the default channel's CRDs.
    OtherTemplates,
    Other,
}

impl Job<'_> {
    /// A file for each text, or one for them all if the pattern has no placeholder.
    pub(super) fn text_files(
        &self,
        pattern: &PathPattern,
        language: Language,
        mut texts: Vec<(Subject, String)>,
    ) -> Result<Vec<File>, Error> {
        if pattern.has_extension("json") {
            return Err(
                pattern.error("this format is not written as JSON: choose another extension")
            );
        }
        if pattern.is_single() && texts.len() > 1 {
            let separator = if language == Language::Markdown {
                "\n"
            } else {
                "---\n"
            };
            let all = Vec::from_iter(texts.drain(..).map(|(_, text)| text));
            texts.push((Subject::default(), all.join(separator)));
        }
        let file = |(subject, text): (Subject, String)| {
            let path = pattern.fill(subject)?;
            let content = header::comment(&path, language, self)? + &text;
            Ok(File::new(path, content, subject))
        };
        texts.into_iter().map(file).collect()
    }

    /// As [`Job::text_files`], in JSON if the pattern ends in `.json`, and else in YAML.
    pub(super) fn data_files<T: Serialize + Sync>(
        &self,
        pattern: &PathPattern,
        documents: &[(Subject, T)],
    ) -> Result<Vec<File>, Error> {
        if !pattern.has_extension("json") {
            let texts = each(documents, |(subject, document)| {
                Ok((*subject, super::yaml(document)?))
            })?;
            return self.text_files(pattern, Language::Yaml, texts);
        }
        each(documents, |(subject, document)| {
            Ok(File::new(
                pattern.fill(*subject)?,
                super::json(document)?,
                *subject,
            ))
        })
    }

    /// As [`Job::data_files`], for Kubernetes objects: several in one JSON file are a `List`.
    pub(super) fn object_files<T: Serialize + Sync>(
        &self,
        pattern: &PathPattern,
        objects: &[(Subject, T)],
    ) -> Result<Vec<File>, Error> {
        if !(pattern.is_single() && pattern.has_extension("json")) {
            return self.data_files(pattern, objects);
        }
        let objects = Vec::from_iter(objects.iter().map(|(_, object)| object));
        let (all, content) = (Subject::default(), stream::objects(&objects, Syntax::Json)?);
        Ok(vec![File::new(pattern.fill(all)?, content, all)])
    }
}

impl File {
    /// A file that is about no kind in particular.
    pub(crate) fn plain(path: String, content: String) -> Self {
        Self::new(path, content, Subject::default())
    }

    fn new(path: String, content: String, subject: Subject) -> Self {
        Self {
            path,
            content,
            holds: Holds::Other,
            about: subject.label(),
        }
    }
}

/// Says what all these files hold.
pub(super) fn holding(holds: Holds, files: Vec<File>) -> Vec<File> {
    files
        .into_iter()
        .map(|file| File { holds, ..file })
        .collect()
}
