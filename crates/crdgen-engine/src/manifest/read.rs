//! From files to documents. Each document is parsed on any core, and fails on its own.

use std::convert::identity;
use std::io::Read;
use std::ops::ControlFlow;
use std::path::{Path as FilePath, PathBuf};
use std::sync::Arc;

use super::limits::{LARGE_DOCUMENT_BYTES, MAX_DOCUMENTS};
use super::meter::Budget;
use super::piece::Piece;
use super::spool::{Spool, Stretch};
use super::{Cause, Document, Error, Manifests, files, list, split};
use crate::model::FileName;
use crate::threads;

/// Pieces are read in batches, so that their results are joined before they take much memory.
const BATCH: usize = 1024;

/// Files that are cut into documents, and not yet parsed.
pub struct Unparsed(Vec<File>);

#[derive(Default)]
struct File {
    parts: Vec<Part>,
    /// The error that stopped the reading of the file.
    error: Option<Error>,
    warning: Option<Error>,
}

/// The text between two `---` lines.
struct Part {
    whole: Piece,
    /// The items, if the part is a large `List`.
    items: Vec<Piece>,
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
    let input: &mut dyn Read = &mut bytes.as_slice();
    let file = (Spool::in_memory().add(name, input)).and_then(|text| File::cut(&text));
    Unparsed(vec![file.unwrap_or_else(File::from)]).parse()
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
        let spool = Spool::default();
        Self(threads::map(files, |(name, path)| {
            File::load(&path, name, EmptyFile::Allowed, &spool).unwrap_or_else(File::from)
        }))
    }

    fn load_with(files: Vec<Result<PathBuf, Error>>, empty: EmptyFile) -> Self {
        let spool = Spool::default();
        let load = |path: PathBuf| {
            File::load(&path, FileName::new(files::file_name(&path)), empty, &spool)
        };
        Self(threads::map(files, |file| {
            file.and_then(load).unwrap_or_else(File::from)
        }))
    }

    fn parts(&self) -> impl Iterator<Item = &Part> {
        self.0.iter().flat_map(|file| &file.parts)
    }

    /// About how many documents there are. A small `List` counts as one.
    pub fn count(&self) -> usize {
        self.parts().map(Part::count).sum()
    }

    /// The size of the text in bytes.
    pub(crate) fn size(&self) -> usize {
        self.parts().map(|part| part.whole.len()).sum()
    }

    /// Keeps only the documents whose text contains `word`.
    pub fn mentioning(&self, word: &str) -> Self {
        let mentions = |piece: &&Piece| {
            let list = piece.list.as_ref();
            list.is_some_and(|list| list.item_type.kind.contains(word))
                || piece
                    .text
                    .load()
                    .is_ok_and(|text| text.text().contains(word))
        };
        let narrowed = |part: &Part| {
            let items = Vec::from_iter(part.items.iter().filter(mentions).cloned());
            let whole = part.whole.clone();
            let is_kept = !items.is_empty() || part.items.is_empty() && mentions(&&whole);
            is_kept.then_some(Part { whole, items })
        };
        Self(threads::map(&self.0, |file| File {
            parts: file.parts.iter().filter_map(narrowed).collect(),
            ..File::default()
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
    fn load(
        path: &FilePath,
        name: FileName,
        empty: EmptyFile,
        spool: &Spool,
    ) -> Result<Self, Error> {
        let mut input = files::open(path).map_err(|cause| cause.in_file(&name))?;
        let text = spool.add(name.clone(), &mut input)?;
        if empty == EmptyFile::Refused && is_blank(&text)? {
            return Err(Cause::EmptyExport.in_file(name));
        }
        let is_empty_pipe = files::is_stdin(path) && text.len() == 0;
        Ok(Self {
            warning: is_empty_pipe.then(|| Cause::EmptyPipe.in_file(name)),
            ..Self::cut(&text)?
        })
    }

    fn cut(text: &Stretch) -> Result<Self, Error> {
        let (parts, error) = split::parts(text)?;
        let parts = Vec::from_iter(parts.into_iter().map(Part::new));
        if parts.iter().map(Part::count).sum::<usize>() > MAX_DOCUMENTS {
            return Err(Cause::TooManyDocuments.in_file(text.start().file()));
        }
        Ok(Self {
            parts,
            error,
            warning: None,
        })
    }

    fn read<T: Send>(
        self,
        keeping: Keeping,
        work: &(impl Fn(Document) -> T + Send + Sync),
    ) -> Manifests<T> {
        let budget = Budget::default();
        let read_piece = |piece: &Piece| {
            let own = Budget::default();
            let values = if keeping == Keeping::All {
                &budget
            } else {
                &own
            };
            let parsed = piece.parse(&mut budget.meter_apart(values));
            Manifests {
                documents: threads::map(parsed.documents, work),
                errors: parsed.errors,
                ignored: parsed.ignored,
            }
        };
        let is_small =
            |piece: &Piece| keeping == Keeping::All || piece.len() <= LARGE_DOCUMENT_BYTES;
        let read_part = |part: &Part| {
            if part.items.is_empty() {
                return read_piece(&part.whole);
            }
            let items = in_batches(&part.items, is_small, read_piece);
            let Some(error) = items.errors.into_iter().next() else {
                let documents = items.documents;
                return Manifests {
                    documents,
                    ..Manifests::default()
                };
            };
            // The item may be right as a part of the list, as when it has an alias for another item.
            drop(items.documents);
            let whole = read_piece(&part.whole);
            let is_past_limit = |error: &Error| {
                matches!(error.cause, Cause::DocumentTooLarge | Cause::TooManyValues)
            };
            if whole.errors.iter().any(is_past_limit) {
                error.into()
            } else {
                whole
            }
        };
        let mut manifests = in_batches(&self.parts, |part| is_small(&part.whole), read_part);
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
            error: Some(error),
            ..Self::default()
        }
    }
}

impl Part {
    fn new(text: Stretch) -> Self {
        let (whole, mut items) = (Piece { text, list: None }, Vec::new());
        if whole.len() > LARGE_DOCUMENT_BYTES
            && let Some((head, marks)) = list::cut(&whole.text, whole.syntax())
        {
            let head = Arc::new(head);
            items.extend(marks.into_iter().map(|mark| Piece {
                text: whole.text.at(mark),
                list: Some(Arc::clone(&head)),
            }));
        }
        Self { whole, items }
    }

    fn count(&self) -> usize {
        self.items.len().max(1)
    }
}

/// Reads small things in parallel, and large things one at a time.
fn in_batches<P: Sync, T: Send>(
    things: &[P],
    is_small: impl Fn(&P) -> bool,
    read: impl Fn(&P) -> Manifests<T> + Send + Sync,
) -> Manifests<T> {
    let runs = things.chunk_by(|a, b| is_small(a) && is_small(b));
    let batches = runs.flat_map(|run| run.chunks(BATCH));
    batches
        .flat_map(|batch| threads::map(batch, &read))
        .collect()
}

fn is_blank(text: &Stretch) -> Result<bool, Error> {
    let mut is_blank = true;
    text.scan(|window, _| {
        is_blank = window.trim_start().is_empty();
        if is_blank {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    })?;
    Ok(is_blank)
}
