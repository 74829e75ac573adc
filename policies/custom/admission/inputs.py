"""The values of `object`, `oldObject`, `params` and `request`, shaped as the API server shapes them."""

import re
from typing import Any

from policies.custom.admission.matching import Attributes
from policies.custom.admission.target import target_of
from policies.custom.values import fit_for_cel
from policies.engine import Request, lazy
from policies.engine.decoding import document_of
from policies.engine.views import Document, Json
from policies.kube.scopes import is_built_in

# Walking a document costs more than judging it, and few hold a NUL or a huge integer.
_needs_fitting = re.compile(rb"\\u0000|[0-9]{19}").search
# In built-in kinds, the fields that map the names of resources to quantities.
_QUANTITY_MAPS = ("limits", "requests", "hard", "capacity", "overhead", "min", "max", "default", "defaultRequest")
# The fields that the API server fills in: in every object's metadata, and as defaults in the common built-in kinds.
_SET_ON_EVERY_OBJECT = ("creationTimestamp", "generation", "managedFields", "resourceVersion", "uid")
_BUILT_IN_DEFAULTS = (
    *(
        "replicas",
        "strategy",
        "updateStrategy",
        "revisionHistoryLimit",
        "progressDeadlineSeconds",
        "podManagementPolicy",
    ),
    *("backoffLimit", "completionMode", "completions", "parallelism", "suspend", "concurrencyPolicy"),
    *("restartPolicy", "dnsPolicy", "schedulerName", "terminationGracePeriodSeconds", "imagePullPolicy", "protocol"),
    *("periodSeconds", "timeoutSeconds", "failureThreshold", "successThreshold"),
    *("type", "targetPort", "sessionAffinity", "volumeMode", "reclaimPolicy", "volumeBindingMode"),
)


def is_filled_in_later(key: str, request: Request) -> bool:
    """Whether a manifest may lack a field of this name although every object has it at admission."""
    is_default = is_built_in(request.group) and key in _BUILT_IN_DEFAULTS
    return request.origin == "check" and (is_default or key in _SET_ON_EVERY_OBJECT)


class ObjectValues:
    """The new and the old object of one request."""

    def __init__(self, request: Request) -> None:
        self._request = request

    @lazy
    def new(self) -> Document | None:
        return self._value_of(self._request.object)

    @lazy
    def old(self) -> Document | None:
        return self._value_of(self._request.old_object)

    def _value_of(self, text: Json | None) -> Document | None:
        if not text:
            return None
        request = self._request
        document: Document = document_of(text)
        namespace, metadata = target_of(request).namespace, document.get("metadata")
        if namespace and not request.namespace and isinstance(metadata, dict):
            metadata["namespace"] = namespace
        if request.origin != "admission":
            return manifest_value(document, request.group)
        return fit_for_cel(document) if _needs_fitting(text) else document


def manifest_value(document: Document, group: str) -> Document:
    """The API server drops a manifest's null fields, and in its own kinds turns `cpu: 1` into a string."""
    value: Document = fit_for_cel(_as_decoded(document, is_built_in(group), holds_quantities=False))
    return value


def _as_decoded(value: Any, built_in: bool, holds_quantities: bool) -> Any:
    if isinstance(value, list):
        return [_as_decoded(item, built_in, holds_quantities=False) for item in value]
    if not isinstance(value, dict):
        return value
    decoded = {}
    for key, item in value.items():
        if holds_quantities and type(item) in (int, float):
            decoded[key] = str(item) if item % 1 == 0 else f"{round(item * 1000)}m"
        elif item is not None:
            decoded[key] = _as_decoded(item, built_in, holds_quantities=built_in and key in _QUANTITY_MAPS)
    return decoded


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
