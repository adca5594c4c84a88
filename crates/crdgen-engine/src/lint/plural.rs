//! A plural that looks wrong. It is part of every URL, so it cannot be changed later.

use crate::model::{Finding, LintRule, Names, Path};

/// Singular endings, and what takes their place.
const IRREGULAR: [(&str, &str); 4] = [
    ("child", "children"),
    ("criterion", "criteria"),
    ("person", "people"),
    ("sis", "ses"),
];
/// Endings of words that are the same in the plural.
const UNCOUNTABLE: [&str; 12] = [
    "data",
    "deer",
    "equipment",
    "feedback",
    "fish",
    "info",
    "information",
    "media",
    "sheep",
    "traffic",
    "ware",
    "craft",
];
/// Endings of singulars that look like plurals.
const SINGULAR: [&str; 9] = [
    "ss",
    "us",
    "is",
    "as",
    "os",
    "lens",
    "jenkins",
    "kubernetes",
    "postgres",
];
/// Endings in which `ch` sounds like `k`, and takes a plain `s`.
const HARD_CH: [&str; 3] = ["epoch", "tech", "monarch"];

pub(super) fn check(names: &Names, findings: &mut Vec<Finding>) {
    if let Some(better) = better_plural(&names.kind, &names.plural) {
        let (kind, plural) = (&names.kind, &names.plural);
        let message = format!("`{plural}` does not look like the plural of `{kind}`");
        let help = format!("set the plural to `{better}`; it cannot change once objects exist");
        let at = Path::of(["spec", "names", "plural"]);
        findings.push(Finding::new(LintRule::SuspiciousPlural, at, message).with_help(help));
    }
}

fn better_plural(kind: &str, plural: &str) -> Option<String> {
    // An acronym follows no rule of English.
    let ends_in_word = kind.ends_with(|c: char| c.is_ascii_lowercase());
    if !ends_in_word || !kind.is_ascii() || plural.is_empty() {
        return None;
    }
    let (word, plural) = (kind.to_lowercase(), &*plural.replace('-', ""));
    let english = english_plural(&word);
    let all_but = |count: usize| &word[..word.len().saturating_sub(count)];
    let is_wrong = match plural.strip_prefix(&word) {
        Some("") => !word.ends_with('s') && !ends_in(&word, &UNCOUNTABLE),
        Some("s") => !word.ends_with("person"),
        Some("es") => !word.ends_with('o'),
        _ if plural == format!("{}ies", all_but(1)) => word.ends_with('y'),
        // A copied manifest can keep the plural of another kind.
        _ => !plural.contains(all_but(3)) && !word.contains(plural.trim_end_matches('s')),
    };
    (is_wrong && plural != english).then_some(english)
}

fn english_plural(word: &str) -> String {
    let irregular = |&(one, many): &(&str, &str)| Some(word.strip_suffix(one)?.to_owned() + many);
    if let Some(plural) = IRREGULAR.iter().find_map(irregular) {
        return plural;
    }
    match word.strip_suffix('y') {
        Some(stem) if !stem.ends_with(['a', 'e', 'i', 'o', 'u']) => format!("{stem}ies"),
        _ if word.ends_with('s') && !ends_in(word, &SINGULAR) => word.to_owned(),
        _ if ends_in(word, &["s", "x", "z", "ch", "sh"]) && !ends_in(word, &HARD_CH) => {
            format!("{word}es")
        }
        _ => format!("{word}s"),
    }
}

fn ends_in(word: &str, endings: &[&str]) -> bool {
    endings.iter().any(|ending| word.ends_with(ending))
}

#[cfg(test)]
mod tests {
    use super::better_plural;

    #[test]
    fn mechanical_plurals_get_the_english_one() {
        for (kind, plural, better) in [
            ("Settings", "settingses", "settings"),
            ("Policy", "policys", "policies"),
            ("Gateway", "gatewaies", "gateways"),
            ("Ingress", "ingresss", "ingresses"),
            ("Mailbox", "mailboxs", "mailboxes"),
            ("Widget", "widget", "widgets"),
            ("Widget", "caches", "widgets"),
            ("Analysis", "analysises", "analyses"),
        ] {
            assert_eq!(better_plural(kind, plural).as_deref(), Some(better));
        }
    }

    #[test]
    fn plurals_in_real_use_pass() {
        for (kind, plural) in [
            ("Prometheus", "prometheuses"),
            ("Endpoints", "endpoints"),
            ("Redis", "redis"),
            ("DNS", "dnses"),
            ("Index", "indices"),
            ("Person", "people"),
            ("Hero", "heroes"),
            ("Metadata", "metadata"),
            ("Cluster", "postgresclusters"),
            ("PostgresCluster", "clusters"),
            ("NetworkAttachment", "network-attachments"),
        ] {
            assert_eq!(better_plural(kind, plural), None, "{kind}");
        }
    }
}
