//! Changes the case of a name from a CRD, which may have any characters.

use heck::{ToSnakeCase, ToUpperCamelCase};

/// Turns `PodIPs` into `podIPs`.
pub fn lower_first(name: &str) -> String {
    let (first, rest) = name.split_at_checked(1).unwrap_or_default();
    first.to_ascii_lowercase() + rest
}

/// Turns `podIPs` into `pod_ips`. The result may start with a digit, or be a Rust keyword.
pub fn snake_case(name: &str) -> String {
    readable(name).to_snake_case()
}

/// Turns `podIPs` into `PodIps`. The result may start with a digit.
pub fn pascal_case(name: &str) -> String {
    readable(name).to_upper_camel_case()
}

/// Prepares a name for a change of case. It spells out a name of only symbols (`!=` gives `not
/// equal`), writes other characters than ASCII as code points, and keeps `IPs` and `IPv4` from
/// being split into two words.
fn readable(name: &str) -> String {
    let letters = Vec::from_iter(name.replace("IPv", "Ipv").chars());
    let is_symbols = !name.contains(char::is_alphanumeric);
    let mut text = String::new();
    for (at, &letter) in letters.iter().enumerate() {
        let ends_plural_acronym = letter == 's'
            && at >= 2
            && letters[at - 2..at].iter().all(char::is_ascii_uppercase)
            && !letters.get(at + 1).is_some_and(char::is_ascii_lowercase);
        match symbol_name(letter) {
            _ if ends_plural_acronym => text += "S_",
            Some(word) if is_symbols => text += &format!("_{word}_"),
            _ if is_symbols || !letter.is_ascii() => text += &format!("_u{:x}_", u32::from(letter)),
            _ => text.push(letter),
        }
    }
    if text.is_empty() {
        "empty".to_owned()
    } else {
        text
    }
}

fn symbol_name(symbol: char) -> Option<&'static str> {
    Some(match symbol {
        '=' => "equal",
        '!' => "not",
        '~' => "match",
        '<' => "less",
        '>' => "greater",
        '*' => "star",
        '+' => "plus",
        '-' => "minus",
        '/' => "slash",
        '.' => "dot",
        '%' => "percent",
        _ => return None,
    })
}

/// Splits `podIPs` into `Pod` and `Ips`.
pub(super) fn words(name: &str) -> Vec<String> {
    snake_case(name).split('_').map(pascal_case).collect()
}

/// Turns `Policies` into `Policy`.
pub fn singular(name: &str) -> String {
    let endings = [
        ("Series", "Series"),
        ("Aliases", "Alias"),
        ("Statuses", "Status"),
        ("Cookies", "Cookie"),
        ("Caches", "Cache"),
        ("ies", "y"),
        ("sses", "ss"),
        ("ches", "ch"),
        ("shes", "sh"),
        ("xes", "x"),
        ("ss", "ss"),
        ("us", "us"),
        ("is", "is"),
        ("Tls", "Tls"),
        ("Dns", "Dns"),
        ("s", ""),
    ];
    let replaced =
        |(plural, one): (&str, &str)| Some(format!("{}{one}", name.strip_suffix(plural)?));
    endings
        .into_iter()
        .find_map(replaced)
        .unwrap_or_else(|| name.to_owned())
}
