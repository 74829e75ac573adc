import json

import msgspec
import pytest

from policies.engine import Family, Object, Table
from policies.engine.batch import Batch, Stored
from policies.engine.manifest import Manifest
from policies.engine.overrides import OVERRIDE
from tests.cli.shelves import FAMILY, SHELF, SHELVES, shelf
from tests.support import NOW, engine_with

METADATA = Table(SHELF, Object, lambda shelf: shelf.metadata)
ENGINE = engine_with(families=[FAMILY, Family(name="metadata", policies=[], tables=[METADATA])])
LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"


def batch_of(written, stored=(), **options):
    written, stored = ([Manifest(document, ENGINE) for document in side] for side in (written, stored))
    return Batch(ENGINE, written, [], Stored(manifests=stored, **options), NOW)


def judged(written, stored=(), **options):
    return list(batch_of(written, stored, **options).judge())


def test_an_update_keeps_the_stored_status_and_a_deletion_that_has_begun():
    stored = shelf("a", "x") | {"status": {"dusty": True}}
    stored["metadata"]["deletionTimestamp"] = "2027-01-01T00:00:00Z"
    sent = msgspec.json.decode(judged([shelf("a", "z")], [stored])[0].request.object)
    assert (sent["status"], sent["metadata"]["deletionTimestamp"]) == ({"dusty": True}, "2027-01-01T00:00:00Z")
    assert sent["spec"] == {"books": ["z"]}


def test_other_objects_see_the_last_copy_after_its_mutation():
    rows = batch_of([shelf("b", "x"), shelf("b", "z", wood="ash"), shelf("c", "w")]).state.rows(SHELVES)
    assert {name: row.wood for (_, name), row in rows.items()} == {"b": "ash", "c": "oak"}


def test_an_object_without_a_name_is_always_new():
    assert judged([shelf("", "x")], [shelf("", "x")])[0].request.operation == "CREATE"


def test_nothing_is_concluded_from_the_absence_of_an_unreadable_kind():
    decision = judged([shelf("a", "x", standsOn="gone")], unreadable=[SHELF])[0].decision
    assert (decision.findings, [rule for rule, _ in decision.unchecked]) == ((), ["shelf.floating"])


@pytest.mark.parametrize(
    ("written", "stored", "last_applied", "wood"),
    [
        pytest.param({}, "oak", None, "oak", id="the default"),
        pytest.param({}, "oak", json.dumps(shelf("a", "x")), "oak", id="never applied"),
        pytest.param({}, "oak", "{broken", "oak", id="an unreadable record"),
        pytest.param({}, "oak", json.dumps(shelf("a", "x", wood="oak")), None, id="applied and now removed"),
        pytest.param({}, "ash", None, None, id="not the default"),
        pytest.param({"wood": ""}, "oak", None, "", id="emptied"),
        pytest.param({"wood": "ash"}, "oak", None, "ash", id="replaced"),
    ],
)
def test_an_update_keeps_what_a_mutation_wrote_on_creation(written, stored, last_applied, wood):
    old = shelf("a", "x", wood=stored, annotations=last_applied and {LAST_APPLIED: last_applied})
    batch = batch_of([shelf("a", "x", **written)], [old])
    (result,) = batch.judge()
    assert msgspec.json.decode(result.request.object)["spec"].get("wood") == wood
    assert batch.state.rows(SHELVES)["default", "a"].wood == (wood or "")


MINE = {"metadata": {"labels": {"mine": "1"}, "annotations": {"mine": "1"}}}


@pytest.mark.parametrize(
    ("uid", "last_applied", "labels", "annotations"),
    [
        pytest.param("u", {LAST_APPLIED: json.dumps(MINE)}, {"theirs"}, {"theirs"}, id="with a record"),
        pytest.param("u", {}, set(), {"mine", "theirs"}, id="without a record"),
        pytest.param("", {}, set(), set(), id="not from a cluster"),
    ],
)
def test_only_the_state_keeps_the_metadata_that_others_wrote(uid, last_applied, labels, annotations):
    both = {"mine": "1", "theirs": "1"}
    old = shelf("a", "x", annotations=both | last_applied | {OVERRIDE: "shelf.empty"})
    old["metadata"] |= {"uid": uid, "labels": both, "finalizers": ["example.com/dust"]}
    batch = batch_of([shelf("a")], [old])
    (result,) = batch.judge()
    sent = msgspec.json.decode(result.request.object)["metadata"]
    assert sent == {"name": "a", "namespace": "default"} | ({"uid": uid} if uid else {})
    row = batch.state.rows(METADATA)["default", "a"]
    assert (set(row.labels), set(row.annotations), result.decision.denied) == (labels, annotations, True)
