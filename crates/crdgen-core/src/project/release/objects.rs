//! The objects of `--objects`, each with what the upgrade does to it.

use std::collections::HashMap;
use std::sync::OnceLock;

use crdgen_engine::crds::{Definition, Identity, Shelf, resource_name};
use crdgen_engine::diff::{ChangeIndex, Fate};
use crdgen_engine::model::{Location, ObjectRule, RuleId};
use crdgen_engine::{Change, Crds, Finding, ReadError, Targets, threads};

use crate::project::tree::Object;

pub(crate) struct StoredObjects {
    pub judged: Vec<UpgradedObject>,
    /// The number of objects whose kinds the old CRDs lack.
    pub skipped: usize,
}

pub(crate) struct UpgradedObject {
    /// The CRD's full name.
    pub crd: String,
    pub kind: String,
    pub version: String,
    pub namespace: Option<String>,
    pub name: Option<String>,
    pub fate: Fate,
    /// Whether a merge patch or a replace that leaves the faulty values alone is accepted.
    pub is_updatable: bool,
    /// The findings quote none of the object's values.
    pub findings: Vec<Finding>,
    /// The indexes of the changes that hit the object.
    pub hit_by: Vec<usize>,
}

/// The CRDs before and after the upgrade. A CRD's schemas are loaded when its first object comes.
pub(crate) struct Upgrade<'u> {
    /// The old CRDs without their schemas.
    pub old_kinds: Crds,
    new_kinds: Crds,
    shelves: [&'u Shelf; 2],
    /// The old and the new CRD of each name.
    loaded: HashMap<&'u str, OnceLock<Result<[Crds; 2], ReadError>>>,
    changes: ChangeIndex<'u>,
    targets: Targets,
}

impl<'u> Upgrade<'u> {
    pub(crate) fn new(shelves: [&'u Shelf; 2], changes: &'u [Change], targets: Targets) -> Self {
        let [old_kinds, new_kinds] = shelves.map(|shelf| {
            let crds = shelf.without_schemas().into_iter();
            Crds::new(crds.map(Definition::from).collect())
        });
        let names = shelves[0].heads().map(|crd| crd.name());
        Self {
            old_kinds,
            new_kinds,
            shelves,
            loaded: names.map(|name| (name, OnceLock::new())).collect(),
            changes: ChangeIndex::new(changes),
            targets,
        }
    }

    /// Fails if objects were skipped because their CRD could not be loaded.
    pub(crate) fn check_loading(&self) -> anyhow::Result<()> {
        let mut loaded = self.loaded.values().filter_map(OnceLock::get);
        match loaded.find_map(|crds| crds.as_ref().err()) {
            Some(error) => anyhow::bail!("{error}"),
            None => Ok(()),
        }
    }

    fn crds_of(&self, object: &Object) -> Option<[&Crds; 2]> {
        let Identity::Defined(name) = object.identity else {
            return Some([&self.old_kinds, &self.new_kinds]);
        };
        // A thread that waits for parallel work takes other work meanwhile, which could be another
        // object of this CRD. So the CRDs are loaded without any parallel work.
        let load = || {
            let [old, new] = self
                .shelves
                .map(|shelf| shelf.load(|crd| crd.name() == name));
            Ok([old?.with_target(self.targets), new?])
        };
        let loaded = self
            .loaded
            .get(name)?
            .get_or_init(|| threads::serially(load));
        loaded.as_ref().ok().map(<[_; 2]>::each_ref)
    }

    /// Gives `None` for an object of a kind that the old CRDs lack. Gives an error for an object
    /// whose kind is misspelt, or that the old CRDs cannot have served.
    pub(crate) fn judge(
        &self,
        object: &Object,
        ignores_variables: bool,
    ) -> Option<Result<UpgradedObject, Box<Finding>>> {
        let value = &object.value;
        let is_new_kind = || matches!(self.new_kinds.identify(value), Identity::Defined(_));
        if !object.is_defined() && (object.identity != Identity::Misspelt || is_new_kind()) {
            return None;
        }
        let [old, new] = self.crds_of(object)?;
        let prepare = |findings: &mut [Finding]| {
            object.place(findings);
            for finding in findings {
                finding.resource = resource_name(value);
                finding.location = finding.location.take().map(Location::unquoted);
            }
        };
        let mut stored = match old.upgrade_object(new, value, &object.pending(ignores_variables)) {
            Ok(stored) => stored?,
            Err(mut finding) => {
                prepare(std::slice::from_mut(&mut finding));
                return Some(Err(finding));
            }
        };
        let hit_by = stored.blame(&self.changes);
        prepare(&mut stored.findings);
        stored.findings.iter_mut().for_each(forget_values);
        stored.findings.shrink_to_fit();
        let metadata = |key| value["metadata"][key].as_str().map(str::to_owned);
        Some(Ok(UpgradedObject {
            kind: value["kind"].as_str().unwrap_or_default().to_owned(),
            namespace: metadata("namespace"),
            name: metadata("name"),
            crd: stored.crd,
            version: stored.version,
            fate: stored.fate,
            is_updatable: stored.is_updatable,
            findings: stored.findings,
            hit_by,
        }))
    }
}

impl UpgradedObject {
    pub(crate) fn fails_server_side_apply(&self) -> bool {
        (self.findings.iter()).any(|finding| finding.is(ObjectRule::ServerSideApply))
    }

    /// The object's kind, namespace and name, as in `Cache team-a/sessions`.
    pub(crate) fn title(&self) -> String {
        let name = [self.namespace.as_deref(), self.name.as_deref()];
        let name = Vec::from_iter(name.into_iter().flatten()).join("/");
        format!("{} {name}", self.kind)
    }
}

/// Replaces the message with the rule's description, because a message may reveal a value and
/// reports end up in pull requests.
fn forget_values(finding: &mut Finding) {
    let description = match finding.rule {
        // These messages name only the object's type.
        RuleId::Object(ObjectRule::UnknownKind | ObjectRule::UnknownVersion) => return,
        // These messages are fixed sentences, with at most a version or a rule's id in them.
        RuleId::Object(ObjectRule::NextWrite | ObjectRule::ServerSideApply) => return,
        RuleId::Object(rule) => rule.manual().problem,
        RuleId::Lint(rule) => rule.manual().problem,
    };
    let description = description.trim_start_matches("With `diff --objects`: ");
    let mut letters = description.chars();
    let first = letters.next().into_iter().flat_map(char::to_lowercase);
    finding.message = first.chain(letters).collect();
    finding.help = None;
}
