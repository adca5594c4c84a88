//! Runs the author's own edits on a CRD's JSON.

use std::fmt;
use std::sync::Arc;

use crdgen_engine::model::{Crd, Finding, LintRule, Path, Schema};
use serde_json::{Value, json};

use crate::generate::panics;

/// What [`Options::edit_crd`](super::Options::edit_crd) was given.
#[derive(Clone)]
pub(super) struct Edit(pub Arc<dyn Fn(&mut Value) + Send + Sync>);

impl fmt::Debug for Edit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Edit")
    }
}

/// Edits `crd`, and reports a panic and whatever in the result is no part of a CRD.
pub(super) fn apply(edits: &[Edit], crd: &mut Crd) -> Vec<Finding> {
    let edited = panics::catch(|| {
        let mut manifest = json!(crd);
        edits.iter().for_each(|edit| edit.0(&mut manifest));
        Crd::decode(&manifest)
    });
    let decoded = match edited {
        Ok(decoded) => decoded,
        Err(cause) => {
            let message = format!("the function given to `edit_crd` panics: {cause}");
            let help = "it gets the CRD that `crdgen emit -o json` prints without it, with only this type's version";
            return vec![Finding::new(LintRule::KubePanic, Path::root(), message).with_help(help)];
        }
    };
    let before = std::mem::replace(crd, decoded.value);
    // JSON does not hold the Rust names and the markers, which the probe and the findings need.
    copy_from(&before, crd, &|from, to| to.origin = from.origin.clone());
    let problems = decoded.problems.into_iter().map(|problem| {
        let at = problem.at.clone();
        problem.left_out().finding(at)
    });
    problems.collect()
}

/// Calls `copy` for each node that the first version of both CRDs has.
fn copy_from(from: &Crd, to: &mut Crd, copy: &dyn Fn(&Schema, &mut Schema)) {
    let from = from.versions.first().and_then(|one| one.schema.as_ref());
    let to = to.versions.first_mut().and_then(|one| one.schema.as_mut());
    if let Some((from, to)) = from.zip(to) {
        copy_nodes(from, to, copy);
    }
}

pub(super) fn copy_nodes(from: &Schema, to: &mut Schema, copy: &dyn Fn(&Schema, &mut Schema)) {
    copy(from, to);
    for (edge, child) in to.children_mut() {
        if let Some((_, twin)) = from.children().find(|(own, _)| *own == edge) {
            copy_nodes(twin, child, copy);
        }
    }
}
