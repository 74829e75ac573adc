"""An update that mends one fault passes, whatever is still wrong. One that adds a fault does not."""

import pytest

from tests.karpenter.builders import TAGS, aks, ec2, pool_with, requirement
from tests.karpenter.test_user_data import HEAD, PART, bottlerocket
from tests.support import ENGINE, judge, request_for, state_with


def thresholds(high, low):
    return ec2(kubelet={"imageGCHighThresholdPercent": high, "imageGCLowThresholdPercent": low})


def groups(*terms):
    return ec2(securityGroupSelectorTerms=list(terms))


def capacity(*values):
    return pool_with(requirement("karpenter.sh/capacity-type", "In", *values))


def schedule(text):
    return pool_with(budgets=[{"schedule": text, "duration": "1h"}])


# The first version of each has one fault more than the second, which still has one.
REPAIRS = {
    "one of two TOML errors": (bottlerocket("a = \nb = "), bottlerocket("a = 1\nb = ")),
    "a TOML error that hid a wrong type": (bottlerocket('a = \nevent-qps = "5"'), bottlerocket('event-qps = "5"')),
    "one of two wrong types": (bottlerocket('event-qps = "5"\nevent-burst = "5"'), bottlerocket('event-qps = "5"')),
    "one of two MIME defects": (ec2(userData="\n" + HEAD + PART), ec2(userData=HEAD + PART)),
    "a content type that hid a part": (
        ec2(userData=HEAD.replace("multipart/", "text/") + PART),
        ec2(userData=HEAD + PART),
    ),
    "a threshold out of range": (thresholds(50, 160), thresholds(50, 60)),
    "one of two thresholds out of range": (thresholds(150, 160), thresholds(85, 160)),
    "one of three fields of a term": (groups({"id": "sg-1", "name": "a", **TAGS}), groups({"name": "a", **TAGS})),
    "the id in a mixed term": (groups({"id": "one", **TAGS}), groups({"id": "sg-1", **TAGS})),
    "one of two empty tags": (groups({"tags": {"a": "", "b": ""}}), groups({"tags": {"a": "*", "b": ""}})),
    "the family of an alias with a second @": (ec2(alias="al3@v@1"), ec2(alias="al2023@v@1")),
    "one of two capacity types": (capacity("m5.*", "Spot"), capacity("Spot")),
    "one of two fields of a schedule": (schedule("60 24 * * *"), schedule("0 24 * * *")),
    "the time zone of a schedule": (schedule("TZ=UTC 0 24 * * *"), schedule("0 24 * * *")),
}


@pytest.mark.parametrize(("old", "new"), REPAIRS.values(), ids=REPAIRS)
def test_a_partial_repair_passes(old, new):
    assert judge(new).denied
    assert judge(new, old=old).verdict == "warn"


NEW_FAULTS = {
    "a second wrong type": REPAIRS["one of two wrong types"][::-1],
    "a TOML error": (bottlerocket('event-qps = "5"'), bottlerocket("a = ")),
    "a family that cannot read the script": (ec2(userData="ls"), ec2(alias="bottlerocket@latest", userData="ls")),
    "a third field in a term": REPAIRS["one of three fields of a term"][::-1],
    "another unknown capacity type": (capacity("Spot"), capacity("SPOT")),
    "a second field of a schedule": REPAIRS["one of two fields of a schedule"][::-1],
}


@pytest.mark.parametrize(("old", "new"), NEW_FAULTS.values(), ids=NEW_FAULTS)
def test_a_new_fault_is_denied(old, new):
    assert judge(new, old=old).denied


def test_closer_thresholds_pass_while_they_are_still_out_of_order():
    assert not judge(thresholds(55, 60), old=thresholds(50, 60)).denied


@pytest.mark.parametrize(
    ("stored", "is_filled"),
    [
        pytest.param(aks(imageFamily="Ubuntu", osDiskSizeGB=128), True, id="only defaults"),
        pytest.param(aks(osDiskSizeGB=300), False, id="a value of the user's"),
        pytest.param(aks() | {"spec": None}, False, id="no spec"),
    ],
)
def test_an_update_without_spec_gets_it_again_while_the_class_has_only_defaults(stored, is_filled):
    patch = ENGINE.mutate(request_for(aks() | {"spec": None}, stored), state_with([])).patch
    assert patch == [{"op": "add", "path": "/spec", "value": {}}] * is_filled


@pytest.mark.parametrize(
    ("old", "new", "is_denied"),
    [
        pytest.param("0 0 9 * * 7", "0 9 * * 7", False, id="the seconds go"),
        pytest.param("0 9 * * 7 2027", "0 9 * * 7", False, id="the year goes"),
        pytest.param("0 0 9 * * 6", "0 9 * * 7", True, id="the seconds go, and a fault is added"),
    ],
)
def test_dropping_an_extra_field_of_a_schedule_may_show_another_fault(old, new, is_denied):
    assert judge(schedule(new), [ec2()], schedule(old)).denied == is_denied
