//! Template filters that keep users' text as text in YAML and in a Helm template.

use crdgen_engine::manifest;
use minijinja::{ErrorKind, Value};

/// Splits a text wherever YAML, Markdown or an editor would break a line. A character that YAML
/// forbids becomes a space.
pub(super) fn lines(text: &str) -> Vec<String> {
    let printable = |c: char| match c {
        '\t' => c,
        '\u{feff}' | '\u{fffe}' | '\u{ffff}' => ' ',
        _ if c.is_control() => ' ',
        _ => c,
    };
    text.trim_end()
        .lines()
        .flat_map(|line| line.split(['\r', '\u{85}', '\u{2028}', '\u{2029}']))
        .map(|line| line.trim_end().chars().map(printable).collect())
        .collect()
}

/// `text` as YAML comment lines, without a final line break.
pub(super) fn comment(text: &str) -> String {
    let line = |line: &String| format!("# {line}").trim_end().to_owned();
    lines(text).iter().map(line).collect::<Vec<_>>().join("\n")
}

/// Escapes `{{`, so that Helm does not take the text for an action.
pub(super) fn helm(text: &str) -> String {
    text.replace("{{", r#"{{ "{{" }}"#)
}

/// A value as block YAML, without a final line break.
pub(super) fn yaml(value: &Value) -> Result<String, minijinja::Error> {
    let invalid = |error| minijinja::Error::new(ErrorKind::BadSerialization, format!("{error}"));
    let text = manifest::to_yaml(&serde_json::to_value(value).map_err(invalid)?);
    Ok(text.strip_suffix('\n').unwrap_or(&text).to_owned())
}
