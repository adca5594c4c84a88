//! Network addresses. The lax forms allow leading zeros, as the `ipv4` and `cidr` formats do.

use std::net::IpAddr;

pub(crate) fn parse_lax_ip(text: &str) -> Option<IpAddr> {
    let mut plain = String::with_capacity(text.len());
    for part in text.split_inclusive(['.', ':']) {
        let rest = part.trim_start_matches('0');
        if rest.len() < part.len() && !rest.starts_with(|c: char| c.is_ascii_hexdigit()) {
            plain.push('0');
        }
        plain.push_str(rest);
    }
    plain.parse().ok()
}

pub(crate) fn is_lax_cidr(text: &str) -> bool {
    text.split_once('/').is_some_and(|(address, length)| {
        let bits = parse_lax_ip(address).map(|ip| if ip.is_ipv4() { 32 } else { 128 });
        length.bytes().all(|byte| byte.is_ascii_digit())
            && length
                .parse::<u8>()
                .is_ok_and(|length| Some(length) <= bits)
    })
}

/// Six, eight or twenty bytes, in pairs of digits between `:` or `-`, or in fours between `.`.
pub(crate) fn is_mac(text: &str) -> bool {
    [(':', 2), ('-', 2), ('.', 4)]
        .into_iter()
        .any(|(separator, width)| {
            let is_group = |group: &str| {
                group.len() == width && group.bytes().all(|byte| byte.is_ascii_hexdigit())
            };
            text.split(separator).all(is_group)
                && matches!(text.split(separator).count() * width, 12 | 16 | 40)
        })
}
