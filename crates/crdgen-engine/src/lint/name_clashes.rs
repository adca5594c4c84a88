//! Names that two CRDs of one group both ask for. The server stores both CRDs, but gives the name
//! only to the first, and does not serve a new CRD until it has all of its names.

use std::collections::HashMap;

use crate::model::{Crd, Finding, LintRule, Path};

/// The server keeps the names of kinds apart from the names that commands and URLs use.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Namespace {
    Kinds,
    Resources,
}

/// One name that a CRD asks for.
pub(crate) struct Claim<'c> {
    pub crd: &'c Crd,
    pub name: &'c str,
    /// The name's place in the manifest.
    pub at: Path,
    namespace: Namespace,
}

/// A claim that comes too late, and the CRD that has the name.
pub(crate) struct Clash<'c> {
    pub claim: Claim<'c>,
    pub owner: &'c Crd,
}

impl<'c> Claim<'c> {
    pub(crate) fn all_of(crd: &'c Crd) -> impl Iterator<Item = Self> {
        let names = &crd.names;
        let at = |field| Path::of(["spec", "names", field]);
        let fixed = [
            (Namespace::Kinds, &names.kind, at("kind")),
            (Namespace::Kinds, &names.list_kind, at("listKind")),
            (Namespace::Resources, &names.plural, at("plural")),
            (Namespace::Resources, &names.singular, at("singular")),
        ];
        let short = (names.short_names.iter().enumerate())
            .map(move |(index, name)| (Namespace::Resources, name, at("shortNames").index(index)));
        (fixed.into_iter().chain(short))
            .filter(|(_, name, _)| !name.is_empty())
            .map(move |(namespace, name, at)| Self {
                crd,
                name,
                at,
                namespace,
            })
    }

    /// Whether `crd` asks for this name too.
    pub(crate) fn is_made_by(&self, crd: &Crd) -> bool {
        Claim::all_of(crd).any(|other| (other.namespace, other.name) == (self.namespace, self.name))
    }
}

/// Lists the claims that lose to an earlier claim. Copies of the same CRD do not clash.
pub(crate) fn clashes<'c>(claims: impl IntoIterator<Item = Claim<'c>>) -> Vec<Clash<'c>> {
    let mut owners = HashMap::new();
    let clash = |claim: Claim<'c>| {
        let key = (claim.crd.group.as_str(), claim.namespace, claim.name);
        let owner = *owners.entry(key).or_insert(claim.crd);
        (owner.name() != claim.crd.name()).then_some(Clash { claim, owner })
    };
    claims.into_iter().filter_map(clash).collect()
}

impl Clash<'_> {
    pub(crate) fn message(&self) -> String {
        format!(
            "{} has the name `{}` too; the server gives it to only one of them, and does not serve a new CRD that lacks a name",
            self.owner.name(),
            self.claim.name
        )
    }

    pub(crate) fn finding(&self) -> Finding {
        let finding = Finding::new(LintRule::NameClash, self.claim.at.clone(), self.message());
        Finding {
            resource: Some(self.claim.crd.name().to_owned()),
            ..finding.with_help("change the name in one of the two CRDs")
        }
    }
}
