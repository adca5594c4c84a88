//! Changes files so that a command that fails half-way leaves nothing behind.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;

enum Undo {
    RemoveFolder(PathBuf),
    /// Holds the bytes that the file had, if it existed.
    Restore(PathBuf, Option<Vec<u8>>),
}

/// Dropping this undoes every change, unless [`Changes::keep`] was called.
#[derive(Default)]
pub(crate) struct Changes(Vec<Undo>);

impl Changes {
    /// Writes a new file. It is an error if the file exists.
    pub(crate) fn create(&mut self, path: &Path, text: &str) -> anyhow::Result<()> {
        let mut create = || -> io::Result<()> {
            let above = path.ancestors().skip(1);
            let missing = Vec::from_iter(above.take_while(|folder| !folder.exists()));
            for folder in missing.into_iter().rev() {
                fs::create_dir(folder)?;
                self.0.push(Undo::RemoveFolder(folder.to_owned()));
            }
            let mut file = fs::File::create_new(path)?;
            self.0.push(Undo::Restore(path.to_owned(), None));
            file.write_all(text.as_bytes())
        };
        create().with_context(|| format!("cannot create {}", path.display()))
    }

    /// Writes a file that may exist.
    pub(crate) fn write(&mut self, path: &Path, text: &str) -> anyhow::Result<()> {
        self.remember(path)?;
        fs::write(path, text).with_context(|| format!("cannot write {}", path.display()))
    }

    /// Remembers a file that another program is about to write.
    pub(crate) fn remember(&mut self, path: &Path) -> anyhow::Result<()> {
        let bytes = path.exists().then(|| fs::read(path)).transpose();
        let bytes = bytes.with_context(|| format!("cannot read {}", path.display()))?;
        self.0.push(Undo::Restore(path.to_owned(), bytes));
        Ok(())
    }

    pub(crate) fn keep(mut self) {
        self.0.clear();
    }
}

impl Drop for Changes {
    fn drop(&mut self) {
        for undo in self.0.drain(..).rev() {
            // The error that led here is the one to report, so a second error is ignored.
            let _ = match undo {
                // The folder is new, so it holds nothing of the user's. cargo may have built in it.
                Undo::RemoveFolder(folder) => fs::remove_dir_all(folder),
                Undo::Restore(path, Some(bytes)) => fs::write(path, bytes),
                Undo::Restore(path, None) => fs::remove_file(path),
            };
        }
    }
}
