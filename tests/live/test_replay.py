"""Each case that the API server can hold gets the same findings there as from `usher check`.

They may differ only in `NOT_COMPARED`, and in rules that need a kind which the server does not watch.
"""

import json
import re
from collections import Counter
from contextlib import suppress
from functools import cache

import msgspec
import pytest

from policies.engine.manifest import Manifest
from sandbox.processes import wait_for
from tests.live.conftest import CRD_SETS
from tests.live.helpers import collection, path_of, storable
from tests.support import ENGINE, NOW, ROOT
from webhook.cli.inputs.cases import read_cases, run_case
from webhook.cli.inputs.extensions import load_crds
from webhook.cli.inputs.loading import load_engine

# The findings of an advisory policy are lowered at admission, so they differ by design.
AT_ADMISSION = {kind.name for p in ENGINE.policies if p.at_admission and not p.advisory for kind in p.kinds}
# Only the strictest CRDs at hand, because the replay is the longest of the live tests.
CRD_SET = list(CRD_SETS)[-1]
WATCHED = ENGINE.new_state(watched_only=True).tables.keys()
FILES = sorted((ROOT / "tests" / "cases").glob("*.yaml"))
NOT_COMPARED = {
    # It needs ConfigMaps and Secrets, and leaves it to its neighbour to say that it went unchecked.
    "karmada.dependency-elsewhere",
    # It is silent at admission, where the cluster's own schema has just accepted the value.
    "karmada.former-purge-mode",
}
NAMESPACES = "/api/v1/namespaces"
THEN = "2026-01-01T00:00:00Z"
HOLD = "example.com/hold"

pytestmark = pytest.mark.parametrize("plane", [CRD_SET], indirect=True)


class CannotHoldError(Exception):
    """The API server refuses the case's state, or would not ask usher."""


@pytest.fixture(scope="module")
def dry_runs_only(plane, webhook):
    """Real writes pass usher by, so that a case's state may be faulty."""
    for kind in ("mutatingwebhookconfiguration", "validatingwebhookconfiguration"):
        configuration = json.loads(plane.kubectl("get", kind, "usher", "-o", "json").stdout)
        for entry in configuration["webhooks"]:
            entry.setdefault("matchConditions", []).append({"name": "dry", "expression": "request.dryRun"})
        plane.kubectl("replace", "-f", "-", stdin=json.dumps(configuration))
    webhook.await_calls(plane)
    with plane.one_connection():
        yield


@pytest.fixture(scope="module")
def schemas():
    crds = load_crds([CRD_SETS[CRD_SET]])
    return crds, load_engine(None, (), crds)


def without(document, *fields):
    return storable(document) | {"metadata": {k: v for k, v in document["metadata"].items() if k not in fields}}


def with_required_fields(value, key=""):
    """A status with what the schemas demand of conditions and properties, and no rule reads."""
    if isinstance(value, list):
        return [with_required_fields(item, key) for item in value]
    if not isinstance(value, dict):
        return value
    if key == "conditions":
        return {"reason": "Test", "message": "", "lastTransitionTime": THEN} | value
    if key == "properties":
        return {name: {"observationTime": THEN} | observed for name, observed in value.items()}
    return {name: with_required_fields(inner, name) for name, inner in value.items()}


def with_namespaces(plane, case):
    """The case with the API server's Namespaces in place of its own, because deleting one would never finish."""
    # The command line denies nothing for a namespace that it only assumed, but an API server always knows it.
    new, old = (document and Manifest(document, ENGINE).document for document in (case.object, case.old_object))
    for document in (new, *case.state):
        metadata = document["metadata"]
        ensure_namespace(plane, metadata["name"] if is_namespace(document) else metadata.get("namespace", "default"))
    listed = plane.request("GET", NAMESPACES).json["items"]
    state = [namespace | {"apiVersion": "v1", "kind": "Namespace"} for namespace in listed]
    state += [document for document in case.state if not is_namespace(document)]
    return msgspec.structs.replace(case, object=new, old_object=old, state=state)


def is_namespace(document):
    return document["kind"] == "Namespace"


@cache
def ensure_namespace(plane, name):
    plane.request("POST", NAMESPACES, {"metadata": {"name": name}})


