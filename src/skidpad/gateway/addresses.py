"""Which addresses a suite means when it allows any public host."""

from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address

# IPv6 ranges whose last 32 bits are an IPv4 address: NAT64, and the two retired forms.
_CARRYING_IPV4 = tuple(map(IPv6Network, ("64:ff9b::/96", "::/96", "::ffff:0:0:0/96")))
_LOCAL_NAT64 = IPv6Network("64:ff9b:1::/48")
_PROTOCOL_ASSIGNMENTS = int(IPv4Address("192.0.0.0")) >> 8  # older Pythons call most of this block global


def is_public(address: str) -> bool:
    """False for loopback, private, link-local and other special addresses, and for anything that is no address."""
    try:
        parsed = ip_address(address)
    except ValueError:
        return False
    if isinstance(parsed, IPv6Address):
        carried = parsed.ipv4_mapped or parsed.sixtofour
        if carried is None and any(parsed in network for network in _CARRYING_IPV4):
            carried = IPv4Address(int(parsed) & 0xFFFFFFFF)
        if carried is not None:
            return is_public(str(carried))
        if parsed.is_site_local or parsed.teredo or parsed.scope_id or parsed in _LOCAL_NAT64:
            return False
    elif int(parsed) >> 8 == _PROTOCOL_ASSIGNMENTS:
        return False
    return parsed.is_global and not parsed.is_multicast and not parsed.is_reserved
