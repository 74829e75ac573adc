import pytest

from tests.cli.shelves import shelf


def case(expect, document=None, **fields):
    return {"name": "one", "object": document or shelf("a"), "expect": expect, **fields}


DENY = {"verdict": "deny"}
LOW, TOP = shelf("low", "x"), shelf("top", "w", standsOn="low")


@pytest.mark.parametrize(
    "holding",
    [
        pytest.param(
            case(
                {"verdict": "deny", "rule": "shelf.empty", "field": "spec", "rules": ["shelf.empty"]}, basis="derived"
            ),
            id="rule and field",
        ),
        pytest.param(case({"verdict": "allow", "facts": {"wood": "oak"}}, TOP, report="owner/repo#1"), id="facts"),
        pytest.param(case({"verdict": "warn"}, operation="UPDATE", oldObject=shelf("a")), id="update"),
        pytest.param(case(DENY, LOW, operation="DELETE", state=[TOP]), id="deletion"),
    ],
)
def test_a_case_that_holds_passes(usher, write, holding):
    done = usher("test", write("cases.yaml", [holding]))
    assert (done.exit_code, done.output) == (0, "1 of 1 case passed\n")


@pytest.mark.parametrize(
    ("failing", "said"),
    [
        pytest.param(case({"verdict": "allow"}), "expected allow, got deny", id="denied"),
        pytest.param(case({"verdict": "warn"}, LOW), "expected warn, got allow", id="no warning"),
        pytest.param(case(DENY | {"field": "metadata"}), "at metadata", id="other field"),
        pytest.param(case(DENY | {"rule": "shelf.taken"}), "no deny from shelf.taken", id="other rule"),
        pytest.param(case(DENY | {"rule": "shelf.emty"}), 'did you mean "shelf.empty"', id="unknown rule"),
        pytest.param(case(DENY | {"rules": []}), "exactly the rules", id="more rules"),
        pytest.param(case(DENY | {"facts": {"wood": "ash"}}), "wood is 'oak'", id="other fact"),
        pytest.param(case(DENY, shelf("a", crash=True)), "shelf.buggy failed", id="crash"),
        pytest.param(
            case(DENY, operation="UPDATE", oldObject=shelf("b")),
            "the same kind, namespace and name",
            id="other old object",
        ),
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
        pytest.param(case(DENY), "cases.yaml:1: a case file is a list", id="not a list"),
        pytest.param(["text"], "cases.yaml:1: not a valid case", id="text"),
        pytest.param([{"name": "one", "object": LOW}], "`expect`", id="no expectation"),
        pytest.param([case({"verdict": "denied"})], "'denied'", id="unknown verdict"),
        pytest.param(
            [case(DENY, oldobject=LOW)],
            'cases.yaml:11: oldobject: unknown key; did you mean "oldObject"',
            id="unknown key",
        ),
        pytest.param(
            [case(DENY | {"feild": "spec"})],
            'cases.yaml:11: expect.feild: unknown key; did you mean "field"',
            id="unknown inner key",
        ),
        pytest.param([case(DENY, operation="UPDATE")], "an UPDATE needs oldObject", id="update without old object"),
        pytest.param([case(DENY, oldObject=LOW)], "add operation: UPDATE", id="creation with old object"),
        pytest.param(
            [case(DENY, state=[{"kind": "Node"}])],
            "cases.yaml:12: state[0]: needs apiVersion and kind",
            id="state without version",
        ),
        pytest.param(
            [case({"verdict": "allow", "rule": "shelf.empty"})], "must be warn or deny", id="rule without finding"
        ),
        pytest.param([case(DENY), case(DENY)], 'also named "one"', id="same name"),
        pytest.param([], "no case to run", id="empty"),
        pytest.param([case(DENY, needsCrds=True)], "skipped 1 case", id="all skipped"),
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
