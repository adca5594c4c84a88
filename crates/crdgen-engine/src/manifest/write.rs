//! YAML and JSON out, with sorted keys.
//!
//! serde_yaml writes YAML 1.2, where `On` is a string, and kubectl reads YAML 1.1, where it is a
//! boolean. serde_yaml cannot be told to quote, but it must quote a string that holds a NUL. So
//! such a string gets a leading NUL, whose escape is then taken out of the text.

use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::Value;

use super::yaml::meaning::resolve;

/// The start, in serde_yaml's output, of a string that was prefixed with a NUL to force quotes.
const GUARD: &str = r#""\0"#;

/// One YAML document that kubectl reads back as `value`.
pub fn to_yaml(value: &Value) -> String {
    let sorted = Sorted {
        value,
        guard: needs_quotes,
    };
    // JSON is YAML too.
    let Ok(guarded) = serde_yaml::to_string(&sorted) else {
        return to_json(value);
    };
    let mut parts = guarded.split(GUARD);
    let mut text = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        // After a backslash, the quote is inside a string.
        text += if text.ends_with('\\') { GUARD } else { "\"" };
        text += part;
    }
    text
}

/// Indented JSON, with a final newline.
pub fn to_json(value: &Value) -> String {
    let sorted = Sorted {
        value,
        guard: |_| false,
    };
    serde_json::to_string_pretty(&sorted).unwrap_or_else(|_| value.to_string()) + "\n"
}

fn needs_quotes(text: &str) -> bool {
    if resolve(text).is_some() || matches!(text, "<<" | "=") || looks_like_a_time(text) {
        return !serde_yaml::to_string(text).is_ok_and(|yaml| yaml.starts_with('\''));
    }
    // YAML 1.1 has more line breaks, and a block with trailing blank lines ends the document.
    !text.is_ascii() && text.contains(['\u{85}', '\u{2028}', '\u{2029}', '\u{feff}'])
        || text.ends_with("\n\n")
        || text.starts_with(['\0', '\n', '\t'])
        || text.contains(GUARD)
        // In a CI log, a line that starts with `::` is a command to the runner.
        || text.contains("::") && text.lines().any(|line| line.trim_start().starts_with("::"))
}

/// Other YAML 1.1 readers take `2024-01-02` for a date, and `1:30` for the number 90.
fn looks_like_a_time(text: &str) -> bool {
    let digits = text.strip_prefix(['+', '-']).unwrap_or(text);
    digits.starts_with(|c: char| c.is_ascii_digit())
        && digits.contains([':', '-'])
        && (digits.chars()).all(|c| c.is_ascii_digit() || "_:.+-TtZ ".contains(c))
}

/// Any crate in an operator's build can change the order of serde_json's maps, and how it
/// serializes numbers.
#[derive(Clone, Copy)]
struct Sorted<'v> {
    value: &'v Value,
    guard: fn(&str) -> bool,
}

struct Text<'t>(&'t str, fn(&str) -> bool);

impl Serialize for Text<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(text, guard) = self;
        if guard(text) {
            serializer.serialize_str(&format!("\0{text}"))
        } else {
            serializer.serialize_str(text)
        }
    }
}

impl Serialize for Sorted<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let inner = |value| Sorted { value, ..*self };
        match self.value {
            Value::Null => serializer.serialize_unit(),
            Value::Bool(value) => serializer.serialize_bool(*value),
            Value::Number(number) => match (number.as_i64(), number.as_u64()) {
                (Some(signed), _) => serializer.serialize_i64(signed),
                (_, Some(unsigned)) => serializer.serialize_u64(unsigned),
                _ => number.as_f64().serialize(serializer),
            },
            Value::String(text) => Text(text, self.guard).serialize(serializer),
            Value::Array(items) => serializer.collect_seq(items.iter().map(inner)),
            Value::Object(members) => {
                let mut members: Vec<_> = members.iter().collect();
                members.sort_by_key(|&(key, _)| key);
                let mut map = serializer.serialize_map(Some(members.len()))?;
                for (key, value) in members {
                    map.serialize_entry(&Text(key, self.guard), &inner(value))?;
                }
                map.end()
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use serde_json::json;

    use super::*;
    use crate::manifest::read_bytes;
    use crate::model::FileName;

    #[test]
    fn what_kubectl_would_misread_is_quoted_as_key_and_as_value() {
        for text in ["On", "y", "NO", "1_000", "<<", "=", "1:30", "2024-01-02"] {
            assert_eq!(
                to_yaml(&json!({text: text})),
                format!("\"{text}\": \"{text}\"\n")
            );
        }
    }

    #[test]
    fn all_else_is_written_as_serde_yaml_writes_it() {
        let value = json!({"a": ["True", "1", "", "v1", "x: y", 1.5, null], "b": "two\nlines"});
        assert_eq!(to_yaml(&value), serde_yaml::to_string(&value).unwrap());
    }

    fn awkward_text() -> impl Strategy<Value = String> {
        prop_oneof![
            "(?i)y|n|yes|no|on|off|true|false|null|~|<<|=|[+-]?\\.(inf|nan)",
            "[+-]?(0[xob]?)?[0-9_.:eE-]{1,6}",
            "(\"|\\\\|0|\\x00|\n|\r|\t| |#|-|:|'|a|---|\u{85}|\u{2028}|\u{feff}){0,8}",
            any::<String>(),
        ]
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 2000,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn any_text_reads_back_as_key_and_as_value(key in awkward_text(), text in awkward_text()) {
            let value = json!({"apiVersion": "v1", "kind": "A", "z": {key: [&text]}, "zz": text});
            let yaml = to_yaml(&value);
            let read = read_bytes(FileName::new("a.yaml"), yaml.clone().into_bytes());
            let values: Vec<_> = read.documents.iter().map(|document| &document.value).collect();
            prop_assert_eq!(values, [&value], "{}", yaml);
        }
    }
}
