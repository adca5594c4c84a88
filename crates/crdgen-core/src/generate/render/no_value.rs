//! Keeps the text `<no value>` in a chart.
//!
//! Helm deletes that text after it has run a template, so no template action can protect it. A YAML
//! escape can, but only inside double quotes.

use serde_json::Value;

use super::escape;

const NO_VALUE: &str = "<no value>";

/// The strings that plain words stand for while a manifest is written.
pub(super) struct Hidden {
    prefix: String,
    strings: Vec<String>,
}

impl Hidden {
    /// Replaces each string in `value` that has the text, keys included, with a word.
    pub(super) fn take_from(value: &mut Value) -> Self {
        let text = value.to_string();
        let mut hidden = Self {
            prefix: "crdgen-hidden-".to_owned(),
            strings: Vec::new(),
        };
        if text.contains(NO_VALUE) {
            while text.contains(&hidden.prefix) {
                hidden.prefix.push('x');
            }
            hidden.hide_in(value);
        }
        hidden
    }

    fn word(&self, index: usize) -> String {
        format!("{}{index}-end", self.prefix)
    }

    fn hide(&mut self, text: &mut String) {
        if text.contains(NO_VALUE) {
            let word = self.word(self.strings.len());
            self.strings.push(std::mem::replace(text, word));
        }
    }

    fn hide_in(&mut self, value: &mut Value) {
        match value {
            Value::String(text) => self.hide(text),
            Value::Array(items) => items.iter_mut().for_each(|item| self.hide_in(item)),
            Value::Object(members) => {
                for (mut key, mut member) in std::mem::take(members) {
                    self.hide(&mut key);
                    self.hide_in(&mut member);
                    members.insert(key, member);
                }
            }
            _ => {}
        }
    }

    /// Puts the strings back into a Helm template, quoted and escaped.
    pub(super) fn restore(&self, template: String) -> String {
        let strings = self.strings.iter().enumerate();
        strings.fold(template, |template, (index, text)| {
            template.replace(&self.word(index), &escape::helm(&double_quoted(text)))
        })
    }
}

fn double_quoted(text: &str) -> String {
    let escaped = text.chars().map(|c| match c {
        '"' | '\\' => format!("\\{c}"),
        '\n' => "\\n".to_owned(),
        ' '..='~' => c.to_string(),
        _ => format!("\\U{:08X}", u32::from(c)),
    });
    format!("\"{}\"", String::from_iter(escaped)).replace(NO_VALUE, "\\u003cno value>")
}
