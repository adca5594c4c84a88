//! How a property's name is spelt in a rule.

use std::borrow::Cow;

const RESERVED: &[&str] = &[
    "as",
    "break",
    "const",
    "continue",
    "else",
    "false",
    "for",
    "function",
    "if",
    "import",
    "in",
    "let",
    "loop",
    "namespace",
    "null",
    "package",
    "return",
    "true",
    "var",
    "void",
    "while",
];

/// `__` stands first, since the other spellings contain it.
const SPELLINGS: [(&str, &str); 4] = [
    ("__", "__underscores__"),
    (".", "__dot__"),
    ("-", "__dash__"),
    ("/", "__slash__"),
];

/// Whether CEL reserves this word.
pub fn is_reserved(word: &str) -> bool {
    RESERVED.contains(&word)
}

/// Whether a rule can select `property`.
pub(crate) fn is_reachable(property: &str) -> bool {
    let allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"_.-/".contains(&byte);
    property.starts_with(|first: char| !first.is_ascii_digit()) && property.bytes().all(allowed)
}

/// The field that selects `property`, unless rules cannot reach it.
pub fn escape(property: &str) -> Option<Cow<'_, str>> {
    if !is_reachable(property) {
        return None;
    }
    if is_reserved(property) {
        return Some(format!("__{property}__").into());
    }
    let mut field = Cow::from(property);
    for (plain, spelt) in SPELLINGS {
        if field.contains(plain) {
            field = field.replace(plain, spelt).into();
        }
    }
    Some(field)
}

/// The property that `field` selects, if any can be. A reserved word selects itself too:
/// `self.namespace` is `self.__namespace__`.
pub(crate) fn unescape(field: &str) -> Option<Cow<'_, str>> {
    if !field.contains("__") {
        return Some(field.into());
    }
    let word = field.strip_prefix("__").and_then(|f| f.strip_suffix("__"));
    if let Some(word) = word.filter(|word| is_reserved(word)) {
        return Some(word.into());
    }
    let mut property = String::new();
    let mut rest = field;
    while let Some(next) = rest.chars().next() {
        let (plain, spelt) = SPELLINGS
            .into_iter()
            .find(|(_, spelt)| rest.starts_with(spelt))
            .unwrap_or((&rest[..next.len_utf8()], &rest[..next.len_utf8()]));
        property += plain;
        rest = &rest[spelt.len()..];
    }
    (escape(&property)? == field).then_some(property.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_survive_the_round_trip() {
        for (property, field) in [
            ("plain_name", "plain_name"),
            ("namespace", "__namespace__"),
            ("a-b.c/d", "a__dash__b__dot__c__slash__d"),
            ("a___b", "a__underscores___b"),
            ("a_-b", "a___dash__b"),
            ("__dash__", "__underscores__dash__underscores__"),
        ] {
            assert_eq!(escape(property).as_deref(), Some(field));
            assert_eq!(unescape(field).as_deref(), Some(property));
        }
    }

    #[test]
    fn some_names_have_no_spelling() {
        for property in ["", "1st", "a b", "a:b", "é"] {
            assert_eq!(escape(property), None);
        }
        assert_eq!(unescape("a__b"), None);
    }
}
