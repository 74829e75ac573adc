"""The values of `object`, `oldObject`, `params` and `request`, shaped as the API server shapes them."""

import re

from policies.custom.admission.manifests import as_admitted
from policies.custom.admission.matching import Attributes
from policies.custom.admission.target import target_of
from policies.custom.values import fit_for_cel
from policies.engine import Request, lazy
from policies.engine.decoding import document_of
from policies.engine.views import Document, Json

# Walking a document costs more than judging it, and few hold a NUL or a huge integer.
_needs_fitting = re.compile(rb"\\u0000|[0-9]{19}").search


class ObjectValues:
    """The new and the old object of one request."""

    def __init__(self, request: Request) -> None:
        self._request = request

    @lazy
    def new(self) -> Document | None:
        return self._value_of(self._request.object, is_new=True)

    @lazy
    def old(self) -> Document | None:
        return self._value_of(self._request.old_object, is_new=False)

    def _value_of(self, text: Json | None, is_new: bool) -> Document | None:
        if not text:
            return None
        request = self._request
        document: Document = document_of(text)
        namespace, metadata = target_of(request).namespace, document.get("metadata")
        if namespace and not request.namespace and isinstance(metadata, dict):
            metadata["namespace"] = namespace
        if request.origin != "admission":
            document = as_admitted(document, request.group, self.old if is_new else None)
        return fit_for_cel(document) if _needs_fitting(text) else document


def request_value(attributes: Attributes) -> Document:
    """As in JSON from Go, an empty field is absent."""
    request, target = attributes.request, attributes.target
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
        "operation": attributes.operation,
        "userInfo": {key: value for key, value in user_info.items() if value},
        "dryRun": request.dry_run,
        "options": request.options,
        **{key: value for key, value in optional.items() if value},
    }
