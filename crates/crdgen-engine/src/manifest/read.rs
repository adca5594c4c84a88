//! From files to documents. Each document is parsed once, on any core, and fails on its own.

use std::path::{Path as FilePath, PathBuf};

use super::limits::{AliasBytes, MAX_DOCUMENTS, MAX_FILE_BYTES, has_too_many_values};
use super::{Cause, Document, Error, files, json, text, yaml};
use crate::model::{FileName, Location, Path};
use crate::threads;

/// What could be read, and what could not, each in the order of the input.
#[derive(Default)]
pub struct Manifests {
    pub documents: Vec<Document>,
    pub errors: Vec<Error>,
}

/// Reads files, folders and `-`.
pub fn read(paths: &[impl AsRef<FilePath>]) -> Manifests {
    let read_file = |path: &FilePath| {
        let name = files::file_name(path);
        match files::load(path) {
            Ok(bytes) => read_bytes(FileName::new(name), bytes),
            Err(cause) => cause.in_file(name).into(),
        }
    };
    let read =
        |file: Result<PathBuf, _>| file.map_or_else(Manifests::from, |path| read_file(&path));
    threads::map(files::expand(paths), read)
        .into_iter()
        .collect()
}

/// Reads `bytes` as if they were the file `name`.
pub fn read_bytes(name: FileName, bytes: Vec<u8>) -> Manifests {
    if bytes.len() > MAX_FILE_BYTES {
        return Cause::TooLarge.in_file(name).into();
    }
    let file = match text::file(name.clone(), bytes) {
        Ok(file) => file,
        Err(error) => return error.into(),
    };
    if has_too_many_values(file.text()) {
        return Cause::TooManyValues.in_file(name).into();
    }
    let Some(parts) = parts(file) else {
        return Cause::TooManyDocuments.in_file(name).into();
    };
    let aliases = AliasBytes::default();
    let mut manifests =
        Manifests::from_iter(threads::map(parts, |part| read_part(&part, &aliases)));
    // These are faults of the whole file, which each further document would only repeat.
    manifests.errors.dedup_by(|next, first| {
        matches!(
            (&first.cause, &next.cause),
            (Cause::Template, Cause::Template) | (Cause::TooManyAliases, Cause::TooManyAliases)
        )
    });
    manifests
}

impl FromIterator<Self> for Manifests {
    fn from_iter<I: IntoIterator<Item = Self>>(parts: I) -> Self {
        let mut all = Self::default();
        for part in parts {
            all.documents.extend(part.documents);
            all.errors.extend(part.errors);
        }
        all
    }
}

impl From<Error> for Manifests {
    fn from(error: Error) -> Self {
        Self {
            documents: Vec::new(),
            errors: vec![error],
        }
    }
}

/// Cuts a file before each `---` line, as kubectl does before it parses anything. Blank lines,
/// comments and directives stay with the document that follows them. `None` past the limit.
fn parts(mut rest: Location) -> Option<Vec<Location>> {
    let mut parts = Vec::new();
    let (mut length, mut has_content) = (0, false);
    let file = rest.clone();
    for line in file.text().split_inclusive('\n') {
        let after_dashes = line
            .strip_prefix("---")
            .filter(|after| after.chars().next().is_none_or(char::is_whitespace));
        if has_content && after_dashes.is_some() {
            parts.push(rest.take(length));
            if parts.len() > MAX_DOCUMENTS {
                return None;
            }
            rest = rest.skip(length);
            (length, has_content) = (0, false);
        }
        length += line.len();
        has_content = has_content || {
            let content = after_dashes.unwrap_or(line).trim_start();
            !content.is_empty() && !content.starts_with(['#', '%'])
        };
    }
    parts.extend(has_content.then_some(rest));
    Some(parts)
}