def store(plane, document, stored):
    metadata = document["metadata"]
    body = without(document, "resourceVersion", "uid")
    if "deletionTimestamp" in metadata and not metadata.get("finalizers"):
        body["metadata"]["finalizers"] = [HOLD]
    if not plane.request("POST", collection(document), body).ok:
        raise CannotHoldError
    stored.append(document)
    status = with_required_fields(document.get("status"))
    if status and not plane.request("PATCH", f"{path_of(document)}/status", {"status": status}).ok:
        raise CannotHoldError
    if "deletionTimestamp" in metadata:
        plane.request("DELETE", path_of(document))


def remove(plane, document):
    if document["metadata"].keys() & {"finalizers", "deletionTimestamp"}:
        plane.request("PATCH", path_of(document), {"metadata": {"finalizers": None}})
    plane.request("DELETE", path_of(document))


def ask(plane, case):
    document = case.object
    if case.operation == "DELETE":
        return plane.request("DELETE", f"{path_of(document)}?dryRun=All")
    body = without(document, "uid", "deletionTimestamp", "resourceVersion")
    if case.operation == "CREATE":
        return plane.request("POST", f"{collection(document)}?dryRun=All", body)
    body["metadata"]["resourceVersion"] = plane.request("GET", path_of(document)).json["metadata"]["resourceVersion"]
    return plane.request("PUT", f"{path_of(document)}?dryRun=All", body)


def outcome(reply):
    """Whether it was refused, and the rules that spoke. Where the schema refused it, usher was not asked."""
    if reply.status in (400, 422):
        return True, None
    text = "\n".join([*reply.warnings, "" if reply.ok else reply.json["message"]])
    return not reply.ok, set(re.findall(r'\[([a-z]+\.[a-z0-9-]+)\]"?$', text, re.MULTILINE)) - NOT_COMPARED


def replay(plane, case, expected):
    """The outcome once usher's cache has caught up with the case's state."""
    subject = case.object
    if subject["kind"] not in AT_ADMISSION or subject["metadata"].get("namespace") == "kube-system":
        raise CannotHoldError
    if "-stripped-" in case.name:
        # The schema accepts these only after KubeFleet's own webhook has stripped their empty values.
        raise CannotHoldError
    old = {"CREATE": [], "UPDATE": [case.old_object], "DELETE": [subject]}[case.operation]
    others = [
        d
        for d in case.state
        if (d["kind"], d["metadata"]["name"]) != (subject["kind"], subject["metadata"].get("name"))
    ]
    stored = []
    try:
        for document in (*others, *old):
            if document in old or (Manifest(document, ENGINE).kind in WATCHED and not is_namespace(document)):
                store(plane, document, stored)
        replies = []

        def is_as_expected():
            replies.append(ask(plane, case))
            if replies[-1].status == 404:
                raise CannotHoldError
            return outcome(replies[-1]) in (expected, (True, None))

        with suppress(TimeoutError):
            wait_for(is_as_expected, seconds=5)
        return replies[-1]
    finally:
        for document in stored:
            remove(plane, document)


def unchecked_by_the_server(case, request):
    state = ENGINE.new_state(watched_only=True)
    for document in case.state:
        Manifest(document, ENGINE).store(state)
    state.complete.update(WATCHED)
    at_admission = msgspec.structs.replace(request, origin="admission")
    return {rule for rule, _ in ENGINE.validate(at_admission, state, details=()).unchecked}


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.stem)
def test_cases_get_the_findings_of_check(plane, dry_runs_only, schemas, file):
    crds, with_schemas = schemas
    tally, wrong = Counter(), []
    for written, _ in read_cases([file]):
        case = with_namespaces(plane, written)
        judged = run_case(case, with_schemas, NOW, crds)
        unchecked = unchecked_by_the_server(case, judged.request) if judged.decision.findings else ()
        findings = [finding for finding in judged.decision.findings if finding.rule not in unchecked]
        denied = any(finding.severity == "deny" for finding in findings)
        rules = {finding.rule for finding in findings if not finding.rule.startswith("schema.")}
        expected = (denied, rules - NOT_COMPARED)
        try:
            reply = replay(plane, case, expected)
        except CannotHoldError:
            tally["not held"] += 1
            continue
        tally["refused by the schema" if outcome(reply)[1] is None else "judged by usher"] += 1
        if outcome(reply) not in (expected, (denied, None)):
            wrong.append(f"{case.name}: expected {expected}, got {outcome(reply)}")
    print(file.stem, dict(tally))
    assert not wrong, "\n".join(wrong)
    assert tally["judged by usher"] > tally["not held"]
