//! What a field's name or description says that the field holds.

use super::words::{pascal_case, words};

/// These words say too little to name a type by themselves, so they get a prefix.
const VAGUE: &str = "\
    Condition Config Configuration Data Entry From Item Items Key Kind List Match Metadata Mode \
    Name Options Policy Ref Reference Rule Selector Settings Source Spec Status Template To Type";
/// Two names that end in the same one of these words are no more alike for it, as `scaleUp` and
/// `warmUp` show.
const NO_THINGS: &str = "At By Down For Id In Info Of Off On Only Out Up Value With";
const ARTICLES: [&str; 3] = ["A", "An", "The"];
const PRONOUNS: [&str; 4] = ["It", "That", "There", "This"];
/// These words end the phrase at the start of a description that says what is described.
const AFTER_SUBJECT: &str = "and for from in is of on or that to used which with";
const LONGEST_SUBJECT: usize = 3;

pub(super) fn is_vague(name: &str) -> bool {
    is_among(VAGUE, name)
}

fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

/// The shortest ending of a name that says what the thing is: `Probe` for `LivenessProbe`, and
/// `SecretRef` for `TokenSecretRef`. `None` if the name has only vague words.
pub(super) fn telling_ending(name: &str) -> Option<String> {
    let words = words(name);
    let is_telling = |word: &String| !is_vague(word) && !is_among(NO_THINGS, word);
    Some(words[words.iter().rposition(is_telling)?..].concat())
}

/// The longest ending that all the names share: `SecretRef`, for `TokenSecretRef` and
/// `KeySecretRef`. `None` if they share no word.
pub(super) fn common_ending(names: &[String]) -> Option<String> {
    let all = Vec::from_iter(names.iter().map(|name| words(name)));
    let first = all.first()?;
    let mut endings = (0..first.len()).map(|start| &first[start..]);
    let ending = endings.find(|ending| all.iter().all(|words| words.ends_with(ending)))?;
    // A name that is the whole ending keeps its own spelling, as in `HTTPRoute`.
    let whole = names.iter().zip(&all).find(|(_, words)| *words == ending);
    Some(whole.map_or_else(|| ending.concat(), |(name, _)| name.clone()))
}

/// What a description calls the thing that it describes: `RelabelConfig` for "RelabelConfig allows
/// ...", which is how Go documents a type, and `SecretKey` for "A secret key that ...".
pub(super) fn subject(description: &str) -> Option<String> {
    let mut words = description.split_whitespace();
    let first = words.next()?;
    let subject = if ARTICLES.contains(&first) {
        let mut phrase = Vec::new();
        for word in words.take_while(|word| !is_among(AFTER_SUBJECT, word)) {
            phrase.push(word);
            if word.ends_with(['.', ',', ':', ';']) {
                break;
            }
        }
        let is_short = (1..=LONGEST_SUBJECT).contains(&phrase.len());
        is_short.then(|| pascal_case(&phrase.join(" ")))?
    } else {
        let is_verb = |word: &str| word.ends_with('s') && word.starts_with(char::is_lowercase);
        (words.next().is_some_and(is_verb) && !PRONOUNS.contains(&first))
            .then(|| first.to_owned())?
    };
    let is_identifier = subject.starts_with(|first: char| first.is_ascii_uppercase())
        && subject.chars().all(|letter| letter.is_ascii_alphanumeric());
    (is_identifier && telling_ending(&subject).is_some()).then_some(subject)
}

#[cfg(test)]
mod tests {
    use super::subject;

    #[test]
    fn a_description_has_a_subject_only_if_it_starts_by_naming_a_thing() {
        for (description, expected) in [
            (
                "RelabelConfig allows rewriting labels.",
                Some("RelabelConfig"),
            ),
            ("A secret key that holds the token.", Some("SecretKey")),
            ("The TLS settings.", Some("TlsSettings")),
            ("The settings.", None),
            ("Deprecated: ignored.", None),
            ("This is optional.", None),
            ("Selects a key of a ConfigMap.", None),
        ] {
            assert_eq!(subject(description).as_deref(), expected, "{description}");
        }
    }
}
