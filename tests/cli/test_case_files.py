import pytest

from tests.cli.shelves import shelf


def case(expect, document=None, **fields):
    return {"name": "one", "object": document or shelf("a"), "expect": expect, **fields}


DENY = {"verdict": "deny"}
LOW, TOP = shelf("low", "x"), shelf("top", "w", standsOn="low")


@pytest.mark.parametrize(
    "holding",
    [
        case({"verdict": "deny", "rule": "shelf.empty", "field": "spec", "rules": ["shelf.empty"]}, basis="derived"),
        case({"verdict": "allow", "facts": {"wood": "oak"}}, TOP, report="owner/repo#1"),
        case({"verdict": "warn"}, operation="UPDATE", oldObject=shelf("a")),
        case(DENY, LOW, operation="DELETE", state=[TOP]),
    ],
)
def test_a_case_that_holds_passes(usher, write, holding):
    done = usher("test", write("cases.yaml", [holding]))
    assert (done.exit_code, done.output) == (0, "1 of 1 case passed\n")


@pytest.mark.parametrize(
    ("failing", "said"),
    [
        (case({"verdict": "allow"}), "expected allow, got deny"),
        (case({"verdict": "warn"}, LOW), "expected warn, got allow"),
        (case(DENY | {"field": "metadata"}), "at metadata"),
        (case(DENY | {"rule": "shelf.taken"}), "no deny from shelf.taken"),
        (case(DENY | {"rule": "shelf.emty"}), 'did you mean "shelf.empty"'),
        (case(DENY | {"rules": []}), "exactly the rules"),
        (case(DENY | {"facts": {"wood": "ash"}}), "wood is 'oak'"),
        (case(DENY, shelf("a", crash=True)), "shelf.buggy failed"),
        (case(DENY, operation="UPDATE", oldObject=shelf("b")), "the same kind, namespace and name"),
    ],
)
def test_a_case_that_does_not_hold_fails_with_its_place(usher, write, failing, said):
    done = usher("test", write("cases.yaml", [failing, case(DENY, name="two")]))
    place, reason, summary = done.stdout.splitlines()
    assert (done.exit_code, place, summary) == (1, "cases.yaml:1: FAIL one", "1 of 2 cases passed")
    assert said in reason


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (case(DENY), "cases.yaml:1: a case file is a list"),
        (["text"], "cases.yaml:1: not a valid case"),
        ([{"name": "one", "object": LOW}], "`expect`"),
        ([case({"verdict": "denied"})], "'denied'"),
        ([case(DENY, oldobject=LOW)], 'cases.yaml:11: oldobject: unknown key; did you mean "oldObject"'),
        ([case(DENY | {"feild": "spec"})], 'cases.yaml:11: expect.feild: unknown key; did you mean "field"'),
        ([case(DENY, operation="UPDATE")], "an UPDATE needs oldObject"),
        ([case(DENY, oldObject=LOW)], "add operation: UPDATE"),
        ([case(DENY, state=[{"kind": "Node"}])], "cases.yaml:12: state[0]: needs apiVersion and kind"),
        ([case({"verdict": "allow", "rule": "shelf.empty"})], "must be warn or deny"),
        ([case(DENY), case(DENY)], 'also named "one"'),
        ([], "no case to run"),
        ([case(DENY, needsCrds=True)], "skipped 1 case"),
    ],
)
def test_a_file_that_tests_nothing_or_the_wrong_thing_is_an_error(usher, write, content, said):
    done = usher("test", write("cases.yaml", content))
    assert (done.exit_code, done.stdout) == (2, "")
    assert said in done.stderr


def test_manifests_beside_the_cases_are_passed_over(usher, write):
    write("tests/cases.yaml", [case(DENY)])
    write("tests/manifest.yaml", LOW)
    assert usher("test", "tests").stdout == "1 of 1 case passed\n"
