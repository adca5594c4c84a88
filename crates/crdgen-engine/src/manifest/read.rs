//! From files to documents. Each document is parsed on any core, and fails on its own.

use std::convert::identity;
use std::path::{Path as FilePath, PathBuf};

use super::limits::{MAX_DOCUMENTS, MAX_FILE_BYTES};
use super::meter::{Budget, Meter};
use super::{Cause, Document, Error, files, json, split, template, text, yaml};
use crate::model::{FileName, Location};
use crate::threads;

/// Larger parts of a file are parsed one at a time, since each may take all the memory allowed.
const LARGE_PART_BYTES: usize = 2 << 20;

/// What could be read, or what was made of it, and what could not; each in the order of the input.
pub struct Manifests<T = Document> {
    /// The documents that could be read.
    pub documents: Vec<T>,
    /// The files and documents that could not be read.
    pub errors: Vec<Error>,
    /// Problems that are only worth a warning, such as text that kubectl silently ignores.
    pub ignored: Vec<Error>,
}

/// Files that are cut into documents, and not yet parsed.
pub struct Unparsed(Vec<File>);

struct File {
    parts: Vec<Location>,
    /// The error that stopped the reading of the file.
    error: Option<Error>,
    warning: Option<Error>,
}

/// Whether documents stay in memory, and so count together against the limit.
#[derive(Clone, Copy, PartialEq)]
enum Keeping {
    All,
    OneAtATime,
}

#[derive(Clone, Copy, PartialEq)]
enum EmptyFile {
    Allowed,
    Refused,
}

/// Reads files, folders and `-`.
pub fn read(paths: &[impl AsRef<FilePath>]) -> Manifests {
    Unparsed::load(files::expand(paths, |_| false, |_| Vec::new())).parse()
}

/// Reads `bytes` as if they were the file `name`.
pub fn read_bytes(name: FileName, bytes: Vec<u8>) -> Manifests {
    Unparsed(vec![File::new(name, bytes, EmptyFile::Allowed)]).parse()
}

impl Unparsed {
    /// Loads what [`expand`](super::expand) has found.
    pub fn load(files: Vec<Result<PathBuf, Error>>) -> Self {
        Self::load_with(files, EmptyFile::Allowed)
    }

    /// Loads files that `kubectl get` printed. An empty file is an error here.
    pub fn load_exports(files: Vec<Result<PathBuf, Error>>) -> Self {
        Self::load_with(files, EmptyFile::Refused)
    }

    /// Loads copies of files. Messages call each copy by the name that comes with its path.
    pub fn load_named(files: Vec<(FileName, PathBuf)>) -> Self {
        Self(threads::map(files, |(name, path)| {
            match files::load(&path) {
                Ok(bytes) => File::new(name, bytes, EmptyFile::Allowed),
                Err(cause) => cause.in_file(name).into(),
            }
        }))
    }

    fn load_with(files: Vec<Result<PathBuf, Error>>, empty: EmptyFile) -> Self {
        let load = |path: &FilePath| {
            let name = files::file_name(path);
            match files::load(path) {
                Ok(bytes) if files::is_stdin(path) && bytes.is_empty() => File {
                    warning: (empty == EmptyFile::Allowed).then(|| Cause::EmptyPipe.in_file(&name)),
                    ..File::new(FileName::new(name), bytes, empty)
                },
                Ok(bytes) => File::new(FileName::new(name), bytes, empty),
                Err(cause) => cause.in_file(name).into(),
            }
        };
        Self(threads::map(files, |file| {
            file.map_or_else(File::from, |path| load(&path))
        }))
    }

    /// About how many documents there are. A list counts as one.
    pub fn count(&self) -> usize {
        self.0.iter().map(|file| file.parts.len()).sum()
    }

    /// Keeps only the documents whose text contains `word`.
    pub fn mentioning(&self, word: &str) -> Self {
        Self(threads::map(&self.0, |file| File {
            parts: file
                .parts
                .iter()
                .filter(|part| part.text().contains(word))
                .cloned()
                .collect(),
            error: None,
            warning: None,
        }))
    }

    /// Parses all the documents and keeps them in memory.
    pub fn parse(self) -> Manifests {
        threads::map(self.0, |file| file.read(Keeping::All, &identity))
            .into_iter()
            .collect()
    }

    /// Hands each document to `work` as soon as it is parsed, so that few are in memory at once.
    pub fn map<T: Send>(self, work: impl Fn(Document) -> T + Send + Sync) -> Manifests<T> {
        threads::map(self.0, |file| file.read(Keeping::OneAtATime, &work))
            .into_iter()
            .collect()
    }
}

impl File {
    fn new(name: FileName, bytes: Vec<u8>, empty: EmptyFile) -> Self {
        if bytes.len() > MAX_FILE_BYTES {
            return Cause::TooLarge.in_file(name).into();
        }
        let split = |file: Location| match empty {
            EmptyFile::Refused if file.text().trim().is_empty() => Err(Cause::EmptyExport),
            _ => split::parts(&file),
        };
        match text::file(name.clone(), bytes)
            .and_then(|file| split(file).map_err(|cause| cause.in_file(name)))
        {
            Ok((parts, error)) => Self {
                parts,
                error,
                warning: None,
            },
            Err(error) => error.into(),
        }
    }

