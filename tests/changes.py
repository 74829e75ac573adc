"""Plans a change in process, and replays the changes that were recorded from the upstreams' own code."""

import json
import lzma
from functools import cache

import pytest

from policies.engine.batch import Batch, Stored
from policies.engine.manifest import Manifest
from policies.engine.phrasing import effect_as_json
from policies.engine.planning import plan
from tests.support import ENGINE, NOW, ROOT

# What the effects of each recorded file are about.
ABOUT = {"karmada": "clusters", "fleet": "clusters", "karpenter": "nodeClaims", "topology": "nodes", "jobs": "domains"}


def batch_of(state=(), apply=(), delete=(), *, engine=ENGINE, now=NOW, exhaustive=False):
    """As `usher plan apply --state state --base delete` builds it."""
    state, written, base = ([Manifest(document, engine) for document in each] for each in (state, apply, delete))
    stored = {manifest.identity: manifest for manifest in (*base, *state)}
    kept = {manifest.identity for manifest in written}
    deleted = [manifest for manifest in base if manifest.identity not in kept]
    known = Stored(manifests=stored.values(), every_object=True)
    return Batch(engine, written, deleted, known, now, base=base, exhaustive=exhaustive)


def plan_of(state=(), apply=(), delete=(), **options):
    """A bug in a predictor fails the test."""
    planned = plan(batch_of(state, apply, delete, **options))
    for crash in planned.crashes:
        raise crash.error
    return planned


def moves(planned, when="now"):
    """The targets before and after, by subject: what table tests compare."""
    effects = {effect.subject.path: effect_as_json(effect) for effect in planned.effects if effect.when == when}
    return {subject: (effect["before"], effect["after"]) for subject, effect in effects.items()}


@cache
def recorded(name):
    text = lzma.decompress((ROOT / "tests" / "vectors" / f"changes-{name}.jsonl.xz").read_bytes())
    return [json.loads(line) for line in text.splitlines()]


def recorded_cases(name):
    return [pytest.param(case, id=f"{case['id']}-{case['change']}") for case in recorded(name)]


def replay(name, case):
    """Assert that the plan agrees with the recording. Returns whether it is uncertain of an answer that is known."""
    planned = plan_of(case["state"], case.get("apply", ()), case.get("delete", ()))
    effects = [effect for effect in planned.effects if (effect.when, effect.about) == ("now", ABOUT[name])]
    got = {effect.subject.path: effect_as_json(effect) for effect in effects}
    expected = {each["subject"]: each for each in case["expect"]}
    assert expected.keys() <= got.keys()
    for subject, effect in got.items():
        if effect["certain"]:
            assert subject in expected, f"{subject} does not move, but the plan says: {effect['message']}"
            wanted = expected[subject]
            assert wanted.get("certain", True), f"{subject} cannot be known"
            assert (effect["before"], effect["after"]) == (wanted["before"], wanted["after"]), subject
            if wanted.get("amounts"):
                assert (effect["amounts"] or {}).get("after") == wanted["amounts"], subject
    return any(not got[subject]["certain"] and expected.get(subject, {}).get("certain", True) for subject in got)
