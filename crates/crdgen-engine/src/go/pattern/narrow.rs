//! Shrinks a pattern so that it still matches alike on short texts from a given alphabet.

use regex_syntax::hir::{Class, ClassUnicode, Hir, HirKind, Repetition};

/// Matches as `hir` does in any text of at most `longest` characters, all of them in `letters`.
///
/// `\p{L}{1,253}` compiles to megabytes, and to a few states for short ASCII.
pub(crate) fn narrowed(hir: &Hir, letters: &ClassUnicode, longest: u32) -> Hir {
    let narrow = |hir| narrowed(hir, letters, longest);
    match hir.kind() {
        HirKind::Class(Class::Unicode(class)) => {
            let mut class = class.clone();
            class.intersect(letters);
            Hir::class(Class::Unicode(class))
        }
        HirKind::Repetition(repeat) => Hir::repetition(Repetition {
            // The maximum stays if `x` can match an empty text, since `x*` and `x{0,9}` may then
            // match differently.
            max: (repeat.max)
                .filter(|&max| max < longest || repeat.sub.properties().minimum_len() == Some(0)),
            ..repeat.with(narrow(&repeat.sub))
        }),
        HirKind::Capture(group) => narrow(&group.sub),
        HirKind::Concat(parts) => Hir::concat(parts.iter().map(narrow).collect()),
        HirKind::Alternation(parts) => Hir::alternation(parts.iter().map(narrow).collect()),
        _ => hir.clone(),
    }
}
