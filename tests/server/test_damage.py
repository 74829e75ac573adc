"""Valid objects of every kind, damaged at random, never cause a 500 or a patch that does not apply."""

import base64
import copy
import json
import random

import jsonpatch
import pytest

from sandbox.replica import admission_review
from tests.support import ENGINE, EVERY_DETAIL, ROOT, documents_in, state_with
from webhook.server import wire

TIER = {"networkTopology": {"mode": "hard", "highestTierName": "rack"}}
CASES = [case for path in sorted((ROOT / "tests" / "cases").glob("*.yaml")) for case in documents_in(path)[0]]
CASES += [
    {"object": {"apiVersion": version, "kind": kind, "metadata": {"name": "a", "namespace": "b"}, "spec": spec}}
    for version, kind, spec in (
        ("batch.volcano.sh/v1alpha1", "Job", {"tasks": [{"partitionPolicy": TIER}], **TIER}),
        ("scheduling.volcano.sh/v1beta1", "PodGroup", {"subGroupPolicy": [TIER], **TIER}),
    )
]
# Kinds that share their spec with another borrow its cases.
TWINS = {"ClusterPropagationPolicy": "PropagationPolicy", "ResourceOverride": "ClusterResourceOverride"}
CASES += [
    case | {"object": case["object"] | {"kind": kind}}
    for kind, twin in TWINS.items()
    for case in CASES
    if case["object"]["kind"] == twin
]
KINDS = sorted({kind.name for kind in ENGINE.judged_kinds})
JUNK = [None, True, 0, -1, 2**63, 10**40, 1.5, 1e300, "", " ", "*", "-1", "1e999", "1e300", "(", "\n\0\x1b", "é" * 300]
JUNK += [[], {}, [None], [[]], [{}], [""], {"": None}, {"a": {"b": []}}, "$(X)", "{", "[{}]", "100%"]
ROUNDS = 400


def places(value):
    for key, inner in enumerate(value) if isinstance(value, list) else value.items() if isinstance(value, dict) else ():
        yield value, key
        yield from places(inner)


def damaged(document, rng):
    result = copy.deepcopy(document)
    for _ in range(rng.randint(1, 3)):
        spots = [
            (parent, key) for parent, key in places(result) if parent is not result or key not in ("apiVersion", "kind")
        ]
        if not spots:
            break
        (parent, key), (donor, donated) = rng.choice(spots), rng.choice(spots)
        value, roll = parent[key], rng.random()
        if roll < 0.15:
            del parent[key]
        elif roll < 0.3:
            parent[key] = copy.deepcopy(donor[donated])
        elif roll < 0.55 and isinstance(value, str | list):
            cut = rng.randint(0, len(value))
            parent[key] = copy.deepcopy(rng.choice([value[:cut], value[cut:], value[:cut] + value]))
        else:
            parent[key] = copy.deepcopy(rng.choice(JUNK))
    return result


@pytest.mark.parametrize("kind", KINDS)
def test_a_damaged_object_is_judged_without_a_crash(kind):
    rng = random.Random(kind)
    cases = [case for case in CASES if case["object"]["kind"] == kind]
    for _ in range(ROUNDS):
        case = rng.choice(cases)
        state = state_with([damaged(other, rng) if rng.random() < 0.3 else other for other in case.get("state", ())])
        new, old = (
            damaged(case["object"], rng),
            rng.choice([case.get("oldObject", case["object"]), damaged(case["object"], rng)]),
        )
        fields = {
            "operation": rng.choice(["CREATE", "UPDATE", "UPDATE", "DELETE"]),
            "subResource": rng.choice(["", "", "status"]),
        }
        request = wire.read_request(
            json.dumps(admission_review(case["object"], object=new, oldObject=old, **fields)).encode()
        )

        result, decision = ENGINE.mutate(request, state), ENGINE.validate(request, state, details=EVERY_DETAIL)
        assert json.loads(wire.validated(request, decision))["response"]["allowed"] != decision.denied
        for crash in (*result.crashes, *decision.crashes):
            raise AssertionError(f"{crash.where} on {json.dumps(new)}") from crash.error
        if encoded := json.loads(wire.mutated(request, result))["response"].get("patch"):
            request.object = json.dumps(jsonpatch.apply_patch(new, json.loads(base64.b64decode(encoded)))).encode()
            assert ENGINE.mutate(request, state).patch == []