fn read_part(part: &Location, aliases: &AliasBytes) -> Manifests {
    let mut manifests = Manifests::default();
    let mut parsed = Vec::new();
    let result = if part.text().trim_start().starts_with(['{', '[']) {
        read_json(part, &mut parsed).or_else(|error| match error.cause {
            // YAML's flow style starts like JSON.
            Cause::Json(_) => read_yaml(part, aliases, &mut parsed).map_err(|yaml_error| {
                if matches!(yaml_error.cause, Cause::Yaml(_)) {
                    error
                } else {
                    yaml_error
                }
            }),
            _ => Err(error),
        })
    } else {
        read_yaml(part, aliases, &mut parsed)
    };
    for document in parsed {
        match templated_identity(&document) {
            Some(place) => manifests.errors.push(Cause::Template.at(place)),
            None => document.unwrap_into(&mut manifests.documents),
        }
    }
    manifests.errors.extend(
        result
            .err()
            .map(|error| blame_paste(blame_template(error, part), part)),
    );
    manifests
}

/// A syntax error in text that was pasted from a page is better told by what came along with it.
fn blame_paste(error: Error, part: &Location) -> Error {
    if !matches!(error.cause, Cause::Yaml(_) | Cause::Json(_)) {
        return error;
    }
    let text = part.text();
    let fence = text
        .starts_with("```")
        .then_some(0)
        .or_else(|| Some(text.find("\n```")? + 1));
    match (fence, text.find(":\u{a0}")) {
        (Some(at), _) => Cause::Fence.at(part.skip(at).take("```".len())),
        (_, Some(colon)) => Cause::NoBreakSpace.at(part.skip(colon + 1).take('\u{a0}'.len_utf8())),
        _ => error,
    }
}

fn read_json(part: &Location, documents: &mut Vec<Document>) -> Result<(), Error> {
    let mut rest = part.clone();
    while let Some(start) = rest.text().find(|c: char| !c.is_ascii_whitespace()) {
        rest = rest.skip(start);
        if documents.len() >= MAX_DOCUMENTS {
            documents.clear();
            return Err(Cause::TooManyDocuments.at(rest.take(1)));
        }
        let (value, length) = json::parse(&rest)?;
        documents.push(Document::new(value, rest.take(length), 0, rest.take(1)));
        rest = rest.skip(length);
    }
    Ok(())
}

fn read_yaml(
    part: &Location,
    aliases: &AliasBytes,
    documents: &mut Vec<Document>,
) -> Result<(), Error> {
    *documents = yaml::parse(part, aliases)?
        .into_iter()
        .enumerate()
        .map(|(nth, (value, start))| Document::new(value, part.clone(), nth, start))
        .collect();
    Ok(())
}

/// A template can be valid YAML, but no real object has `{{` in its type or name.
fn templated_identity(document: &Document) -> Option<Location> {
    let value = &document.value;
    let fields: [&[&str]; 4] = [
        &["apiVersion"],
        &["kind"],
        &["metadata", "name"],
        &["metadata", "namespace"],
    ];
    let field = fields.into_iter().find(|field| {
        let text = field
            .iter()
            .fold(value, |value, name| &value[name])
            .as_str();
        text.is_some_and(|text| text.contains("{{"))
    })?;
    Some(document.locate(&Path::of(field.iter().copied())))
}

/// A syntax error at a template's `{{`, or just after a line of one, is the template's doing.
fn blame_template(error: Error, part: &Location) -> Error {
    let (Cause::Yaml(_) | Cause::Json(_), Some(place)) = (&error.cause, &error.location) else {
        return error;
    };
    let mut offset = 0;
    for (line, text) in (part.line..=place.line + 1).zip(part.text().split_inclusive('\n')) {
        let near =
            line == place.line || line + 1 >= place.line && text.trim_start().starts_with("{{");
        if let Some((start, length)) = near.then(|| template_action(text)).flatten() {
            return Cause::Template.at(part.skip(offset + start).take(length));
        }
        offset += text.len();
    }
    error
}

/// The start and length of the first `{{ ... }}` in `line`.
fn template_action(line: &str) -> Option<(usize, usize)> {
    let start = line.find("{{")?;
    Some((start, line[start..].find("}}").map_or(2, |end| end + 2)))
}
