//! Runs patterns. Each is compiled for the kind of text at hand, and kept while there is room.

use std::sync::{Arc, LazyLock};

use regex_automata::nfa::thompson::pikevm::PikeVM;
use regex_automata::nfa::thompson::{self, WhichCaptures};
use regex_syntax::hir::{ClassUnicode, ClassUnicodeRange};

use super::{PatternError, hir, lazy_dfa, narrowed};
use crate::model::Memo;

/// Enough for 1,000 repeats of a large Unicode class.
const SIZE_LIMIT: usize = 96 << 20;
/// How much of compiled patterns is kept for each kind of text.
const KEPT_BYTES: usize = 64 << 20;
const SHORT: u32 = 63;

pub(crate) fn is_match(pattern: &str, text: &str) -> Result<bool, PatternError> {
    let machine = Texts::holding(text).compile(pattern)?;
    Ok(lazy_dfa::is_match(&machine, text)
        .unwrap_or_else(|| machine.is_match(&mut machine.create_cache(), text)))
}

/// The first `limit` matches in `text`, from the left and without overlap.
pub(crate) fn find_all<'t>(
    pattern: &str,
    text: &'t str,
    limit: usize,
) -> Result<Vec<&'t str>, PatternError> {
    let machine = Texts::holding(text).compile(pattern)?;
    let mut cache = machine.create_cache();
    let matches = machine.find_iter(&mut cache, text).take(limit);
    Ok(matches
        .filter_map(|found| text.get(found.range()))
        .collect())
}

type Compiled = Result<Arc<PikeVM>, PatternError>;

/// A kind of text, and the patterns that have been compiled for it.
struct Texts {
    last_letter: char,
    longest: u32,
    compiled: Memo<Compiled>,
}

impl Texts {
    fn holding(text: &str) -> &'static Self {
        static KINDS: LazyLock<[Texts; 3]> = LazyLock::new(|| {
            let kinds = [('\x7f', SHORT), ('\x7f', u32::MAX), (char::MAX, u32::MAX)];
            kinds.map(|(last_letter, longest)| Texts {
                last_letter,
                longest,
                compiled: Memo::default(),
            })
        });
        let [short_ascii, ascii, any] = &*KINDS;
        if !text.is_ascii() {
            any
        } else if text.len() <= SHORT as usize {
            short_ascii
        } else {
            ascii
        }
    }

    fn compile(&self, pattern: &str) -> Compiled {
        let compile = || {
            let letters = ClassUnicode::new([ClassUnicodeRange::new('\0', self.last_letter)]);
            let config = thompson::Config::new()
                .which_captures(WhichCaptures::Implicit)
                .nfa_size_limit(Some(SIZE_LIMIT));
            let nfa = thompson::Compiler::new()
                .configure(config)
                .build_from_hir(&narrowed(&hir(pattern)?, &letters, self.longest))
                .map_err(|_| PatternError::TooLarge)?;
            (PikeVM::new_from_nfa(nfa).map(Arc::new)).map_err(|_| PatternError::TooLarge)
        };
        let bytes = |compiled: &Compiled| {
            (compiled.as_ref()).map_or(0, |machine| machine.get_nfa().memory_usage())
        };
        self.compiled
            .get_within(KEPT_BYTES, pattern, compile, bytes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_narrowed_pattern_finds_what_the_whole_one_does() {
        let pieces = [
            r"\p{Greek}",
            "[^b]",
            "a",
            "(a|ab)",
            "(b?)",
            "é",
            r"\b",
            ".",
            "(|a)",
        ];
        let repeats = ["", "", "*", "{2}", "{0,62}", "{1,63}", "{2,70}?", "{0,64}"];
        let mut rng = fastrand::Rng::with_seed(0);
        let mut matched = 0;
        for _ in 0..150 {
            let mut part = || format!("(?:{}){}", pieces[rng.usize(..9)], repeats[rng.usize(..8)]);
            let pattern = part() + &part();
            let whole = regex::Regex::new(&super::super::translate(&pattern).unwrap()).unwrap();
            for length in [0, 3, 62, 63, 64, 80] {
                let letters = if rng.bool() { "aaaaaaab" } else { "aab é" };
                let letters = Vec::from_iter(letters.chars());
                let text: String = (0..length)
                    .map(|_| letters[rng.usize(..letters.len())])
                    .collect();
                let expected: Vec<_> = whole.find_iter(&text).map(|found| found.as_str()).collect();
                matched += expected.len().min(1);
                assert_eq!(
                    is_match(&pattern, &text).unwrap(),
                    !expected.is_empty(),
                    "{pattern} in {text}"
                );
                assert_eq!(
                    find_all(&pattern, &text, usize::MAX).unwrap(),
                    expected,
                    "{pattern} in {text}"
                );
            }
        }
        assert!(matched > 300, "{matched}");
    }

    #[test]
    fn a_pattern_with_too_many_states_for_a_dfa_is_still_decided() {
        let pattern = "^(a|b)*a(a|b){20}$";
        let mut rng = fastrand::Rng::with_seed(0);
        let start: String = (0..20_000).map(|_| ['a', 'b'][rng.usize(..2)]).collect();
        let machine = Texts::holding(&start).compile(pattern).unwrap();
        assert_eq!(lazy_dfa::is_match(&machine, &start), None);
        for (letter, expected) in [('a', true), ('b', false)] {
            let text = format!("{start}{letter}{}", "b".repeat(20));
            assert_eq!(is_match(pattern, &text).unwrap(), expected);
        }
    }
}
