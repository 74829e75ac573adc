"""The methods of `authorizer`. They are only declared, so that a policy which calls them compiles."""

from policies.custom.cel.libraries.declaring import BOOL, OPAQUE, STRING, invalid, method

# Each of these narrows the question, and gives a value for the next call.
_NARROWING = ("path", "group", "resource", "subresource", "namespace", "name", "fieldSelector", "labelSelector")


def _cannot_ask(*_: object) -> None:
    raise invalid("an authorizer")


FUNCTIONS = [
    *(method(name, [OPAQUE, STRING], OPAQUE, _cannot_ask) for name in (*_NARROWING, "check")),
    method("serviceAccount", [OPAQUE, STRING, STRING], OPAQUE, _cannot_ask),
    *(method(name, [OPAQUE], BOOL, _cannot_ask) for name in ("allowed", "errored")),
    *(method(name, [OPAQUE], STRING, _cannot_ask) for name in ("reason", "error")),
]
