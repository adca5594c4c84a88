//! Makes the output folder what was rendered.

use std::fs;
use std::io;
use std::path::Path;

use super::{Error, Plan, Source, State, failed, real_path};
use crate::generate::render::File;
use crate::project::atomic::{TEMPORARY, lock, stage};
use crate::project::index::INDEX;

/// What to do with a file that is not crdgen's own.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Foreign {
    Keep,
    TakeOver,
}

/// Gives the plan that it has carried out. Each file is whole at every moment, a full disk changes
/// none, and no file of the `source` is touched.
pub(crate) fn generate(
    folder: &Path,
    files: Vec<File>,
    foreign: Foreign,
    source: &Source,
) -> Result<Plan, Error> {
    fs::create_dir_all(folder).map_err(failed("create", folder))?;
    // A second run waits here. Where nothing can be locked, both write the same files.
    let lock = lock(folder);
    let plan = Plan::new(folder, files, source)?;
    let (touched, kept): (Vec<_>, Vec<_>) = (plan.drift.iter().chain(&plan.index_upgrade))
        .partition(|drift| drift.is_ours || foreign == Foreign::TakeOver && !drift.is_outside);
    let inputs = Vec::from_iter(source.inputs.iter().map(|input| real_path(input)));
    if let Some(input) = touched.iter().find(|drift| inputs.contains(&drift.real)) {
        return Err(Error::Input(input.path.clone()));
    }
    if let (Some(owner), Foreign::Keep) = (plan.other_owner.clone(), foreign) {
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
        .map(|drift| stage(&drift.real, &drift.wanted).map_err(failed("write", &drift.path)))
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

impl Plan {
    /// Removes the folders that this empties, too.
    fn remove(&self, path: &Path) -> Result<(), Error> {
        match fs::remove_file(path) {
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => {
                return Err(failed("remove", path)(cause));
            }
            _ => {}
        }
        let mut above = path
            .ancestors()
            .skip(1)
            .take_while(|folder| *folder != self.folder);
        above.all(|folder| fs::remove_dir(folder).is_ok());
        Ok(())
    }

    /// What a run that was killed had staged.
    fn remove_leftovers(&self) {
        let folders = self
            .folders
            .iter()
            .map(|folder| Path::new(".").join(folder));
        for entry in folders.flat_map(fs::read_dir).flatten().flatten() {
            if entry.file_name().to_string_lossy().starts_with(TEMPORARY) {
                let _ = fs::remove_file(entry.path());
            }
        }
    }
}
