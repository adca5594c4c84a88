//! Holds a kind under [`Registry::only`](super::Registry::only) to what the operator has shipped:
//! the CRD that `like_kube` gives.

use crdgen_engine::crds::Definition;
use crdgen_engine::model::{Crd, Finding, Path, Schema};
use crdgen_engine::{Crds, Impact, Targets};

use super::edit::copy_nodes;
use super::versions::Part;

pub(super) fn take_descriptions(kubes: &Part, ours: &mut Part) {
    let (Some(kubes), Some(ours)) = (root(&kubes.crd), root_mut(&mut ours.crd)) else {
        return;
    };
    // kube leaves these two fields to the server, and so has no text for them.
    for name in ["apiVersion", "kind"] {
        if let Some(field) = ours.properties.get_mut(name) {
            field.description = None;
        }
    }
    copy_nodes(kubes, ours, &|from, to| {
        to.description.clone_from(&from.description);
        to.title.clone_from(&from.title);
    });
}

/// Even without additions, crdgen describes a few types more strictly than kube does, such as an
/// untagged enum. `diff` finds those in `plain`, which is the CRD without additions, and `ours` gets
/// kube's schema for them.
pub(super) fn keep_what_would_break(kubes: &Part, plain: Crd, ours: &mut Part, targets: Targets) {
    let shipped = Crds::new(vec![Definition::from(kubes.crd.clone())]).with_target(targets);
    // Nobody has shipped a CRD that the server refuses.
    if (kubes.findings.iter().chain(&shipped.lint())).any(Finding::is_error) {
        return;
    }
    for path in stricter_places(&shipped, &kubes.crd, plain) {
        if replace(&kubes.crd, &mut ours.crd, &path).is_some() {
            let is_inside = |finding: &Finding| finding.path.starts_with(&path);
            ours.findings
                .retain(|finding| finding.is_error() || !is_inside(finding));
            ours.findings
                .extend(kubes.findings.iter().filter(|one| is_inside(one)).cloned());
        }
    }
}

/// A change may be reported on a field and be caused by its owner, as with `required`. So if
/// replacing a node does not end the change, the node above it is replaced.
fn stricter_places(shipped: &Crds, kubes: &Crd, mut plain: Crd) -> Vec<Path> {
    let mut places = Vec::new();
    loop {
        let changes = shipped.diff(&Crds::new(vec![plain.clone().into()]));
        let count = places.len();
        let earlier = places.clone();
        for change in changes {
            let mut path = change.path;
            while earlier.contains(&path) && path.pop().is_some() {}
            if change.severity != Impact::Compatible && !places.contains(&path) {
                replace(kubes, &mut plain, &path);
                places.push(path);
            }
        }
        if places.len() == count {
            return places;
        }
    }
}

/// Gives `None` if one of the CRDs has no such node.
fn replace(from: &Crd, to: &mut Crd, path: &Path) -> Option<()> {
    *root_mut(to)?.at_mut(path)? = root(from)?.at(path)?.clone();
    Some(())
}

fn root(crd: &Crd) -> Option<&Schema> {
    crd.versions.first()?.schema.as_ref()
}

fn root_mut(crd: &mut Crd) -> Option<&mut Schema> {
    crd.versions.first_mut()?.schema.as_mut()
}
