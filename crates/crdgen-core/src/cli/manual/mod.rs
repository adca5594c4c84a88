//! The manual of one rule or one field, as text.

mod field;
mod rule;

pub(crate) use field::field;
pub(crate) use rule::{ids, rule};

fn indented(text: &str) -> String {
    text.lines()
        .map(|line| format!("    {line}").trim_end().to_owned() + "\n")
        .collect()
}
