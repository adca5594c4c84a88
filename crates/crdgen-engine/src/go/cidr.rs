//! IP addresses and CIDR ranges as the CEL library of Kubernetes reads them.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Cidr {
    /// The address as it was written, so its host bits may be set.
    pub address: IpAddr,
    pub length: u32,
}

impl Cidr {
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let (address, digits) = text.split_once('/')?;
        let (address, length) = (parse_ip(address)?, digits.parse::<u32>().ok()?);
        let longest = if address.is_ipv4() { 32 } else { 128 };
        (length <= longest && length.to_string() == digits).then_some(Self { address, length })
    }

    pub(crate) fn masked(self) -> Self {
        let address = match self.address {
            IpAddr::V4(ip) => (ip & !Ipv4Addr::from(u32::MAX.unbounded_shr(self.length))).into(),
            IpAddr::V6(ip) => (ip & !Ipv6Addr::from(u128::MAX.unbounded_shr(self.length))).into(),
        };
        Self { address, ..self }
    }

    pub(crate) fn contains(self, address: IpAddr) -> bool {
        Self { address, ..self }.masked() == self.masked()
    }
}

/// Kubernetes refuses IPv4 addresses written as IPv6.
pub(crate) fn parse_ip(text: &str) -> Option<IpAddr> {
    text.parse()
        .ok()
        .filter(|ip: &IpAddr| ip.to_canonical() == *ip)
}
