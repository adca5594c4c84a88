//! The names that Go 1.25 allows in `\p{...}`.

/// A class with no members.
pub(super) const NOTHING: &str = r"[^\x00-\x{10FFFF}]";

const CATEGORIES: &str = "c cc cf cn co l lc ll lm lo lt lu m mc me mn n nd nl no p pc pd pe pf pi \
    po ps s sc sk sm so z zl zp zs casedletter closepunctuation combiningmark connectorpunctuation \
    control currencysymbol dashpunctuation decimalnumber enclosingmark finalpunctuation format \
    initialpunctuation letter letternumber lineseparator lowercaseletter mark mathsymbol \
    modifierletter modifiersymbol nonspacingmark number openpunctuation other otherletter \
    othernumber otherpunctuation othersymbol paragraphseparator privateuse punctuation separator \
    spaceseparator spacingmark symbol titlecaseletter unassigned uppercaseletter cntrl digit punct";

/// Go drops the `_` from a name before it looks among the scripts, whose names keep theirs. So
/// only scripts of one word can be named.
const SCRIPTS: &str = "adlam ahom arabic armenian avestan balinese bamum batak bengali bhaiksuki \
    bopomofo brahmi braille buginese buhid carian chakma cham cherokee chorasmian common coptic \
    cuneiform cypriot cyrillic deseret devanagari dogra duployan elbasan elymaic ethiopic georgian \
    glagolitic gothic grantha greek gujarati gurmukhi han hangul hanunoo hatran hebrew hiragana \
    inherited javanese kaithi kannada katakana kawi kharoshthi khmer khojki khudawadi lao latin \
    lepcha limbu lisu lycian lydian mahajani makasar malayalam mandaic manichaean marchen \
    medefaidrin miao modi mongolian mro multani myanmar nabataean nandinagari newa nko nushu ogham \
    oriya osage osmanya palmyrene phoenician rejang runic samaritan saurashtra sharada shavian \
    siddham sinhala sogdian soyombo sundanese syriac tagalog tagbanwa takri tamil tangsa tangut \
    telugu thaana thai tibetan tifinagh tirhuta toto ugaritic vai vithkuqi wancho yezidi yi";

/// The members of the class called `name`, as the regex crate writes them inside brackets.
pub(super) fn class(name: &str) -> Option<String> {
    let name = name.replace(['_', '-', ' '], "").to_ascii_lowercase();
    let among = |names: &str| names.split(' ').any(|known| known == name);
    match name.as_str() {
        "any" | "assigned" | "ascii" => Some(format!(r"\p{{{name}}}")),
        // No string holds a surrogate.
        "cs" | "surrogate" => Some(NOTHING.to_owned()),
        _ if among(CATEGORIES) => Some(format!(r"\p{{gc={name}}}")),
        _ if among(SCRIPTS) => Some(format!(r"\p{{sc={name}}}")),
        _ => None,
    }
}

/// Whether Go before 1.25 knows this name of a class: a short category, or a script.
pub(super) fn is_exact(name: &str) -> bool {
    let is_capitalised = name.starts_with(|c: char| c.is_ascii_uppercase())
        && name.chars().skip(1).all(|c| c.is_ascii_lowercase());
    let is_script = || {
        SCRIPTS
            .split(' ')
            .any(|known| known.eq_ignore_ascii_case(name))
    };
    is_capitalised
        && (name.len() <= 2 && name != "Cn" && name != "Lc" || name == "Any" || is_script())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_regex_crate_knows_every_name() {
        for name in CATEGORIES.split(' ').chain(SCRIPTS.split(' ')) {
            assert!(
                crate::go::pattern::hir(&format!(r"\p{{{name}}}")).is_ok(),
                "{name}"
            );
        }
    }
}
