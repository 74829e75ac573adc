"""AdmissionReview v1, in and out."""

import time
from collections.abc import Sequence
from typing import Any, Literal

import msgspec
from msgspec import Raw, Struct

from policies.engine.budget import ADMISSION_STEPS, Budget
from policies.engine.decision import Decision, Mutated
from policies.engine.findings import Finding
from policies.engine.request import Operation, Request, User
from policies.engine.text import counted, printable
from webhook.nesting import flattened, nests_too_deeply

MOST_FINDINGS = 100
# Past this many characters in all, the API server cuts every warning to 256 and drops the rest.
_MOST_WARNING_CHARACTERS = 3800
_LONGEST_FINDING = 1000

_NULL = Raw(b"null")


class BadReviewError(Exception):
    """Says why a body is not an AdmissionReview."""


class _Kind(Struct, gc=False):
    kind: str
    version: str
    group: str = ""


class _Resource(Struct, gc=False):
    resource: str = ""


class _User(Struct, gc=False):
    """Go writes an empty list or map as `null`."""

    username: str | None = None
    uid: str | None = None
    groups: tuple[str, ...] | None = None
    extra: dict[str, tuple[str, ...] | None] | None = None


class _Request(Struct, rename="camel", gc=False):
    uid: str
    kind: _Kind
    operation: Operation
    resource: _Resource | None = None
    sub_resource: str | None = None
    name: str | None = None
    namespace: str | None = None
    user_info: _User | None = None
    dry_run: bool | None = None
    options: dict[str, Any] | None = None
    object: Raw = _NULL
    old_object: Raw = _NULL


class _Review(Struct, rename="camel", gc=False):
    api_version: Literal["admission.k8s.io/v1"]
    kind: Literal["AdmissionReview"]
    request: _Request


class _Response(Struct, rename="camel", omit_defaults=True, gc=False):
    uid: str
    allowed: bool
    status: dict[str, Any] | None = None
    warnings: list[str] | None = None
    audit_annotations: dict[str, str] | None = None
    patch: bytes | None = None
    patch_type: str | None = None


class _Answer(Struct, rename="camel", gc=False):
    response: _Response
    api_version: str = "admission.k8s.io/v1"
    kind: str = "AdmissionReview"


_decode = msgspec.json.Decoder(_Review).decode
_encode = msgspec.json.Encoder().encode


def read_request(body: bytes) -> Request:
    # An HTTP error would let such an object past every rule wherever usher fails open.
    is_deep = nests_too_deeply(body)
    if is_deep:
        body = flattened(body)
    try:
        # The decoder skips over the objects without checking their text.
        if not body.isascii():
            body.decode()
        sent = _decode(body).request
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise BadReviewError(f"the body is not an admission.k8s.io/v1 AdmissionReview: {error}") from None
    operation = sent.operation
    return Request(
        group=sent.kind.group,
        version=sent.kind.version,
        kind=sent.kind.kind,
        operation=operation,
        origin="admission",
        time=time.time(),
        object=None if operation == "DELETE" else _object(sent.object, "object", operation),
        old_object=_object(sent.old_object, "oldObject", operation) if operation in ("UPDATE", "DELETE") else None,
        namespace=sent.namespace or "",
        name=sent.name or "",
        resource=sent.resource.resource if sent.resource else "",
        subresource=sent.sub_resource or "",
        uid=sent.uid,
        user=_user(sent.user_info or _User()),
        dry_run=sent.dry_run is True,
        options=sent.options,
        budget=Budget(ADMISSION_STEPS),
        too_deep=is_deep and nests_too_deeply(bytes(sent.object)) and not nests_too_deeply(bytes(sent.old_object)),
    )


def validated(request: Request, decision: Decision) -> bytes:
    response = _Response(request.uid, not decision.denied)
    if decision.denied:
        # Its message holds the warnings too, so kubectl would print each of them twice.
        response.status = _forbidden(request, decision.findings)
    elif decision.findings or decision.preview:
        response.warnings = _warnings([_line(finding) for finding in decision.findings], decision.preview)
    if decision.audit_annotations or decision.overridden:
        response.audit_annotations = dict(decision.audit_annotations)
        if decision.overridden:
            response.audit_annotations["overridden"] = ",".join(decision.overridden)
    return _encode(_Answer(response))


def mutated(request: Request, result: Mutated) -> bytes:
    if not result.patch:
        return _encode(_Answer(_Response(request.uid, True)))
    return _encode(_Answer(_Response(request.uid, True, patch=_encode(result.patch), patch_type="JSONPatch")))


def _user(sent: _User) -> User:
    extra = {key: values or () for key, values in sent.extra.items()} if sent.extra else {}
    return User(username=sent.username or "", uid=sent.uid or "", groups=sent.groups or (), extra=extra)


def _object(text: Raw, field: str, operation: str) -> Raw:
    if memoryview(text)[0] != ord("{"):
        raise BadReviewError(f"request.{field} must be a JSON object in a review of {operation}")
    return text


def _forbidden(request: Request, findings: Sequence[Finding]) -> dict[str, Any]:
    """403, since on a 422 `kubectl apply --force` deletes and recreates the object."""
    shown = findings[:MOST_FINDINGS]
    lines = [_line(finding) if finding.severity == "deny" else f"warning: {_line(finding)}" for finding in shown]
    if len(findings) > len(shown):
        lines.append(f"and {len(findings) - len(shown)} more; `usher check` lists all")
    causes = [
        {
            "reason": finding.rule,
            "field": finding.field[:_LONGEST_FINDING],
            "message": finding.message[:_LONGEST_FINDING],
        }
        for finding in shown
    ]
    message = lines[0] if len(lines) == 1 else "\n- ".join([counted(len(findings), "finding") + ":", *lines])
    details = {"group": request.group, "kind": request.kind, "name": request.name, "causes": causes}
    return {"status": "Failure", "code": 403, "reason": "Forbidden", "message": message, "details": details}


def _line(finding: Finding) -> str:
    line = str(finding)
    return line if len(line) <= _LONGEST_FINDING else f"{line[:_LONGEST_FINDING]}... [{finding.rule}]"


def _warnings(warnings: Sequence[str], preview: str) -> list[str]:
    last = [f"preview: {printable(preview)[:_LONGEST_FINDING]}"] if preview else []
    room = _MOST_WARNING_CHARACTERS - sum(map(len, last))
    for count, warning in enumerate(warnings):
        room -= len(warning)
        if room < 0:
            return [*warnings[:count], f"and {len(warnings) - count} more warnings; `usher check` lists all", *last]
    return [*warnings, *last]