    fn read<T: Send>(
        self,
        keeping: Keeping,
        work: &(impl Fn(Document) -> T + Send + Sync),
    ) -> Manifests<T> {
        let budget = Budget::default();
        let read = |part: &Location| {
            let own = Budget::default();
            let meter = &mut budget.meter_apart(if keeping == Keeping::All {
                &budget
            } else {
                &own
            });
            let Manifests {
                documents,
                errors,
                ignored,
            } = read_part(part, meter);
            Manifests {
                documents: threads::map(documents, work),
                errors,
                ignored,
            }
        };
        let is_large = |part: &Location| {
            keeping == Keeping::OneAtATime && part.text().len() > LARGE_PART_BYTES
        };
        // The parts are read in batches, so that their results are joined before they take much memory.
        let batches = self
            .parts
            .chunk_by(|a, b| !is_large(a) && !is_large(b))
            .flat_map(|small| small.chunks(1024));
        let mut manifests =
            Manifests::from_iter(batches.flat_map(|batch| threads::map(batch, read)));
        manifests.errors.extend(self.error);
        manifests.ignored.extend(self.warning);
        // These are faults of the whole file, which each further document would only repeat.
        manifests.errors.dedup_by(|next, first| {
            let is_of_file = matches!(
                next.cause,
                Cause::Template | Cause::TooManyAliases | Cause::TooManyValues
            );
            is_of_file
                && std::mem::discriminant(&next.cause) == std::mem::discriminant(&first.cause)
        });
        manifests
    }
}

impl From<Error> for File {
    fn from(error: Error) -> Self {
        Self {
            parts: Vec::new(),
            error: Some(error),
            warning: None,
        }
    }
}

impl<T> Default for Manifests<T> {
    fn default() -> Self {
        Self {
            documents: Vec::new(),
            errors: Vec::new(),
            ignored: Vec::new(),
        }
    }
}

impl<T> FromIterator<Self> for Manifests<T> {
    fn from_iter<I: IntoIterator<Item = Self>>(parts: I) -> Self {
        let mut all = Self::default();
        for part in parts {
            all.documents.extend(part.documents);
            all.errors.extend(part.errors);
            all.ignored.extend(part.ignored);
        }
        all
    }
}

impl From<Error> for Manifests {
    fn from(error: Error) -> Self {
        Self {
            errors: vec![error],
            ..Self::default()
        }
    }
}

fn read_part(part: &Location, meter: &mut Meter) -> Manifests {
    let (mut parsed, mut manifests) = (Manifests::default(), Manifests::default());
    // kubectl takes a file for JSON only by its start.
    let is_json = part.split_file().0.is_empty() && part.text().trim_start().starts_with('{');
    let result = meter
        .report()
        .map_err(|cause| cause.at(part.take(0)))
        .and_then(|()| {
            if is_json {
                read_json_or_yaml(part, meter, &mut parsed)
            } else {
                read_yaml(part, meter, &mut parsed)
            }
        });
    // Past the limit, the next part says so.
    let _ = meter.report();
    for document in parsed.documents {
        match template::in_identity(&document) {
            Some(place) => manifests.errors.push(Cause::Template.at(place)),
            None => document.unwrap_into(&mut manifests.documents),
        }
    }
    if let Err(error) = result {
        manifests
            .errors
            .push(match template::near_error(&error, part) {
                Some(place) => Cause::Template.at(place),
                None => error.naming_character(),
            });
    }
    Manifests {
        ignored: parsed.ignored,
        ..manifests
    }
}

/// Reads a text that starts like JSON, and falls back on YAML, whose flow style starts the same
/// way.
fn read_json_or_yaml(
    part: &Location,
    meter: &mut Meter,
    parsed: &mut Manifests,
) -> Result<(), Error> {
    let mut rest = part.clone();
    while let Some(start) = rest.text().find(|c: char| !c.is_ascii_whitespace()) {
        rest = rest.skip(start);
        if parsed.documents.len() >= MAX_DOCUMENTS {
            parsed.documents.clear();
            return Err(Cause::TooManyDocuments.at(rest.take(1)));
        }
        let (value, length) = match json::parse(&rest, meter) {
            Err(error) if matches!(error.cause, Cause::Json(_)) && parsed.documents.len() < 2 => {
                let as_yaml = read_yaml(
                    if parsed.documents.is_empty() {
                        part
                    } else {
                        &rest
                    },
                    meter,
                    parsed,
                );
                return as_yaml.map_err(|second| {
                    if matches!(second.cause, Cause::Yaml(_)) {
                        error
                    } else {
                        second
                    }
                });
            }
            other => other?,
        };
        parsed
            .documents
            .push(Document::new(value, rest.take(length), rest.take(1)));
        rest = rest.skip(length);
    }
    Ok(())
}

fn read_yaml(part: &Location, meter: &mut Meter, parsed: &mut Manifests) -> Result<(), Error> {
    let yaml::Parsed {
        value,
        start,
        leftover,
    } = yaml::parse(part, meter)?;
    parsed
        .documents
        .push(Document::new(value, part.clone(), start));
    parsed
        .ignored
        .extend(leftover.map(|place| Cause::Ignored.at(place)));
    Ok(())
}
