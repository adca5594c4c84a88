//! One RFC 5322 mailbox, as Go reads it. Each step takes the text and gives what is left of it.

use std::net::IpAddr;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

const BLANKS: [char; 2] = [' ', '\t'];

pub(super) fn is_address(text: &str) -> bool {
    (mailbox(text).or_else(|| group_of_one(text)))
        .and_then(comments)
        .is_some_and(str::is_empty)
}

/// Reads `a@b` or `Name <a@b>`.
fn mailbox(text: &str) -> Option<&str> {
    address(text).or_else(|| {
        let text = text.trim_start_matches(BLANKS);
        let inside = (text.strip_prefix('<')).or_else(|| phrase(text)?.strip_prefix('<'))?;
        address(inside)?.strip_prefix('>')
    })
}

/// Reads a group with a single address, such as `Team: a@b;`.
fn group_of_one(text: &str) -> Option<&str> {
    let member = phrase(text)?.strip_prefix(':')?;
    comments(mailbox(member)?)?.strip_prefix(';')
}

fn address(text: &str) -> Option<&str> {
    let text = text.trim_start_matches(BLANKS);
    if text.starts_with("\"\"") {
        return None;
    }
    let domain = quoted(text).or_else(|| dot_atom(text))?.strip_prefix('@')?;
    let domain = domain.trim_start_matches(BLANKS);
    match domain.strip_prefix('[') {
        Some(literal) => {
            let (ip, rest) = literal.split_once(']')?;
            ip.parse::<IpAddr>().ok().map(|_| rest)
        }
        None => dot_atom(domain),
    }
}

/// A display name: words, with comments after any of them. It ends at a word that Go cannot
/// decode, which must not be the first.
fn phrase(text: &str) -> Option<&str> {
    let (mut rest, mut after_word) = (text.trim_start_matches(BLANKS), None);
    while let Some((word, after)) = quoted(rest).map(|after| ("", after)).or_else(|| atom(rest)) {
        if has_unknown_charset(word) {
            return after_word.map(|_| after.trim_start_matches(BLANKS));
        }
        let Some(next) = comments(after) else { break };
        (rest, after_word) = (next, Some(next));
    }
    after_word
}

/// Whether `word` is an RFC 2047 encoded word, `=?charset?q?text?=`, in a charset that Go lacks.
fn has_unknown_charset(word: &str) -> bool {
    let parts: Vec<_> = word.split('?').collect();
    let ["=", charset, encoding, text, "="] = parts[..] else {
        return false;
    };
    let is_escape = |rest: &str| rest.bytes().take(2).filter(u8::is_ascii_hexdigit).count() == 2;
    let decodes = match encoding {
        "b" | "B" => STANDARD.decode(text).is_ok(),
        "q" | "Q" => text.is_ascii() && text.split('=').skip(1).all(is_escape),
        _ => false,
    };
    let known = ["", "utf-8", "iso-8859-1", "us-ascii"];
    decodes
        && !known
            .iter()
            .any(|known| known.eq_ignore_ascii_case(charset))
}

fn is_visible(c: char) -> bool {
    c.is_ascii_graphic() || !c.is_ascii()
}

fn atom(text: &str) -> Option<(&str, &str)> {
    let rest = text.trim_start_matches(|c| is_visible(c) && !"()<>[]:;@\\,\"".contains(c));
    let (atom, rest) = text.split_at(text.len() - rest.len());
    (!atom.is_empty()).then_some((atom, rest))
}

fn dot_atom(text: &str) -> Option<&str> {
    let (atom, rest) = atom(text)?;
    (!atom.split('.').any(str::is_empty)).then_some(rest)
}

fn quoted(text: &str) -> Option<&str> {
    let mut chars = text.strip_prefix('"')?.chars();
    loop {
        let c = match chars.next()? {
            '"' => return Some(chars.as_str()),
            '\\' => chars.next()?,
            c => c,
        };
        if !is_visible(c) && !BLANKS.contains(&c) {
            return None;
        }
    }
}

/// Skips blanks and nested `(comments)`.
fn comments(text: &str) -> Option<&str> {
    let mut chars = text.chars();
    let mut depth = 0_usize;
    loop {
        let rest = chars.as_str();
        match (chars.next(), depth) {
            (Some('('), _) => depth += 1,
            (Some(' ' | '\t'), _) => {}
            (_, 0) => return Some(rest),
            (Some(')'), _) => depth -= 1,
            (Some('\\'), _) => _ = chars.next(),
            (Some(_), _) => {}
            (None, _) => return None,
        }
    }
}
