//! Replaces a file so that it is whole at every moment.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use tempfile::TempPath;

/// How the name of a staged file starts.
pub(crate) const TEMPORARY: &str = ".crdgen-tmp-";

/// Creates `folder`, and waits until no other run writes there. Dropping the returned file releases
/// the lock.
pub(crate) fn lock(folder: &Path) -> io::Result<fs::File> {
    let locked = |file: fs::File| file.lock().map(|()| file);
    fs::create_dir_all(folder)?;
    // Windows and some network file systems cannot lock a folder, so all runs there share one file.
    fs::File::open(folder).and_then(locked).or_else(|_| {
        let shared = std::env::temp_dir().join("crdgen.lock");
        locked(
            fs::File::options()
                .create(true)
                .read(true)
                .append(true)
                .open(shared)?,
        )
    })
}

/// Writes `content` beside `file`, under a name that is removed unless it is persisted.
pub(crate) fn stage(file: &Path, content: &str) -> io::Result<TempPath> {
    let folder = file.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    // tempfile would make the file private to its owner, but a generated file should follow the
    // umask.
    let mut staged = tempfile::Builder::new()
        .prefix(TEMPORARY)
        .make_in(folder, |path| fs::File::create_new(path))?;
    staged.as_file_mut().write_all(content.as_bytes())?;
    if let Ok(old) = fs::metadata(file) {
        staged.as_file().set_permissions(old.permissions())?;
    }
    staged.as_file().sync_all()?;
    Ok(staged.into_temp_path())
}
