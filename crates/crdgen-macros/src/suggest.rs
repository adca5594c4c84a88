//! Errors for misspelt names.

use proc_macro2::Span;
use syn::Error;

/// Below this Jaro-Winkler similarity, a suggestion would only mislead.
const LEAST_SIMILARITY: f64 = 0.75;

/// The error `problem`, followed by the known name that is nearest to `word`, or else by all of them.
pub(crate) fn unknown(span: Span, problem: &str, word: &str, known: &[&str]) -> Error {
    let similarity = |name: &str| strsim::jaro_winkler(&letters(word), &letters(name));
    let nearest = (known.iter())
        .filter(|name| similarity(name) >= LEAST_SIMILARITY)
        .max_by(|a, b| similarity(a).total_cmp(&similarity(b)));
    let message = match nearest {
        Some(name) => format!("{problem}; did you mean `{name}`?"),
        None if known.is_empty() => problem.to_owned(),
        None => format!("{problem}; expected one of `{}`", known.join("`, `")),
    };
    Error::new(span, message)
}

/// A name without its case and its separators, so that `maxLength` is nearest to `max_length`.
fn letters(name: &str) -> String {
    (name.chars().filter(|c| c.is_alphanumeric()))
        .flat_map(char::to_lowercase)
        .collect()
}
