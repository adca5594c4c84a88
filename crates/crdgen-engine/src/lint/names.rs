//! The group and the names of a kind.

use crate::go::Url;
use crate::go::names::{self, Checked};
use crate::model::{BuiltInKind, Crd, Finding, LintRule, Path, lower_case};

const APPROVAL: &str = "api-approved.kubernetes.io";

pub(super) fn check(crd: &Crd, findings: &mut Vec<Finding>) {
    let at = Path::of(["spec", "group"]);
    findings.extend(name("the group", &crd.group, at, group));

    let (names, at) = (&crd.names, Path::of(["spec", "names"]));
    let label = names::dns_1035_label;
    findings.extend(name("the plural", &names.plural, at.field("plural"), label));
    let kind_fault = name("the kind", &names.kind, at.field("kind"), kind);
    // The singular and the list kind default to forms of the kind, so they need no second finding.
    let follows_kind = |name: &str, suffix: &str| {
        kind_fault.is_some()
            && (name.is_empty() || lower_case(name) == lower_case(&names.kind) + suffix)
    };
    if !follows_kind(&names.singular, "") {
        let at = at.field("singular");
        findings.extend(name("the singular", &names.singular, at, label));
    }
    if !follows_kind(&names.list_kind, "list") {
        let check = |text: &str| {
            if text == names.kind {
                Err("must differ from the kind")
            } else {
                kind(text)
            }
        };
        let at = at.field("listKind");
        findings.extend(name("the list kind", &names.list_kind, at, check));
    }
    findings.extend(kind_fault);
    for (what, field, list) in [
        ("a short name", "shortNames", &names.short_names),
        ("a category", "categories", &names.categories),
    ] {
        let check =
            |(index, text): (_, &String)| name(what, text, at.field(field).index(index), label);
        findings.extend(list.iter().enumerate().filter_map(check));
    }
    findings.extend(built_in_short_names(crd));
    findings.extend(approval(crd));
}

/// kubectl looks a short name up in the built-in groups first.
fn built_in_short_names(crd: &Crd) -> impl Iterator<Item = Finding> {
    let names = crd.names.short_names.iter().enumerate();
    names.filter_map(|(index, name)| {
        let has_name = |kind: &&BuiltInKind| kind.short_names.contains(&name.as_str());
        let kind = BuiltInKind::all().iter().find(has_name)?.kind;
        let at = Path::of(["spec", "names", "shortNames"]).index(index);
        let message = format!(
            "`{name}` is the short name of the built-in kind {kind}, so `kubectl get {name}` does not list this kind"
        );
        let finding = Finding::new(LintRule::BuiltInShortName, at, message);
        Some(finding.with_help("choose another short name"))
    })
}

/// Checks a name that must be given.
pub(super) fn name(
    what: &str,
    text: &str,
    at: Path,
    check: impl Fn(&str) -> Checked,
) -> Option<Finding> {
    let message = match text {
        "" => format!("{what} is missing or empty"),
        _ => format!("{what} `{text}` {}", check(text).err()?),
    };
    let finding = Finding::new(LintRule::InvalidName, at, message);
    let plain = lower_case(text).replace(['_', ' '], "");
    Some(match check(&plain) {
        Ok(()) if !text.contains(['_', ' ']) => finding.with_help(format!("write `{plain}`")),
        Ok(()) => finding.with_help("leave out underscores and spaces"),
        Err(_) => finding,
    })
}

fn group(text: &str) -> Checked {
    names::dns_subdomain(text)?;
    if text.contains('.') {
        Ok(())
    } else {
        Err("must be a domain with at least one dot, such as `example.com`")
    }
}

fn kind(text: &str) -> Checked {
    names::dns_1035_label(&lower_case(text)).map_err(
        |_| "must be at most 63 letters, digits and `-`, start with a letter, and not end in `-`",
    )
}

fn approval(crd: &Crd) -> Option<Finding> {
    let domain = ["k8s.io", "kubernetes.io"].into_iter().find(|domain| {
        let before = crd.group.strip_suffix(domain);
        before.is_some_and(|before| before.is_empty() || before.ends_with('.'))
    })?;
    let approval = crd.metadata.annotations.get(APPROVAL);
    let is_link = |text| {
        Url::parse_request(text).is_some_and(|url| !url.scheme.is_empty() && !url.host.is_empty())
    };
    let (at, message) = match approval.filter(|text| !text.is_empty()) {
        Some(text) if text.starts_with("unapproved") || is_link(text) => return None,
        Some(_) => (
            Path::of(["metadata", "annotations", APPROVAL]),
            format!("`{APPROVAL}` must be a URL, or start with `unapproved`"),
        ),
        None => (
            Path::of(["spec", "group"]),
            format!("a group under `{domain}` needs the annotation `{APPROVAL}`"),
        ),
    };
    let help = "use a domain of your own, or set the annotation to the URL of the approving \
                pull request, or to `unapproved, <reason>`";
    Some(Finding::new(LintRule::ApiApproval, at, message).with_help(help))
}
