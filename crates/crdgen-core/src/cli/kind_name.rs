//! Finds the CRD that a word on the command line names.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{bail, ensure};
use crdgen_engine::model::{Crd, nearest};

use super::error::with_help;

/// The CRD that `word` names. It is an error if `word` fits no CRD, or several.
pub(super) fn find<'c>(word: &str, crds: &[&'c Crd]) -> anyhow::Result<&'c Crd> {
    let mut named = BTreeMap::new();
    for &crd in crds {
        let without_group = match word.split_once('.') {
            Some((name, group)) if group.eq_ignore_ascii_case(&crd.group) => name,
            _ => word,
        };
        if names(crd).any(|name| name.eq_ignore_ascii_case(without_group)) {
            named.entry(crd.name()).or_insert(crd);
        }
    }
    let full_names = Vec::from_iter(named.keys().copied()).join(" or ");
    ensure!(named.len() < 2, "`{word}` is ambiguous: write {full_names}");
    if let Some(only) = named.into_values().next() {
        return Ok(only);
    }
    if let Some(nearest) = nearest(word, crds.iter().flat_map(|crd| names(crd))) {
        bail!("no kind is named `{word}`: did you mean `{nearest}`?");
    }
    let kinds: BTreeSet<_> = crds.iter().map(|crd| crd.names.kind.as_str()).collect();
    let kinds = Vec::from_iter(kinds).join(", ");
    let message = format!("no kind is named `{word}`: the kinds are {kinds}");
    Err(with_help(
        message,
        "`--crds PATH` takes the kinds from manifests",
    ))
}

fn names(crd: &Crd) -> impl Iterator<Item = &str> {
    let names = &crd.names;
    [
        &names.kind,
        &names.plural,
        &names.singular,
        &crd.metadata.name,
    ]
    .into_iter()
    .chain(&names.short_names)
    .map(String::as_str)
}
