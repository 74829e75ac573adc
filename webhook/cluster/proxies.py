"""Which proxy leads to an API server.

It follows golang.org/x/net/http/httpproxy/proxy.go, as kubectl does. Python's own reading of NO_PROXY knows no CIDR.
"""

from collections.abc import Mapping
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import urlsplit


def proxy_for(server: str, environment: Mapping[str, str]) -> str | None:
    """The URL of the proxy that the environment names for this server, or None to connect directly."""
    url = urlsplit(server)
    proxy = _variable(environment, f"{url.scheme}_proxy")
    host, port = url.hostname or "", url.port or (443 if url.scheme == "https" else 80)
    address = _address(host)
    if not proxy or host == "localhost" or (address and address.is_loopback):
        return None
    exemptions = (entry.strip().lower() for entry in _variable(environment, "no_proxy").split(","))
    if any(_exempts(entry, host, port) for entry in exemptions if entry):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"


def _variable(environment: Mapping[str, str], name: str) -> str:
    return environment.get(name.upper()) or environment.get(name, "")


def _exempts(entry: str, host: str, port: int) -> bool:
    """An entry is `*`, a CIDR, or an address or a domain with an optional port."""
    if entry == "*":
        return True
    address = _address(host)
    if "/" in entry:
        try:
            return address is not None and address in ip_network(entry, strict=False)
        except ValueError:
            return False
    if _address(entry) is None:
        entry = entry.removesuffix(f":{port}").strip("[]")
    if address:
        return _address(entry) == address
    # With a leading dot, a domain stands for its subdomains only.
    domain = entry[1:] if entry.startswith("*.") else entry
    return host == domain or host.endswith(f".{domain.removeprefix('.')}")


def _address(text: str) -> IPv4Address | IPv6Address | None:
    try:
        return ip_address(text)
    except ValueError:
        return None
