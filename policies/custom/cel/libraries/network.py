"""IP addresses and CIDRs. It follows ip.go and cidr.go, and Go's net/netip for the classes of addresses."""

import re
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network

from policies.custom.cel.libraries.declaring import (
    BOOL,
    INT,
    OPAQUE,
    STRING,
    Function,
    Opaque,
    accepted_by,
    invalid,
    method,
    text_of,
)

_IP, _CIDR = "net.IP", "net.CIDR"
_BROADCAST = IPv4Address("255.255.255.255")
_LINK_LOCAL_MULTICAST = IPv4Network("224.0.0.0/24")
_is_prefix_length = re.compile("0|[1-9][0-9]{0,2}").fullmatch


def _parse_address(text: str, expected: str) -> IPv4Address | IPv6Address:
    """Kubernetes refuses a zone, and an IPv4 address that is mapped into IPv6."""
    try:
        address = ip_address(text)
    except ValueError:
        raise invalid(expected) from None
    if isinstance(address, IPv6Address) and (address.scope_id or address.ipv4_mapped):
        raise invalid(expected)
    return address


def _ip(text: str) -> Opaque:
    return {_IP: str(_parse_address(text, "a valid IP address"))}


def _cidr(text: str) -> Opaque:
    """The bits beyond the prefix are kept."""
    host, _, length = text.rpartition("/")
    address = _parse_address(host, "a valid CIDR")
    if not _is_prefix_length(length) or int(length) > address.max_prefixlen:
        raise invalid("a valid CIDR")
    return {_CIDR: f"{address}/{length}"}


def _address(value: Opaque | str) -> IPv4Address | IPv6Address:
    return ip_address(text_of(_ip(value) if isinstance(value, str) else value, _IP))


def _network(value: Opaque | str) -> IPv4Network | IPv6Network:
    return ip_network(text_of(_cidr(value) if isinstance(value, str) else value, _CIDR), strict=False)


def _is_link_local_multicast(value: Opaque) -> bool:
    address = _address(value)
    if isinstance(address, IPv4Address):
        return address in _LINK_LOCAL_MULTICAST
    # The low half of the second byte is the scope.
    return address.is_multicast and address.packed[1] & 0x0F == 2


def _is_global_unicast(value: Opaque) -> bool:
    """Unlike Python's `is_global`, it is true of private addresses too."""
    address = _address(value)
    is_special = address.is_unspecified or address.is_loopback or address.is_multicast or address.is_link_local
    return not is_special and address != _BROADCAST


def _contains_ip(outer: Opaque, address: Opaque | str) -> bool:
    return _address(address) in _network(outer)


def _contains_cidr(outer: Opaque, inner: Opaque | str) -> bool:
    wider, narrower = _network(outer), _network(inner)
    return narrower.network_address in wider and wider.prefixlen <= narrower.prefixlen


FUNCTIONS = [
    Function("ip", [STRING], OPAQUE, _ip),
    Function("isIP", [STRING], BOOL, accepted_by(_ip)),
    Function("ip.isCanonical", [STRING], BOOL, lambda text: _ip(text)[_IP] == text),
    method("family", [OPAQUE], INT, lambda value: _address(value).version),
    method("isUnspecified", [OPAQUE], BOOL, lambda value: _address(value).is_unspecified),
    method("isLoopback", [OPAQUE], BOOL, lambda value: _address(value).is_loopback),
    method("isLinkLocalUnicast", [OPAQUE], BOOL, lambda value: _address(value).is_link_local),
    method("isLinkLocalMulticast", [OPAQUE], BOOL, _is_link_local_multicast),
    method("isGlobalUnicast", [OPAQUE], BOOL, _is_global_unicast),
    Function("cidr", [STRING], OPAQUE, _cidr),
    Function("isCIDR", [STRING], BOOL, accepted_by(_cidr)),
    *(method("containsIP", [OPAQUE, operand], BOOL, _contains_ip) for operand in (OPAQUE, STRING)),
    *(method("containsCIDR", [OPAQUE, operand], BOOL, _contains_cidr) for operand in (OPAQUE, STRING)),
    method("ip", [OPAQUE], OPAQUE, lambda value: _ip(text_of(value, _CIDR).partition("/")[0])),
    method("masked", [OPAQUE], OPAQUE, lambda value: {_CIDR: str(_network(value))}),
    method("prefixLength", [OPAQUE], INT, lambda value: _network(value).prefixlen),
    Function("string", [OPAQUE], STRING, lambda value: text_of(value, _CIDR if _CIDR in value else _IP)),
]
