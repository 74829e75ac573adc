"""Each case that the API server can hold gets the same findings there as from `usher check`."""

import json
import re
from collections import Counter
from contextlib import suppress

import pytest

from sandbox.processes import wait_for
from tests.live.conftest import CRD_SETS
from tests.live.helpers import collection, path_of, storable
from tests.support import ENGINE, NOW, ROOT
from webhook.cli.inputs.cases import read_cases, run_case
from webhook.cli.inputs.extensions import load_crds
from webhook.cli.inputs.loading import load_engine

AT_ADMISSION = {kind.name for policy in ENGINE.policies if policy.at_admission for kind in policy.kinds}
FILES = sorted((ROOT / "tests" / "cases").glob("*.yaml"))
HOLD = "example.com/hold"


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


def without(document, *fields):
    return storable(document) | {"metadata": {k: v for k, v in document["metadata"].items() if k not in fields}}


def store(plane, document, stored):
    metadata = document["metadata"]
    if namespace := metadata.get("namespace"):
        plane.request("POST", "/api/v1/namespaces", {"metadata": {"name": namespace}})
    body = without(document, "resourceVersion", "uid")
    if "deletionTimestamp" in metadata and not metadata.get("finalizers"):
        body["metadata"]["finalizers"] = [HOLD]
    if not plane.request("POST", collection(document), body).ok:
        raise CannotHoldError
    stored.append(document)
    if (
        document.get("status")
        and not plane.request("PATCH", f"{path_of(document)}/status", {"status": document["status"]}).ok
    ):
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
    return not reply.ok, set(re.findall(r'\[([a-z]+\.[a-z0-9-]+)\]"?$', text, re.MULTILINE))


def replay(plane, case, expected):
    """The outcome once usher's cache has caught up with the case's state."""
    subject = case.object
    if subject["kind"] not in AT_ADMISSION or subject["metadata"].get("namespace") == "kube-system":
        raise CannotHoldError
    old = {"CREATE": [], "UPDATE": [case.old_object], "DELETE": [subject]}[case.operation]
    others = [
        d
        for d in case.state
        if (d["kind"], d["metadata"]["name"]) != (subject["kind"], subject["metadata"].get("name"))
    ]
    stored = []
    try:
        plane.request(
            "POST", "/api/v1/namespaces", {"metadata": {"name": subject["metadata"].get("namespace", "default")}}
        )
        for document in (*others, *old):
            if (document["apiVersion"].rpartition("/")[0], document["kind"]) in ENGINE.kinds:
                store(plane, document, stored)
        with suppress(TimeoutError):
            wait_for(lambda: outcome(ask(plane, case)) in (expected, (True, None)), seconds=5)
        return ask(plane, case)
    finally:
        for document in stored:
            remove(plane, document)


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.stem)
def test_cases_get_the_findings_of_check(request, plane, dry_runs_only, file):
    crds = load_crds([CRD_SETS[request.node.callspec.params["plane"]]])
    with_schemas = load_engine(None, (), crds)
    tally, wrong = Counter(), []
    for case, _ in read_cases([file]):
        decision = run_case(case, with_schemas, NOW, crds).decision
        expected = (
            decision.denied,
            {finding.rule for finding in decision.findings if not finding.rule.startswith("schema.")},
        )
        try:
            reply = replay(plane, case, expected)
        except CannotHoldError:
            tally["not held"] += 1
            continue
        tally["refused by the schema" if outcome(reply)[1] is None else "judged by usher"] += 1
        if outcome(reply) not in (expected, (decision.denied, None)):
            wrong.append((case.name, expected, reply))
    print(file.stem, dict(tally))
    assert wrong == []
    assert tally["judged by usher"] > tally["not held"]
