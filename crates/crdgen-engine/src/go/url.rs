//! URLs as Go reads them. The `url` crate follows browsers, which take other texts and rewrite them.

use std::collections::BTreeMap;
use std::net::Ipv6Addr;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Url {
    /// The scheme is kept in lower case.
    pub scheme: String,
    /// The host includes its port, and the brackets around an IPv6 address.
    pub host: String,
    user: Option<String>,
    /// All that follows the scheme when no `/` does, as in `mailto:a@b`.
    opaque: String,
    path: String,
    query: Option<String>,
    fragment: String,
}

impl Url {
    /// An absolute URL or an absolute path. A `#` is an ordinary character, and starts no fragment.
    pub(crate) fn parse_request(text: &str) -> Option<Self> {
        Self::read(text, true)
    }

    /// Parses like [`Url::parse_request`], but sets the fragment apart.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        Self::parse_request(text)?;
        let (text, fragment) = text.split_once('#').unwrap_or((text, ""));
        unescape(fragment)?;
        Some(Self {
            fragment: fragment.to_owned(),
            ..Self::read(text, false)?
        })
    }

    fn read(text: &str, as_request: bool) -> Option<Self> {
        if text.contains(|c: char| c.is_ascii_control()) {
            return None;
        }
        let (scheme, rest) = (text.split_once(':'))
            .filter(|(scheme, _)| {
                scheme.starts_with(|c: char| c.is_ascii_alphabetic()) && is_made_of(scheme, "+-.")
            })
            .unwrap_or(("", text));
        let (rest, query) = (rest.split_once('?')).map_or((rest, None), |(a, b)| (a, Some(b)));
        let mut url = Self {
            scheme: scheme.to_ascii_lowercase(),
            query: query.map(str::to_owned),
            ..Self::default()
        };
        if !rest.starts_with('/') && text != "*" {
            url.opaque = rest.to_owned();
            return (!scheme.is_empty()).then_some(url);
        }
        let may_have_host = !scheme.is_empty() || !as_request && !rest.starts_with("///");
        let mut path = rest;
        if may_have_host && let Some(rest) = rest.strip_prefix("//") {
            let mut host;
            (host, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
            if let Some((user, after)) = host.rsplit_once('@') {
                if unescape(user).is_none() || !is_made_of(user, "-._:~!$&'()*+,;=%@") {
                    return None;
                }
                (url.user, host) = (Some(user.to_owned()), after);
            }
            url.host = read_host(host)?;
        }
        unescape(path)?;
        url.path = path.to_owned();
        Some(url)
    }

    pub(crate) fn name_and_port(&self) -> (&str, &str) {
        let (name, port) = (self.host.rsplit_once(':'))
            .filter(|(_, port)| is_port(port))
            .unwrap_or((&self.host, ""));
        let bare = name.strip_prefix('[').and_then(|n| n.strip_suffix(']'));
        (bare.unwrap_or(name), port)
    }

    /// The path as written if it is validly escaped. Otherwise, the decoded path, escaped again.
    pub(crate) fn escaped_path(&self) -> String {
        if is_made_of(&self.path, "-_.~$&+,/:;=@!'()*[]%") {
            return self.path.clone();
        }
        let escape = |byte: u8| match byte {
            _ if byte.is_ascii_alphanumeric() || b"-_.~$&+,/:;=@".contains(&byte) => {
                char::from(byte).to_string()
            }
            _ => format!("%{byte:02X}"),
        };
        (unescape(&self.path).into_iter().flatten().map(escape)).collect()
    }

    /// The query's values by name. Malformed pairs are left out.
    pub(crate) fn query(&self) -> BTreeMap<String, Vec<String>> {
        let decode = |text: &str| unescape_text(&text.replace('+', " "));
        let mut values = BTreeMap::<_, Vec<_>>::new();
        let pairs = self.query.iter().flat_map(|query| query.split('&'));
        for pair in pairs.filter(|pair| !pair.is_empty() && !pair.contains(';')) {
            let (name, value) = pair.split_once('=').unwrap_or((pair, ""));
            if let Some((name, value)) = decode(name).zip(decode(value)) {
                values.entry(name).or_default().push(value);
            }
        }
        values
    }
}

fn is_made_of(text: &str, marks: &str) -> bool {
    (text.chars()).all(|c| c.is_ascii_alphanumeric() || marks.contains(c))
}

fn is_port(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

fn read_host(host: &str) -> Option<String> {
    let (name, port) = match host.strip_prefix('[') {
        Some(rest) => {
            let (inside, after) = rest.rsplit_once(']')?;
            let (address, zone) = inside.split_once("%25").unwrap_or((inside, "none"));
            if rest.contains('[') || zone.is_empty() || address.parse::<Ipv6Addr>().is_err() {
                return None;
            }
            let port = after.strip_prefix(':');
            (address, port.or(after.is_empty().then_some(""))?)
        }
        None if host.contains('[') => return None,
        None => host.rsplit_once(':').unwrap_or((host, "")),
    };
    let allowed = |c: char| {
        !c.is_ascii() || c.is_ascii_alphanumeric() || "-_.~!$&'()*+,;=:[]<>\"%".contains(c)
    };
    // Only bytes outside ASCII, and `%` itself, may be escaped in a host's name.
    let may_be_escaped =
        |code: &str| code.starts_with("25") || code.starts_with(|c: char| c >= '8');
    let valid =
        is_port(port) && host.chars().all(allowed) && name.split('%').skip(1).all(may_be_escaped);
    if valid { unescape_text(host) } else { None }
}

fn unescape(text: &str) -> Option<Vec<u8>> {
    let mut bytes = text.bytes();
    let mut plain = Vec::with_capacity(text.len());
    while let Some(byte) = bytes.next() {
        let mut digit = || char::from(bytes.next()?).to_digit(16);
        plain.push(match byte {
            b'%' => (digit()? * 16 + digit()?) as u8,
            _ => byte,
        });
    }
    Some(plain)
}

fn unescape_text(text: &str) -> Option<String> {
    Some(String::from_utf8_lossy(&unescape(text)?).into_owned())
}
