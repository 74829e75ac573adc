"""The values of `object`, `oldObject` and `request`, shaped as the API server shapes them."""

import re

from policies.custom.admission.matching import Attributes
from policies.custom.values import fit_for_cel
from policies.engine.decoding import document_of
from policies.engine.views import Document, Json

# Walking a document costs more than judging it, and few hold a NUL or a huge integer.
_needs_fitting = re.compile(rb"\\u0000|[0-9]{19}").search


def object_value(text: Json | None, attributes: Attributes) -> Document | None:
    if not text:
        return None
    document: Document = document_of(text)
    namespace, metadata = attributes.target.namespace, document.get("metadata")
    if namespace and not attributes.request.namespace and isinstance(metadata, dict):
        metadata["namespace"] = namespace
    return fit_for_cel(document) if _needs_fitting(text) else document


def request_value(attributes: Attributes) -> Document:
    """As in JSON from Go, an empty field is absent."""
    request, operation, target, _ = attributes
    version = {"group": request.group, "version": request.version}
    kind, resource = version | {"kind": request.kind}, version | {"resource": target.resource}
    user = request.user
    user_info = {
        "username": user.username,
        "uid": user.uid,
        "groups": list(user.groups),
        "extra": {key: list(values) for key, values in user.extra.items()},
    }
    optional = {
        "name": request.name,
        "namespace": target.namespace or (request.name if request.kind == "Namespace" and not request.group else ""),
        "subResource": request.subresource,
        "requestSubResource": request.subresource,
    }
    return {
        "kind": kind,
        "requestKind": kind,
        "resource": resource,
        "requestResource": resource,
        "operation": operation,
        "userInfo": {key: value for key, value in user_info.items() if value},
        "dryRun": request.dry_run,
        "options": request.options,
        **{key: value for key, value in optional.items() if value},
    }
