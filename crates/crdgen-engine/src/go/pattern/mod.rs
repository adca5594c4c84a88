//! Regular expressions as the API server reads them: Go's syntax and Go's meaning, translated for
//! the regex crate.

mod class;
mod error;
mod newer_syntax;
mod translate;
mod unicode;

use std::sync::{Arc, LazyLock};

use regex::{Regex, RegexBuilder};
use regex_syntax::ParserBuilder;
use regex_syntax::hir::Hir;

use crate::model::Memo;
pub(crate) use error::{PatternError, SyntaxError};
pub(crate) use newer_syntax::missing_feature;
use translate::translate;

/// The regex crate counts a group, a repeat and a sequence where Go may count one level of 1,000.
const NEST_LIMIT: u32 = 3_100;
/// Enough for 1,000 repeats of a large Unicode class.
const SIZE_LIMIT: usize = 96 << 20;

/// A compiled pattern. Clones share it.
#[derive(Clone, Debug)]
pub(crate) struct Pattern(Arc<Regex>);

impl Pattern {
    /// Whether the pattern matches anywhere in `text`.
    pub(crate) fn is_match(&self, text: &str) -> bool {
        self.0.is_match(text)
    }

    /// The matches in `text`, from the left and without overlap.
    pub(crate) fn find_iter<'t>(&self, text: &'t str) -> impl Iterator<Item = &'t str> {
        self.0.find_iter(text).map(|found| found.as_str())
    }
}

/// Whether the server accepts `pattern`. Far cheaper than [`compile`].
pub(crate) fn check(pattern: &str) -> Result<(), SyntaxError> {
    translate(pattern).map(drop)
}

/// Compiles `pattern`, once for each distinct text.
pub(crate) fn compile(pattern: &str) -> Result<Pattern, PatternError> {
    static COMPILED: LazyLock<Memo<Result<Pattern, PatternError>>> = LazyLock::new(Memo::default);
    COMPILED.get(pattern, || {
        RegexBuilder::new(&translate(pattern)?)
            .nest_limit(NEST_LIMIT)
            .size_limit(SIZE_LIMIT)
            .build()
            .map(|regex| Pattern(Arc::new(regex)))
            .map_err(|_| PatternError::TooLarge)
    })
}

/// The structure of `pattern`, for building strings that match it.
pub(crate) fn hir(pattern: &str) -> Result<Hir, PatternError> {
    let mut parser = ParserBuilder::new().nest_limit(NEST_LIMIT).build();
    parser
        .parse(&translate(pattern)?)
        .map_err(|_| PatternError::TooLarge)
}
