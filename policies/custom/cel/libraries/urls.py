"""URLs, such as `url('https://example.com/a')`."""

from cel_expr_python import cel

from policies.custom import go_url
from policies.custom.cel.libraries.declaring import BOOL, OPAQUE, STRING, Function, Opaque, invalid, method, text_of

_TYPE = "kubernetes.URL"


def _parse(text: str) -> go_url.Url:
    parsed = go_url.parse_request_uri(text) and go_url.parse(text)
    if parsed is None:
        raise invalid("a valid URL")
    return parsed


def _url(text: str) -> Opaque:
    scheme = _parse(text).scheme
    return {_TYPE: scheme + text[len(scheme) :]}


def _parts(url: Opaque) -> go_url.Url:
    return _parse(text_of(url, _TYPE))


FUNCTIONS = [
    Function("url", [STRING], OPAQUE, _url),
    Function("isURL", [STRING], BOOL, lambda text: go_url.parse_request_uri(text) is not None),
    method("getScheme", [OPAQUE], STRING, lambda url: _parts(url).scheme),
    method("getHost", [OPAQUE], STRING, lambda url: _parts(url).host),
    method("getHostname", [OPAQUE], STRING, lambda url: _parts(url).hostname),
    method("getPort", [OPAQUE], STRING, lambda url: _parts(url).port),
    method("getEscapedPath", [OPAQUE], STRING, lambda url: _parts(url).escaped_path),
    method("getQuery", [OPAQUE], cel.Type.Map(STRING, cel.Type.List(STRING)), lambda url: _parts(url).query),
]
