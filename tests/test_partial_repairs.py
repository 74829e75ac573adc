"""Over all rules: an update that mends one of two faults is never denied.

The faults are those of the denied cases. Two of them are grafted onto a valid object, and the update takes one back.
"""

import copy
import json
import random
import re
from collections import Counter, defaultdict
from functools import cache
from itertools import permutations, starmap

import pytest

from policies.engine.findings import overlap
from tests.support import ENGINE, ROOT, documents_in, request_for, state_with

PAIRS_FOR_EACH_KIND = 600
EMPTY = state_with([])
# These compare the two versions, so they may refuse any edit, a repair too: upstream does.
ABOUT_THE_UPDATE = {rule.id for policy in ENGINE.policies for rule in policy.rules if "CREATE" not in rule.on}


def denials(document, old=None):
    decision = ENGINE.validate(request_for(document, old, origin="check"), EMPTY, details=())
    assert decision.crashes == ()
    return [each for each in decision.findings if each.severity == "deny" and each.rule not in ABOUT_THE_UPDATE]


def steps_of(field):
    steps = (bracketed or name for bracketed, name in re.findall(r"\[([^\]]*)\]|([^.\[]+)", field))
    return [int(step) if step.isdecimal() else step for step in steps]


def are_apart(first, second):
    """If one graft replaced the other, the update would bring a fault back rather than keep one."""
    (_, one), (_, other) = first, second
    shorter = min(len(one), len(other))
    return one[:shorter] != other[:shorter] or (one == other and isinstance(one[-1], int))


def is_a_partial_repair(old, new, mended):
    """A graft need not be a fault in its host, and taking it back can leave another bad value in its place."""
    before, after = denials(old), denials(new)
    is_mended = Counter(each.rule for each in before) - Counter(each.rule for each in after)
    is_replaced = any(steps_of(each.field)[: len(mended)] == mended for each in after)
    return is_mended and after and not is_replaced and all(was_there(each, before) for each in after)


def was_there(finding, before):
    """It may have been hidden behind the other fault."""
    return any(each.rule == finding.rule or overlap(each.field, finding.field) for each in before)


@cache
def samples():
    """The valid objects of each kind, and its faults: an object with the path to the fault in it."""
    valid, faults = defaultdict(list), defaultdict(list)
    for path in sorted((ROOT / "tests" / "cases").glob("*.yaml")):
        for case in (case for cases in documents_in(path) for case in cases):
            document = case["object"]
            if case.get("operation", "CREATE") == "CREATE" and not case.get("needsCrds"):
                found = denials(document)
                kind = f"{document['kind']}.{document['apiVersion']}"
                valid[kind] += [] if found else [document]
                faults[kind] += [(document, steps_of(each.field)) for each in found if each.field.startswith("spec")]
    usable = (kind for kind in faults if valid[kind] and any(starmap(are_apart, permutations(faults[kind], 2))))
    return {kind: (valid[kind], faults[kind]) for kind in usable}


def grafted(host, donor, steps):
    """`host` with the donor's value at that path. A faulty item of a list is added to the host's own items."""
    if not steps or type(host) is not type(donor) or not isinstance(host, dict | list):
        return copy.deepcopy(donor)
    step, *rest = steps
    if isinstance(host, dict):
        if step not in donor:
            return {key: value for key, value in host.items() if key != step}
        return host | {step: grafted(host.get(step), donor[step], rest)}
    if not isinstance(step, int) or step >= len(donor):
        return copy.deepcopy(donor)
    if host and any(isinstance(later, int) for later in rest):
        return [grafted(host[0], donor[step], rest), *host[1:]]
    return [*host, donor[step]]


@pytest.mark.parametrize("kind", samples())
def test_mending_one_of_two_faults_is_never_denied(kind):
    hosts, faults = samples()[kind]
    rng, tried, refused = random.Random(kind), 0, []
    pairs = [pair for pair in permutations(faults, 2) if are_apart(*pair)]
    for staying, mended in rng.sample(pairs, min(len(pairs), PAIRS_FOR_EACH_KIND)):
        new = grafted(rng.choice(hosts), *staying)
        old = grafted(new, *mended)
        if is_a_partial_repair(old, new, mended[1]):
            tried += 1
            refused += [(str(finding), old, new) for finding in denials(new, old)]
    assert not refused, json.dumps(refused[0])
    assert tried
