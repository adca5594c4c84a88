//! The list of versions.

use std::collections::HashSet;

use super::names::name;
use super::sink::quoted;
use crate::go::names::{dns_1035_label, is_printable};
use crate::go::version_priority;
use crate::model::{Crd, Finding, LintRule, Path, Version};

const MAX_WARNING_BYTES: usize = 256;

pub(super) fn check(crd: &Crd, findings: &mut Vec<Finding>) {
    let list = Path::of(["spec", "versions"]);
    let mut seen = HashSet::new();
    for (index, version) in crd.versions.iter().enumerate() {
        let at = list.index(index);
        let (text, name_at) = (&version.name, at.field("name"));
        findings.extend(name("the version", text, name_at.clone(), dns_1035_label));
        if !seen.insert(text) {
            let message = format!("version `{text}` is listed twice");
            let finding = Finding::new(LintRule::DuplicateVersion, name_at, message);
            findings.push(finding.with_help("rename or remove one"));
        }
        if version.schema.is_none() {
            let at = at.join(&Path::of(["schema", "openAPIV3Schema"]));
            let help = "to accept anything, give it `type: object` and \
                        `x-kubernetes-preserve-unknown-fields: true`";
            let message = format!("version `{text}` has no `schema.openAPIV3Schema`");
            findings.push(Finding::new(LintRule::MissingSchema, at, message).with_help(help));
        }
        if let Some((message, help)) = deprecation_fault(version) {
            let at = at.field("deprecationWarning");
            findings.push(Finding::new(LintRule::DeprecationWarning, at, message).with_help(help));
        }
    }
    findings.extend(storage_fault(crd).map(|message| {
        Finding::new(LintRule::StorageVersion, list, message)
            .with_help("set `storage: true` on exactly one version")
    }));
    findings.extend(deprecated_preferred(crd));
    if crd.preserve_unknown_fields {
        let at = Path::of(["spec", "preserveUnknownFields"]);
        let message = "`spec.preserveUnknownFields` cannot be true in a new CRD";
        let help = "remove it, and set `x-kubernetes-preserve-unknown-fields: true` in the schema";
        findings.push(Finding::new(LintRule::PreserveUnknownFields, at, message).with_help(help));
    }
}

/// Clients prefer a version for its name alone, so `v1beta1` comes before `v2alpha1`.
fn deprecated_preferred(crd: &Crd) -> Option<Finding> {
    let served = || (crd.versions.iter().enumerate()).filter(|(_, version)| version.served);
    let rank = |(_, version): &(usize, &Version)| version_priority(&version.name);
    let (index, preferred) = served()
        .min_by_key(rank)
        .filter(|(_, one)| one.deprecated)?;
    let (_, current) = (served().filter(|(_, one)| !one.deprecated)).min_by_key(rank)?;
    let (preferred, current) = (&preferred.name, &current.name);
    let at = Path::of(["spec", "versions"])
        .index(index)
        .field("deprecated");
    let message =
        format!("version `{preferred}` is deprecated, but kubectl prefers it to `{current}`");
    let help = format!("serve a version whose name ranks above `{preferred}`, or stop serving it");
    Some(Finding::new(LintRule::DeprecatedPreferredVersion, at, message).with_help(help))
}

fn storage_fault(crd: &Crd) -> Option<String> {
    let stored: Vec<_> = crd.versions.iter().filter(|v| v.storage).collect();
    Some(match stored.len() {
        1 => return None,
        0 if crd.versions.is_empty() => "the CRD has no versions".to_owned(),
        0 => "no version is the storage version".to_owned(),
        _ => {
            let names = quoted(stored.iter().map(|version| &version.name));
            format!("more than one version is the storage version: {names}")
        }
    })
}

fn deprecation_fault(version: &Version) -> Option<(String, &'static str)> {
    let text = version.deprecation_warning.as_ref()?;
    Some(if !version.deprecated {
        let message = "only a deprecated version can have a deprecation warning";
        (message.to_owned(), "set `deprecated: true`, or remove it")
    } else if text.is_empty() {
        let message = "the deprecation warning is empty";
        (message.to_owned(), "remove it to get the server's wording")
    } else if text.len() > MAX_WARNING_BYTES {
        let size = text.len();
        let message = format!("the deprecation warning has {size} bytes, over {MAX_WARNING_BYTES}");
        (message, "shorten it")
    } else {
        let code = u32::from(text.chars().find(|&c| !is_printable(c))?);
        let message = format!("the deprecation warning holds the unprintable U+{code:04X}");
        (message, "keep to one line, with plain spaces")
    })
}
