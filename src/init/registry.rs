//! The Rust of a registry that gives the committed CRDs, in the files where they are.

use std::path::Path;

use crdgen_core::toolkit::eprint_line;
use crdgen_engine::go::version_priority;
use crdgen_engine::model::Crd;

use super::choose::public_path;
use super::shipped::ShippedFile;
use crate::workspace::kinds::Kind;

/// The files that crdgen can keep up to date: those that hold only CRDs of these kinds.
pub(super) fn adoptable(shipped: Vec<ShippedFile>, kinds: &[Kind]) -> Vec<ShippedFile> {
    let is_own = |crd: &&Crd| {
        let mut kinds = kinds.iter();
        kinds.any(|kind| kind.group == crd.group && kind.name == crd.names.kind)
    };
    let can_adopt = |file: &ShippedFile| {
        let own = file.crds.iter().filter(is_own).count();
        let is_all_own = own == file.crds.len() && !file.has_other_content;
        if own > 0 && !is_all_own {
            eprint_line(&format!(
                "note: crdgen will not update {}, since it holds more than the operator's CRDs",
                file.path
            ));
        }
        is_all_own
    };
    shipped.into_iter().filter(can_adopt).collect()
}

/// The entries of `registry![..]`.
pub(super) fn entries(
    kinds: &[Kind],
    files: &[ShippedFile],
    root: &Path,
) -> anyhow::Result<Vec<String>> {
    let entry = |kind: &Kind| {
        let path = public_path(kind, root)?;
        let is_sibling = |other: &&Kind| other.group == kind.group && other.name == kind.name;
        let versions = Vec::from_iter(kinds.iter().filter(is_sibling).map(|one| &one.version));
        let committed = files.iter().find_map(|file| {
            let stored = file.crd(&kind.group, &kind.name)?.storage_version()?;
            versions.iter().find(|version| ***version == stored.name)
        });
        let preferred = versions.iter().min_by_key(|name| version_priority(name));
        if versions.len() == 1 || committed.or(preferred) != Some(&&kind.version) {
            return Ok(path.to_owned());
        }
        if committed.is_none() {
            eprint_line(&format!(
                "warning: no committed CRD says which version of {} is stored, so the generator stores {}: check its `storage()`",
                kind.name, kind.version
            ));
        }
        Ok(format!("{path} => crdgen::Options::new().storage()"))
    };
    kinds.iter().map(entry).collect()
}

/// The calls on the registry.
pub(super) fn settings(kinds: &[Kind], files: &[ShippedFile]) -> Vec<String> {
    let mut calls = vec!["like_kube()".to_owned()];
    if files.is_empty() {
        calls.push("formats(&[crdgen::Format::Crd])".to_owned());
        return calls;
    }
    calls.extend(["out_dir(\".\")", "formats(&[])"].map(str::to_owned));
    let mut names = Vec::from_iter(kinds.iter().map(|kind| (&*kind.group, &*kind.name)));
    names.dedup();
    for (format, is_template) in [("Crd", false), ("Helm", true)] {
        let files = Vec::from_iter(files.iter().filter(|file| file.is_template == is_template));
        let Some(first) = files.first() else {
            continue;
        };
        let format = format!("crdgen::Format::{format}");
        if files.iter().all(|file| is_for_all_kinds(file, names.len())) {
            let call = |file: &&ShippedFile| format!("path({format}, {:?})", file.path);
            calls.extend(files.iter().map(call));
            continue;
        }
        for file in &files {
            for crd in &file.crds {
                let kind = crd.names.kind.as_str();
                let is_unique = names.iter().filter(|(_, name)| *name == kind).count() == 1;
                let name = if is_unique { kind } else { crd.name() };
                calls.push(format!("path_for({name:?}, {format}, {:?})", file.path));
            }
        }
        // A kind that has no file yet gets one beside the others.
        let folder = first.path.rfind('/').map_or("", |end| &first.path[..=end]);
        let pattern = format!("{folder}{{group}}_{{plural}}.yaml");
        calls.push(format!("path({format}, {pattern:?})"));
    }
    calls
}

/// Whether a kind that is added later belongs in this file too. If there is only one kind, the
/// file's name tells: `crds.yaml` is for all kinds, and `road-sign.yaml` is not.
fn is_for_all_kinds(file: &ShippedFile, kind_count: usize) -> bool {
    let name = file.path.rsplit('/').next().unwrap_or_default();
    let name = name.to_lowercase().replace(['-', '_'], "");
    let is_named_after = |crd: &Crd| {
        name.contains(&crd.names.kind.to_lowercase()) || name.contains(&crd.names.plural)
    };
    file.crds.len() == kind_count && (kind_count > 1 || !file.crds.iter().any(is_named_after))
}
