//! Writes the rendered files into the output folder, and removes the stale files.

use std::fs;
use std::io;
use std::path::Path;

use super::{Drift, Error, Plan, Provenance, State, adopted, failed, real_path};
use crate::generate::render::File;
use crate::project::atomic::{TEMPORARY, lock, stage};
use crate::project::index::INDEX;

/// Updates `folder`, and gives the plan that was carried out. Each file is whole at every moment, a
/// full disk changes no file, and no input file is touched. A file that crdgen did not write is
/// replaced only with `take_over`.
pub(crate) fn generate(
    folder: &Path,
    files: Vec<File>,
    take_over: bool,
    provenance: &Provenance,
) -> Result<Plan, Error> {
    fs::create_dir_all(folder).map_err(failed("create", folder))?;
    // A second run waits here. If the file system has no locks, both runs write the same files.
    let lock = lock(folder);
    let plan = Plan::new(folder, files, provenance)?;
    let (touched, kept): (Vec<_>, Vec<_>) = (plan.drift.iter().chain(&plan.index_upgrade))
        .partition(|drift| drift.is_ours || take_over && !drift.is_outside);
    let inputs = Vec::from_iter(provenance.inputs.iter().map(|input| real_path(input)));
    if let Some(input) = touched.iter().find(|drift| inputs.contains(&drift.real)) {
        return Err(Error::Input(input.path.clone()));
    }
    if !take_over && let Some(owner) = plan.other_owner.clone() {
        let index = plan.folder.join(INDEX);
        return Err(Error::OtherOwner { index, owner });
    }
    let in_the_way = kept.iter().filter(|drift| drift.state == State::Changed);
    let in_the_way: Vec<_> = in_the_way.map(|drift| drift.path.clone()).collect();
    if !in_the_way.is_empty() {
        return Err(Error::InTheWay(in_the_way));
    }
    if lock.is_ok() {
        plan.remove_leftovers();
    }
    let (stale, fresh): (Vec<_>, Vec<_>) = touched
        .into_iter()
        .partition(|drift| drift.state == State::Stale);
    let staged: Vec<_> = fresh
        .iter()
        .map(|drift| stage(&drift.real, &drift.encoded()).map_err(failed("write", &drift.path)))
        .collect::<Result<_, _>>()?;
    for drift in stale {
        plan.remove(&drift.path)?;
    }
    // The index is last, so that after a crash it still vouches for the files not yet replaced.
    for (drift, temporary) in fresh.into_iter().zip(staged) {
        let persisted = temporary.persist(&drift.real);
        persisted.map_err(|error| failed("replace", &drift.path)(error.error))?;
    }
    Ok(plan)
}

impl Drift {
    fn encoded(&self) -> String {
        if self.is_adopted {
            adopted::encoded_like(&fs::read(&self.real).unwrap_or_default(), &self.wanted)
        } else {
            self.wanted.clone()
        }
    }
}

impl Plan {
    /// Removes a file, and then the folders that this leaves empty.
    fn remove(&self, path: &Path) -> Result<(), Error> {
        match fs::remove_file(path) {
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => {
                return Err(failed("remove", path)(cause));
            }
            _ => {}
        }
        let above = path.ancestors().skip(1);
        let mut above = above.take_while(|folder| *folder != self.folder);
        above.all(|folder| fs::remove_dir(folder).is_ok());
        Ok(())
    }

    /// Removes the temporary files of a run that was killed.
    fn remove_leftovers(&self) {
        let entries = |folder| fs::read_dir(Path::new(".").join(folder));
        for entry in self.folders.iter().flat_map(entries).flatten().flatten() {
            if entry.file_name().to_string_lossy().starts_with(TEMPORARY) {
                let _ = fs::remove_file(entry.path());
            }
        }
    }
}
