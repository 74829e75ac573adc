"""Named formats, such as `format.dns1123Label().validate(name)`. The reasons are in our own words."""

from collections.abc import Callable
from functools import partial

from cel_expr_python import cel

from policies.custom.cel.libraries.declaring import OPAQUE, STRING, Function, Opaque, method, text_of
from policies.custom.cel.rewriting import NAMED_FORMAT, VALIDATE
from policies.custom.formats import example_if_malformed
from policies.kube import names

_TYPE = "kubernetes.NamedFormat"
_LABEL = "must be at most 63 lower-case letters, digits or '-', starting with {} and ending with a letter or digit"
_DNS_1123_LABEL, _DNS_1035_LABEL = _LABEL.format("a letter or digit"), _LABEL.format("a letter")
_SUBDOMAIN = f"must be at most 253 {names.SUBDOMAIN_FORM}"


def _is_dns_1035_label(text: str) -> bool:
    return names.is_dns_label(text) and text[0].isalpha()


def _as_prefix(is_name: Callable[[str], bool]) -> Callable[[str], bool]:
    """A prefix may end in a dash. Kubernetes puts one letter in place of that and of the character before it."""
    return lambda text: is_name(f"{text[:-2]}a" if len(text) > 1 and text.endswith("-") else text)


def _as_in_a_schema(name: str) -> Callable[[str], bool]:
    return lambda text: example_if_malformed(text, name) is None


# Each format's test, and the reason for a text that fails it.
_FORMATS: dict[str, tuple[Callable[[str], bool], str]] = {
    "dns1123Label": (names.is_dns_label, _DNS_1123_LABEL),
    "dns1123LabelPrefix": (_as_prefix(names.is_dns_label), _DNS_1123_LABEL),
    "dns1035Label": (_is_dns_1035_label, _DNS_1035_LABEL),
    "dns1035LabelPrefix": (_as_prefix(_is_dns_1035_label), _DNS_1035_LABEL),
    "dns1123Subdomain": (names.is_dns_subdomain, _SUBDOMAIN),
    "dns1123SubdomainPrefix": (_as_prefix(names.is_dns_subdomain), _SUBDOMAIN),
    "qualifiedName": (names.is_qualified_name, f"must be {names.QUALIFIED_FORM}"),
    "labelValue": (names.is_label_value, f"must be empty or {names.SEGMENT_FORM}"),
    "uri": (_as_in_a_schema("uri"), "must be an absolute URL or path"),
    "uuid": (_as_in_a_schema("uuid"), "must be a UUID"),
    "byte": (_as_in_a_schema("byte"), "must be base64"),
    "date": (_as_in_a_schema("date"), "must be a date, as in 2030-01-31"),
    "datetime": (_as_in_a_schema("datetime"), "must be a time, as in 2030-01-31T18:00:00Z"),
}


def _format(name: str) -> Opaque:
    return {_TYPE: name}


def _named(name: str) -> list[Opaque]:
    return [_format(name)] if name in _FORMATS else []


def _validate(named_format: Opaque, text: str) -> list[list[str]]:
    is_valid, reason = _FORMATS[text_of(named_format, _TYPE)]
    return [] if is_valid(text) else [[reason]]


# Python cannot return an optional, so the last two give a list of at most one item. `rewriting.py` appends `[?0]`.
FUNCTIONS = [
    *(Function(f"format.{name}", [], OPAQUE, partial(_format, name)) for name in _FORMATS),
    Function(f"format.{NAMED_FORMAT}", [STRING], cel.Type.List(OPAQUE), _named),
    method(VALIDATE, [OPAQUE, STRING], cel.Type.List(cel.Type.List(STRING)), _validate),
]
