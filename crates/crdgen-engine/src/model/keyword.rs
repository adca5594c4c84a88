//! Enums whose cases are fixed words in a manifest.

/// A closed set of words, such as the values of `type`.
pub trait Keyword: Copy + 'static {
    /// Every case, in the order of declaration.
    const ALL: &'static [Self];

    /// The word as a manifest spells it.
    fn as_str(self) -> &'static str;

    /// The case that a manifest spells as `word`.
    fn parse(word: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|case| case.as_str() == word)
    }
}

/// Declares an enum that implements [`Keyword`], `Display` and `Serialize`.
macro_rules! keywords {
    ($(#[$meta:meta])* $name:ident { $($(#[$case_meta:meta])* $case:ident = $word:literal),+ $(,)? }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
        #[allow(unreachable_pub, reason = "only some of these are exported")]
        #[allow(missing_docs, reason = "each case is named after its word")]
        pub enum $name {
            $($(#[$case_meta])* #[serde(rename = $word)] $case),+
        }

        impl $crate::model::Keyword for $name {
            const ALL: &'static [Self] = &[$(Self::$case),+];

            fn as_str(self) -> &'static str {
                match self {
                    $(Self::$case => $word),+
                }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad($crate::model::Keyword::as_str(*self))
            }
        }
    };
}
pub(crate) use keywords;
