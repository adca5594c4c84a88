//! Why a pattern cannot be used.

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum PatternError {
    /// The server refuses the pattern.
    #[error(transparent)]
    Syntax(#[from] SyntaxError),
    /// The server accepts the pattern, but nothing can be checked against it here.
    #[error("the pattern is valid, but too large or too deeply nested for crdgen to compile")]
    TooLarge,
}

/// What Go's parser refuses. Each string is the part of the pattern at fault.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum SyntaxError {
    #[error("a `(` is never closed")]
    UnclosedGroup,
    #[error("a `)` closes no group")]
    UnopenedGroup,
    #[error("a `[` is never closed")]
    UnclosedClass,
    #[error("the range `{0}` runs backwards")]
    ReversedRange(String),
    #[error("Go has no class `{0}`")]
    UnknownPosixClass(String),
    #[error("Go has no Unicode class `{0}`")]
    UnknownUnicodeClass(String),
    #[error("Go has no escape `{0}`")]
    UnknownEscape(String),
    #[error("`{0}` is a backreference, which Go does not have")]
    Backreference(String),
    #[error("`{0}` looks ahead or behind, which Go cannot do")]
    Lookaround(String),
    #[error("Go has no flag or group `{0}`")]
    UnknownFlag(String),
    #[error("`{0}` is not a valid name for a group")]
    GroupName(String),
    #[error("`{0}` has nothing to repeat")]
    NothingToRepeat(String),
    #[error("`{0}` repeats a repeat")]
    StackedRepeat(String),
    #[error("the repeat `{0}` has its larger count first")]
    ReversedRepeat(String),
    #[error("`{0}` passes Go's limit of 1,000 repeats, in which nested repeats multiply")]
    TooManyRepeats(String),
    #[error("the pattern nests deeper than Go's limit of 1,000 levels")]
    TooDeep,
    #[error("the pattern passes Go's limit of 128 MiB when compiled")]
    TooLong,
}

impl SyntaxError {
    /// What to write instead.
    pub(crate) fn help(&self) -> &'static str {
        match self {
            Self::UnclosedGroup => r"add the `)`, or write `\(` for the character",
            Self::UnopenedGroup => r"add the `(`, or write `\)` for the character",
            Self::UnclosedClass => r"add the `]`, or write `\[` for the character",
            Self::ReversedRange(_) => r"swap its ends, or write `\-` for a dash",
            Self::UnknownPosixClass(_) => {
                "use alnum, alpha, ascii, blank, cntrl, digit, graph, lower, print, punct, space, \
                 upper, word or xdigit"
            }
            Self::UnknownUnicodeClass(_) => {
                r"name a general category or a one-word script, as in `\p{Lu}` or `\p{Greek}`"
            }
            Self::UnknownEscape(escape) => match escape.get(..2) {
                Some(r"\u" | r"\U" | r"\x") => r"write a code point as `\x41` or `\x{10FFFF}`",
                Some(r"\Z") => r"write `\z` or `$`",
                _ => r"remove the backslash, or write `\\` for the character",
            },
            Self::Backreference(_) | Self::Lookaround(_) => {
                "state that part as a CEL rule, such as `!self.startsWith('x')`"
            }
            Self::UnknownFlag(_) => "the flags are i, m, s and U, and a plain group is `(?:...)`",
            Self::GroupName(_) => "write `(?P<name>...)`, with ASCII letters, digits and `_`",
            Self::NothingToRepeat(_) => {
                "put what repeats before it, or a backslash for the character"
            }
            Self::StackedRepeat(_) => "keep one repeat, or group the first: `(?:a{2}){3}`",
            Self::ReversedRepeat(_) => "swap the counts",
            Self::TooManyRepeats(_) => {
                "repeat with `*` or `+`, and bound the length with maxLength"
            }
            Self::TooDeep | Self::TooLong => "simplify the pattern",
        }
    }
}
