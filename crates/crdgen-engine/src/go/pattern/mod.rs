//! Regular expressions as the API server reads them: Go's syntax and Go's meaning, translated for
//! the regex crate.

mod class;
mod error;
mod lazy_dfa;
mod matcher;
mod narrow;
mod newer_syntax;
mod translate;
mod unicode;

use regex_syntax::ParserBuilder;
use regex_syntax::hir::Hir;

pub(crate) use error::{PatternError, SyntaxError};
pub(crate) use matcher::{find_all, is_match};
pub(crate) use narrow::narrowed;
pub(crate) use newer_syntax::missing_feature;
use translate::translate;

/// The regex crate counts a group, a repeat and a sequence where Go may count one level of 1,000.
const NEST_LIMIT: u32 = 3_100;

/// Whether the server accepts `pattern`. Far cheaper than compiling it.
pub(crate) fn check(pattern: &str) -> Result<(), SyntaxError> {
    translate(pattern).map(drop)
}

/// The structure of `pattern`, for building strings that match it.
pub(crate) fn hir(pattern: &str) -> Result<Hir, PatternError> {
    let mut parser = ParserBuilder::new().nest_limit(NEST_LIMIT).build();
    parser
        .parse(&translate(pattern)?)
        .map_err(|_| PatternError::TooLarge)
}
