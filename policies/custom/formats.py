"""The string formats of schemas, as in kube-openapi's pkg/validation/strfmt. The API server ignores any other."""

import ipaddress
import re
from collections.abc import Callable
from datetime import date

from policies.custom import go_url
from policies.kube import golang

# The API server checks these by rules that usher does not restate, or only in some releases.
UNCHECKED_FORMATS = ("creditcard", "isbn", "isbn10", "isbn13", "k8slongname", "k8sshortname")

_HEX = "[0-9a-f]"
_BYTE = r"\s*(?:0|[1-9]\d?|1\d\d|2[0-4]\d|25[0-5])\s*"
# Go's pattern also takes symbols, and letters of any script.
_HOST_LETTER = r"[-a-z0-9$+<=>^`|~\x80-\U0010ffff]"


def _pattern(pattern: str) -> Callable[[str], object]:
    return lambda text: re.fullmatch(pattern, text, re.IGNORECASE | re.ASCII)


def _uuid(version: str, variant: str) -> Callable[[str], object]:
    return _pattern(f"{_HEX}{{8}}-?{_HEX}{{4}}-?{version}{_HEX}{{3}}-?{variant}{_HEX}{{3}}-?{_HEX}{{12}}")


def _parses(parse: Callable[[str], object], text: str) -> bool:
    try:
        parse(text)
    except ValueError:
        return False
    return True


def _sloppy(address: str) -> str:
    """Kubernetes allows leading zeros in the numbers of an IPv4 address."""
    return re.sub(r"(?<![0-9a-fA-F:])0+(?=\d)", "", address)


def _is_address(text: str) -> bool:
    return "%" not in text and _parses(ipaddress.ip_address, text)


def _is_cidr(text: str) -> bool:
    address, _, bits = text.partition("/")
    widest = 128 if ":" in address else 32
    return _is_address(_sloppy(address)) and bool(_pattern(r"\d{1,9}")(bits)) and int(bits) <= widest


def _is_date(text: str) -> bool:
    return bool(_pattern(r"\d{4}-\d\d-\d\d")(text)) and _parses(date.fromisoformat, text.replace("0000", "2000", 1))


def _is_date_time(text: str) -> bool:
    clock = _pattern(r"t(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:.\d+)?(?:z|[+-]\d\d:\d\d)")
    return _is_date(text[:10]) and bool(clock(text[10:]))


def _is_duration(text: str) -> bool:
    """Go's spelling, or a number and a unit in words anywhere in the text."""
    units = r"(?:ns|us|µs|ms|s|m|hr?|d|wk?)(?![a-zµ])|nano|micro|milli|sec|min|hour|day|week"
    return golang.parse_duration(text) is not None or re.search(rf"\d\s*(?:{units})", text.lower()) is not None


def _is_hostname(text: str) -> bool:
    label = _pattern(f"(?!-){_HOST_LETTER}{{1,63}}")
    return len(text.encode()) <= 255 and all(map(label, text.split(".")))


# Each test, and an example.
_FORMATS: dict[str, tuple[Callable[[str], object], str]] = {
    "bsonobjectid": (_pattern(f"{_HEX}{{24}}"), "507f1f77bcf86cd799439011"),
    "byte": (_pattern("(?:[a-z0-9+/]{4})*[a-z0-9+/]{2}(?:==|[a-z0-9+/][a-z0-9+/=])"), "dXNoZXI="),
    "cidr": (_is_cidr, "10.0.0.0/8"),
    "date": (_is_date, "2030-01-31"),
    "datetime": (_is_date_time, "2030-01-31T18:00:00Z"),
    "duration": (_is_duration, "1h30m"),
    "email": (lambda text: "@" in text[1:-1], "name@example.com"),
    "hexcolor": (_pattern(f"#?(?:{_HEX}{{3}}){{1,2}}"), "#ff8800"),
    "hostname": (_is_hostname, "host.example.com"),
    "ipv4": (lambda text: "." in text and _is_address(_sloppy(text)), "10.0.0.1"),
    "ipv6": (lambda text: ":" in text and _is_address(text), "fd00::1"),
    "mac": (
        _pattern(
            rf"{_HEX}{{2}}([:-]){_HEX}{{2}}(?:(?:\1{_HEX}{{2}}){{4}}|(?:\1{_HEX}{{2}}){{6}}|(?:\1{_HEX}{{2}}){{18}})"
            rf"|{_HEX}{{4}}(?:(?:\.{_HEX}{{4}}){{2,3}}|(?:\.{_HEX}{{4}}){{9}})"
        ),
        "00:00:5e:00:53:01",
    ),
    "rgbcolor": (_pattern(rf"rgb\({_BYTE},{_BYTE},{_BYTE}\)"), "rgb(255,136,0)"),
    "ssn": (_pattern(r"\d{3}[- ]\d\d[- ]\d{4}"), "000-00-0000"),
    "uri": (go_url.parse_request_uri, "https://example.com/path"),
    "uuid": (_uuid(_HEX, _HEX), "123e4567-e89b-42d3-a456-426614174000"),
    "uuid3": (_uuid("3", _HEX), "123e4567-e89b-32d3-a456-426614174000"),
    "uuid4": (_uuid("4", "[89ab]"), "123e4567-e89b-42d3-a456-426614174000"),
    "uuid5": (_uuid("5", "[89ab]"), "123e4567-e89b-52d3-a456-426614174000"),
}


def canonical(name: str) -> str:
    return name.replace("-", "")


def example_if_malformed(text: str, name: str) -> str | None:
    test, example = _FORMATS.get(canonical(name), (None, None))
    return example if test and not test(text) else None
