//! Chooses the kinds that the operator owns, and says what to do if they cannot be registered.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use crdgen_core::toolkit::{eprint_line, with_help};
use toml_edit::DocumentMut;

use super::shipped::ShippedFile;
use crate::scaffold::relative;
use crate::workspace::cargo::{Dependency, Workspace};
use crate::workspace::kinds::{Found, Kind, Reach};

const OLDEST_KUBE: u64 = 2;

/// An operator owns whole groups. They are the groups for which its code calls `crd()`. If it never
/// does, they are the groups whose CRDs it has committed, and without such files every group.
pub(super) fn own_kinds<'w>(
    found: Found<'w>,
    shipped: &[ShippedFile],
) -> anyhow::Result<Vec<Kind<'w>>> {
    let crds_of = |kind: &Kind| {
        let files = shipped.iter();
        Vec::from_iter(files.filter_map(|file| file.crd(&kind.group, &kind.name)))
    };
    let groups_where = |holds: &dyn Fn(&Kind) -> bool| {
        let kinds = found
            .kinds
            .iter()
            .filter(|kind| kind.has_schema && holds(kind));
        BTreeSet::from_iter(kinds.map(|kind| kind.group.clone()))
    };
    let choices = [
        groups_where(&|kind| found.crd_callers.contains(&kind.type_name)),
        groups_where(&|kind| !crds_of(kind).is_empty()),
        groups_where(&|_| true),
    ];
    let groups = choices.into_iter().find(|groups| !groups.is_empty());
    let groups = groups.unwrap_or_default();
    let mut own = Vec::new();
    for kind in found.kinds {
        let crds = crds_of(&kind);
        let reason = if !kind.has_schema {
            "it has no schema, so the operator seems only to read it"
        } else if !groups.contains(&kind.group) {
            "the operator writes no CRD of its group, and seems only to read it"
        } else if !crds.is_empty() && crds.iter().all(|crd| crd.version(&kind.version).is_none()) {
            "the committed CRD lacks this version"
        } else {
            own.push(kind);
            continue;
        };
        let (name, group, version) = (&kind.name, &kind.group, &kind.version);
        eprint_line(&format!(
            "note: left out {name} in {group}/{version}: {reason}"
        ));
    }
    if own.is_empty() {
        return Err(with_help(
            "found no `#[derive(CustomResource)]` of the operator's own in this workspace".into(),
            "`crdgen new` starts an operator; if a macro writes your kinds, write the generator by hand, as the guide shows",
        ));
    }
    Ok(own)
}

/// The path by which the generator names the kind.
pub(super) fn public_path<'k>(kind: &'k Kind, root: &Path) -> anyhow::Result<&'k str> {
    let (name, file) = (&kind.type_name, relative(root, &kind.file));
    let library = relative(root, &kind.package.folder().join("src/lib.rs"));
    let (fault, help) = match &kind.reach {
        Reach::Public(path) => return Ok(path),
        Reach::InBinary => (
            "is in a binary",
            format!(
                "move it to a `pub mod` of {library}, import it from `{}::` in the binary, and run `crdgen init` again",
                kind.package.name.replace('-', "_")
            ),
        ),
        Reach::Private => (
            "is private",
            format!(
                "make its spec `pub`, make each module above it `pub` or add a `pub use` of `{name}` to the library's root, and run `crdgen init` again"
            ),
        ),
    };
    let message = format!("`{name}` in {file} {fault}, so a generator cannot import it");
    Err(with_help(message, help))
}

/// The kube that the kinds are derived with.
pub(super) fn kube<'w>(
    kinds: &[Kind<'w>],
    workspace: &Workspace,
) -> anyhow::Result<&'w Dependency> {
    let mut chosen = None;
    for kind in kinds {
        let Some(kube) = kind.package.dependency("kube") else {
            continue;
        };
        let major = kube
            .req
            .trim_start_matches(['^', '~', '='])
            .split('.')
            .next();
        let required = major.and_then(|major| major.parse().ok());
        if required
            .or_else(|| locked_major(workspace))
            .is_some_and(|major| major < OLDEST_KUBE)
        {
            return Err(with_help(
                format!(
                    "`{}` depends on kube {}, and a registry of types needs kube {OLDEST_KUBE} or later",
                    kind.package.name,
                    kube.req.trim_start_matches('^')
                ),
                "upgrade to kube 2 and schemars 1, and run `crdgen init` again; until then, write a generator that calls `crdgen::run(Registry::new().register_crd(Kind::crd()))`",
            ));
        }
        chosen = chosen.or(Some(kube));
    }
    chosen.ok_or_else(|| {
        with_help(
            "no package with a kind depends on `kube` itself, so its version is unknown".into(),
            "run `cargo add kube --no-default-features --features derive` in that package, and `crdgen init` again",
        )
    })
}

/// The newest major version of kube in the lock file, for a requirement such as `*` or `>=0.99`.
fn locked_major(workspace: &Workspace) -> Option<u64> {
    let lock = fs::read_to_string(workspace.root.join("Cargo.lock")).ok()?;
    let lock: DocumentMut = lock.parse().ok()?;
    let packages = lock.get("package")?.as_array_of_tables()?.iter();
    let majors = packages.filter_map(|package| {
        let version = package.get("version")?.as_str()?;
        let is_kube = package.get("name")?.as_str()? == "kube";
        version.split('.').next()?.parse().ok().filter(|_| is_kube)
    });
    majors.max()
}
