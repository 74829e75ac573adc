"""The name formats of Kubernetes."""

import re
from collections.abc import Callable, Collection
from functools import lru_cache

_DNS_LABEL = "[a-z0-9](?:[-a-z0-9]*[a-z0-9])?"
_dns_label = re.compile(_DNS_LABEL).fullmatch
_dns_subdomain = re.compile(rf"{_DNS_LABEL}(?:\.{_DNS_LABEL})*").fullmatch
_SEGMENT = "[A-Za-z0-9][-A-Za-z0-9_.]{0,62}+(?<![-_.])"
_label_value = re.compile(f"(?:{_SEGMENT})?").fullmatch
_PREFIX = rf"(?=[^/]{{1,253}}/){_DNS_LABEL}(?:\.{_DNS_LABEL})*/"
# These find the line break before a line that is not valid.
_bad_label_value = re.compile(rf"\n(?!(?:{_SEGMENT})?(?:\n|\Z))").search
_bad_qualified_name = re.compile(rf"\n(?!(?:{_PREFIX})??{_SEGMENT}(?:\n|\Z))").search
_LONGEST_QUALIFIED = 253 + len("/") + 63

# The API server gives every Namespace this label, with its name as the value.
NAMESPACE_NAME_LABEL = "kubernetes.io/metadata.name"

SEGMENT_FORM = "at most 63 letters, digits, '-', '_' or '.', starting and ending with a letter or digit"
QUALIFIED_FORM = f"an optional lower-case DNS prefix with '/', then {SEGMENT_FORM}"
SUBDOMAIN_FORM = "lower-case letters, digits, '-' and '.', starting and ending with a letter or digit"


def is_dns_label(text: str) -> bool:
    return len(text) <= 63 and _dns_label(text) is not None


def is_dns_subdomain(text: str) -> bool:
    return len(text) <= 253 and _dns_subdomain(text) is not None


def is_segment(text: str) -> bool:
    return bool(text) and _label_value(text) is not None


def is_qualified_name(text: str) -> bool:
    """The form of a label key."""
    return len(text) <= _LONGEST_QUALIFIED and _is_qualified_name(text)


def is_label_value(text: str) -> bool:
    return _label_value(text) is not None


def are_label_values(texts: Collection[str]) -> bool:
    return _are_valid(_bad_label_value, texts)


def are_qualified_names(texts: Collection[str]) -> bool:
    return _are_valid(_bad_qualified_name, texts)


def _are_valid(find_bad_line: Callable[[str], object], texts: Collection[str]) -> bool:
    """One selector can hold 100,000 texts, and one search over all is several times as quick as one for each."""
    lines = "\n".join(["", *texts])
    return lines.count("\n") == len(texts) and find_bad_line(lines) is None


# A cluster has few distinct keys, and most reviews name some.
@lru_cache(maxsize=1024)
def _is_qualified_name(text: str) -> bool:
    prefix, slash, name = text.rpartition("/")
    return is_segment(name) and (not slash or is_dns_subdomain(prefix))
