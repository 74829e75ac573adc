"""URLs as Go reads them. It follows net/url/url.go, which accepts and refuses other things than Python's parser."""

import re
from ipaddress import IPv6Address
from typing import NamedTuple
from urllib.parse import quote, unquote, unquote_plus, unquote_to_bytes

_scheme = re.compile("[A-Za-z][A-Za-z0-9+.-]*(?=:)").match
_has_control_character = re.compile(r"[\x00-\x1f\x7f]").search
_has_bad_escape = re.compile("%(?![0-9A-Fa-f]{2})").search
_is_user_info = re.compile(r"[-A-Za-z0-9._:~!$&'()*+,;=%@]*").fullmatch
# In a host, only a percent sign and bytes beyond ASCII may be escaped.
_is_host = re.compile(
    r"""(?:[-A-Za-z0-9._~!$&'()*+,;=:\[\]<>"\x80-\U0010ffff]|%25|%[89A-Fa-f][0-9A-Fa-f])*"""
).fullmatch
_is_escaped_path = re.compile(r"[-A-Za-z0-9._~!$&'()*+,;=:@\[\]%/]*").fullmatch
_port = re.compile(r":([0-9]*)\Z").search


class Url(NamedTuple):
    scheme: str = ""
    # With the port.
    host: str = ""
    raw_path: str = ""
    raw_query: str = ""

    @property
    def hostname(self) -> str:
        port = _port(self.host)
        name = self.host[: port.start()] if port else self.host
        return name[1:-1] if name.startswith("[") and name.endswith("]") else name

    @property
    def port(self) -> str:
        port = _port(self.host)
        return port[1] if port else ""

    @property
    def escaped_path(self) -> str:
        if _is_escaped_path(self.raw_path):
            return self.raw_path
        return quote(unquote_to_bytes(self.raw_path), safe="/$&+,:;=@")

    @property
    def query(self) -> dict[str, list[str]]:
        """Malformed pairs are dropped."""
        values: dict[str, list[str]] = {}
        for pair in self.raw_query.split("&"):
            if pair and ";" not in pair and not _has_bad_escape(pair):
                key, _, value = pair.partition("=")
                values.setdefault(unquote_plus(key), []).append(unquote_plus(value))
        return values


def parse_request_uri(text: str) -> Url | None:
    """An absolute URL or an absolute path, in which `#` is an ordinary character."""
    return _parse(text, in_request=True)


def parse(text: str) -> Url | None:
    """For text that `parse_request_uri` accepts. Here `#` starts a fragment, and `//` a host even without a scheme."""
    text, _, fragment = text.partition("#")
    return None if _has_bad_escape(fragment) else _parse(text, in_request=False)


def _parse(text: str, in_request: bool) -> Url | None:
    if text == "*":
        return Url(raw_path=text)
    if _has_control_character(text):
        return None
    match = _scheme(text)
    scheme, rest = (match[0].lower(), text[match.end() + 1 :]) if match else ("", text)
    path, _, query = rest.partition("?")
    if not path.startswith("/"):
        # What follows a scheme such as `mailto:` is opaque.
        return Url(scheme, raw_query=query) if scheme else None
    host: str | None = ""
    if path.startswith("//") and (scheme or not (in_request or path.startswith("///"))):
        authority, slash, below = path[2:].partition("/")
        host, path = _host_of(authority), slash + below
    return None if host is None or _has_bad_escape(path) else Url(scheme, host, path, query)


def _host_of(authority: str) -> str | None:
    user, _, host = authority.rpartition("@")
    if not _is_user_info(user) or _has_bad_escape(user) or not _is_host(host):
        return None
    url = Url(host=unquote(host))
    if host.startswith("["):
        try:
            IPv6Address(url.hostname)
        except ValueError:
            return None
    elif ":" in host and not _port(host):
        return None
    return url.host
