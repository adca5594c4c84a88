//! What every format is rendered from, and how its documents become files.

use crdgen_engine::model::Crd;
use serde::Serialize;
use serde_json::Value;

use super::header::{self, Language};
use super::path_pattern::{PathPattern, Subject};
use super::stream::{self, Syntax};
use super::templates::Templates;
use super::{Error, each};
use crate::generate::registry::Rendering;

#[derive(Clone, Copy)]
pub(super) struct Job<'j> {
    /// These CRDs all belong to the same channel.
    pub crds: &'j [Crd],
    /// All the CRDs without their schemas, if `crds` is only a batch of them.
    pub whole_input: Option<&'j [Crd]>,
    pub roles: &'j [Value],
    pub webhooks: &'j [Value],
    pub settings: &'j Rendering,
    pub templates: &'j Templates,
}

pub(crate) struct File {
    /// The path is relative to the output folder, and has `/` as its separator.
    pub path: String,
    pub content: String,
    pub holds: Holds,
    /// Names the file's subject in a message, as in `caches.example.com v1`.
    pub(super) about: String,
}

/// Whether a file holds CRDs, which decides how the drift check reads it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Holds {
    Crds,
    CrdTemplates,
    /// Helm templates of anything but the default channel's CRDs.
    OtherTemplates,
    Other,
}

impl Job<'_> {
    /// The CRDs that an index of the files lists. They may lack their schemas.
    pub(super) fn listed_crds(&self) -> &[Crd] {
        self.whole_input.unwrap_or(self.crds)
    }

    /// Makes a file for each text. If the pattern has no placeholder, all texts go into a single
    /// file.
    pub(super) fn text_files(
        &self,
        pattern: &PathPattern,
        language: Language,
        mut texts: Vec<(Subject, String)>,
    ) -> Result<Vec<File>, Error> {
        if pattern.has_extension("json") {
            let problem = "this format is not written as JSON: choose another extension";
            return Err(pattern.error(problem));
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
            let content = header::comment(&path, language, self.settings, self.templates)? + &text;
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
            let path = pattern.fill(*subject)?;
            Ok(File::new(path, super::json(document)?, *subject))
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
    /// Makes a file that belongs to no particular kind.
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

pub(super) fn holding(holds: Holds, files: Vec<File>) -> Vec<File> {
    let mark = |file| File { holds, ..file };
    files.into_iter().map(mark).collect()
}
