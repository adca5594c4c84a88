//! Syntax that a server built with an older Go cannot read.

use super::unicode;
use crate::Target;
use crate::server_version::Feature;

/// What `target` lacks to read a pattern that the newest server reads.
pub(crate) fn missing_feature(pattern: &str, target: Target) -> Option<Feature> {
    let (mut rest, mut in_class) = (pattern.chars(), false);
    while let Some(next) = rest.next() {
        let mut used = None;
        match next {
            '\\' => match rest.next()? {
                'Q' => rest = rest.as_str().split_once(r"\E")?.1.chars(),
                'p' | 'P' if !unicode::is_exact(class_name(rest.as_str())?) => {
                    used = Some(Feature::UnicodeAliases);
                }
                _ => {}
            },
            '[' | ']' => in_class = next == '[',
            '(' if !in_class && rest.as_str().starts_with("?<") => {
                used = Some(Feature::AngleGroups);
            }
            _ => {}
        }
        if used.is_some_and(|feature| !target.has(feature)) {
            return used;
        }
    }
    None
}

/// The name at the start of what follows `\p`.
fn class_name(text: &str) -> Option<&str> {
    match text.strip_prefix('{') {
        Some(braced) => braced.trim_start_matches('^').split('}').next(),
        None => text.get(..1),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_newer_spellings_need_a_newer_server() {
        for (pattern, feature) in [
            (r"(?<n>a)", Some(Feature::AngleGroups)),
            (r"\p{Letter}", Some(Feature::UnicodeAliases)),
            (r"[a\P{^greek}]", Some(Feature::UnicodeAliases)),
            (r"(?P<n>a)\pL\p{Lu}\p{Greek}\p{Any}", None),
            (r"[(?<]\(?<\Q(?<\E", None),
        ] {
            assert_eq!(
                missing_feature(pattern, Target::V1_29),
                feature,
                "{pattern}"
            );
            assert_eq!(missing_feature(pattern, Target::V1_34), None, "{pattern}");
        }
    }
}
