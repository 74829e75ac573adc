import pytest

from policies.engine.config import ConfigError
from policies.engine.overrides import OVERRIDE, OVERRIDE_UNTIL
from tests.engine.deliveries import DEPOTS_TODAY, FAMILY, delivery
from tests.support import engine_with, found, judge, request_for, state_with

RULE = "post.negative"
BROKEN = delivery("north", parcels=-1)


def excepting(*exceptions):
    return engine_with(
        {"exceptions": [{"rules": ["post.*"], "reason": "moving"} | each for each in exceptions]}, [FAMILY]
    )


@pytest.mark.parametrize(
    ("exception", "verdict"),
    [
        pytest.param({}, "warn", id="warn is the default"),
        pytest.param({"mode": "off"}, "allow", id="off"),
        pytest.param({"mode": False}, "allow", id="off as YAML reads it without quotes"),
        pytest.param({"rules": ["post.no-depot"]}, "deny", id="another rule"),
        pytest.param({"namespaces": ["po*"], "names": ["other", "m?il"]}, "warn", id="globs"),
        pytest.param({"namespaces": ["shop"]}, "deny", id="another namespace"),
        pytest.param({"names": ["other"]}, "deny", id="another name"),
        pytest.param({"until": "2027-01-15T08:00:01Z"}, "warn", id="about to expire"),
        pytest.param({"until": "2027-01-15T08:00:00Z"}, "deny", id="expired"),
        pytest.param({"until": "2027-01-15"}, "warn", id="a date includes its day"),
        pytest.param({"until": "2027-01-14"}, "deny", id="yesterday"),
    ],
)
@pytest.mark.parametrize("origin", ["admission", "check", "audit"])
def test_every_origin_honours_an_exception_alike(exception, verdict, origin):
    engine = excepting(exception)
    decision = engine.validate(request_for(BROKEN, engine=engine, origin=origin), state_with(DEPOTS_TODAY, engine))
    assert decision.verdict == verdict
    assert decision.would_deny == ((RULE,) if verdict == "warn" else ())


def test_of_two_exceptions_the_one_that_turns_the_rule_off_wins():
    assert judge(BROKEN, DEPOTS_TODAY, engine=excepting({}, {"mode": "off"})).verdict == "allow"


@pytest.mark.parametrize(
    "exception",
    [
        pytest.param({"rules": []}, id="no rules"),
        pytest.param({"rules": ["post.negatve"]}, id="an unknown rule"),
        pytest.param({"reason": ""}, id="no reason"),
        pytest.param({"mode": "deny"}, id="deny"),
        pytest.param({"until": "next week"}, id="not a time"),
        pytest.param({"namespace": ["post"]}, id="an unknown key"),
    ],
)
def test_a_bad_exception_is_an_error(exception):
    with pytest.raises(ConfigError, match="exceptions"):
        excepting(exception)


def test_warn_mode_says_what_it_would_deny_but_not_of_a_write_that_passes_anyway():
    engine = engine_with({"rules": {"*": "warn"}}, [FAMILY])
    decision = judge(BROKEN, DEPOTS_TODAY, engine=engine)
    assert (decision.would_deny, "would be denied" in decision.findings[0].message) == ((RULE,), True)
    assert judge(delivery("south", parcels=-1), DEPOTS_TODAY, old=BROKEN, engine=engine).would_deny == ()
    assert judge(delivery("nowhere"), DEPOTS_TODAY, engine=engine).would_deny == ()


def test_the_end_of_an_override_needs_a_time_zone():
    annotations = {OVERRIDE: RULE, OVERRIDE_UNTIL: "2099-01-01T00:00:00"}
    document = delivery("north", metadata={"annotations": annotations}, parcels=-1)
    assert found(judge(document, DEPOTS_TODAY, engine=engine_with(families=[FAMILY]))) == [
        ("deny", RULE, "spec.parcels"),
        ("warn", "object.override", f"metadata.annotations[{OVERRIDE_UNTIL}]"),
    ]


@pytest.mark.parametrize(
    ("parcels", "until", "rules"),
    [
        pytest.param(-1, {}, [RULE], id="still needed"),
        pytest.param(1, {}, ["object.override"], id="lowers nothing"),
        pytest.param(-1, {OVERRIDE_UNTIL: "2020-01-01T00:00:00Z"}, [RULE, "object.override"], id="ended"),
    ],
)
def test_the_audit_reports_an_override_that_is_left_over(parcels, until, rules):
    engine = engine_with(families=[FAMILY])
    document = delivery("north", metadata={"annotations": {OVERRIDE: RULE} | until}, parcels=parcels)
    decision = engine.validate(request_for(document, engine=engine, origin="audit"), state_with(DEPOTS_TODAY, engine))
    assert [finding.rule for finding in decision.findings] == rules
