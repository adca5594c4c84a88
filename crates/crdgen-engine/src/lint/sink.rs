//! Where the rules about one version put their findings.

use std::collections::BTreeSet;

use crate::Target;
use crate::model::{Finding, LintRule, Node, Path, Version};

/// Gives each finding its version, and its place in the manifest.
pub(super) struct FindingSink<'a> {
    pub target: Target,
    index: usize,
    version: &'a Version,
    findings: &'a mut Vec<Finding>,
}

impl<'a> FindingSink<'a> {
    pub(super) fn new(
        index: usize,
        version: &'a Version,
        findings: &'a mut Vec<Finding>,
        target: Target,
    ) -> Self {
        Self {
            target,
            index,
            version,
            findings,
        }
    }

    pub(super) fn version_path(&self) -> Path {
        Path::of(["spec", "versions"]).index(self.index)
    }

    /// Records a finding whose position in the manifest is `source`.
    pub(super) fn at(&mut self, source: Path, finding: Finding) {
        self.findings.push(Finding {
            version: Some(self.version.name.clone()),
            ..finding.with_source(source)
        });
    }

    /// Reports a finding about a keyword of the schema at `finding.path`.
    pub(super) fn at_keyword(&mut self, keyword: &str, finding: Finding) {
        self.at(finding.path.in_manifest(self.index).field(keyword), finding);
    }

    /// Reports a finding about the place `within` the schema at `finding.path`.
    pub(super) fn within_schema(&mut self, within: &Path, finding: Finding) {
        self.at(finding.path.in_manifest(self.index).join(within), finding);
    }

    /// Reports a finding about the schema at `finding.path`.
    pub(super) fn at_schema(&mut self, finding: Finding) {
        self.at(finding.path.in_manifest(self.index), finding);
    }

    /// A finding about no field, whose `path` is in the manifest.
    pub(super) fn in_manifest(&mut self, finding: Finding) {
        self.findings.push(finding);
    }

    /// A finding about a keyword of a node.
    pub(super) fn add(
        &mut self,
        rule: LintRule,
        (node, keyword): (&Node, &str),
        message: impl Into<String>,
        help: impl Into<String>,
    ) {
        let finding = Finding::new(rule, node.path(), message);
        self.at_keyword(keyword, finding.with_help(help));
    }
}

/// Drops the findings about a schema whose type is unknown because of one of `causes` at or below it.
pub(super) fn drop_follow_on_findings(findings: &mut Vec<Finding>, causes: &[Finding]) {
    const SHAPELESS: [LintRule; 6] = [
        LintRule::ForbiddenKeyword,
        LintRule::MissingItems,
        LintRule::MissingType,
        LintRule::PropertiesAndMap,
        LintRule::UnsupportedValue,
        LintRule::WrongFieldType,
    ];
    let broken: BTreeSet<_> = (causes.iter())
        .filter(|cause| SHAPELESS.iter().any(|&rule| cause.is(rule)))
        .filter_map(|cause| Some((cause.version.as_deref()?, cause.path.clone())))
        .collect();
    let follows_from_cause = |finding: &Finding| {
        let version = finding.version.as_deref()?;
        // In sorted order, the descendants of a path come straight after that path.
        let (next, path) = broken.range((version, finding.path.clone())..).next()?;
        Some(*next == version && path.starts_with(&finding.path))
    };
    findings.retain(|finding| follows_from_cause(finding) != Some(true));
}

/// Lists words for a message, as in `` `a`, `b` ``.
pub(super) fn quoted(words: impl IntoIterator<Item = impl std::fmt::Display>) -> String {
    let words: Vec<_> = words.into_iter().map(|word| format!("`{word}`")).collect();
    words.join(", ")
}

/// "did you mean", or else `fallback`.
pub(super) fn suggest<'a>(
    word: &str,
    candidates: impl IntoIterator<Item = &'a str>,
    fallback: &str,
) -> String {
    match crate::model::nearest(word, candidates) {
        Some(near) => format!("did you mean `{near}`?"),
        None => fallback.to_owned(),
    }
}
