import msgspec

from policies.engine.batch import Manifest, judge_together
from tests.cli.shelves import FAMILY, SHELF, SHELVES, shelf
from tests.support import NOW, engine_with

ENGINE = engine_with(families=[FAMILY])


def judged(written, stored=(), **options):
    written, stored = ([Manifest(document, ENGINE) for document in side] for side in (written, stored))
    return list(judge_together(ENGINE, written, [], stored, complete=True, now=NOW, **options))


def test_an_update_keeps_the_stored_status_and_a_deletion_that_has_begun():
    stored = shelf("a", "x") | {"status": {"dusty": True}}
    stored["metadata"]["deletionTimestamp"] = "2027-01-01T00:00:00Z"
    sent = msgspec.json.decode(judged([shelf("a", "z")], [stored])[0].request.object)
    assert (sent["status"], sent["metadata"]["deletionTimestamp"]) == ({"dusty": True}, "2027-01-01T00:00:00Z")
    assert sent["spec"] == {"books": ["z"]}


def test_other_objects_see_the_last_copy_after_its_mutation():
    first, *_ = judged([shelf("b", "x"), shelf("b", "z", wood="ash"), shelf("c", "w")])
    rows = first.decision.reviews[0].state.rows(SHELVES)
    assert {name: row.wood for (_, name), row in rows.items()} == {"b": "ash", "c": "oak"}


def test_an_object_without_a_name_is_always_new():
    assert judged([shelf("", "x")], [shelf("", "x")])[0].request.operation == "CREATE"


def test_nothing_is_concluded_from_the_absence_of_an_unreadable_kind():
    decision = judged([shelf("a", "x", standsOn="gone")], unreadable=[SHELF])[0].decision
    assert (decision.findings, [rule for rule, _ in decision.unchecked]) == ([], ["shelf.floating"])
