import pytest

from policies.engine.config import ConfigError
from tests.engine.toy import cart, shop
from tests.support import engine_with, judge, request_for, state_with


@pytest.mark.parametrize(
    ("config", "fragments"),
    [
        ({"rule": {}}, ["rule:", '"rules"']),
        ({"rules": {"shop.roten": "warn"}}, ["shop.roten", '"shop.rotten"']),
        ({"rules": {"shp.*": "warn"}}, ["shp.*"]),
        ({"rules": {"shop.rotten": "audit"}}, ["rules[shop.rotten]", "audit"]),
        ({"rules": {"shop.rotten": True}}, ["rules[shop.rotten]"]),
        ({"mutations": {"shop.stmp": "off"}}, ['"shop.stamp"']),
        ({"families": {"shoe": {}}}, ['"shop"']),
        ({"families": {"shop": {"largets": 1, "enabled": "no"}}}, ['"largest"', "families.shop.enabled"]),
        ({"overrides": {"groups": "sre"}}, ["overrides.groups", "a list"]),
        (["rules"], ["a mapping"]),
    ],
)
def test_a_mistake_is_named_with_the_nearest_right_word(config, fragments):
    with pytest.raises(ConfigError) as caught:
        engine_with(config, [shop()])
    assert [fragment for fragment in fragments if fragment not in str(caught.value)] == []


def test_a_family_that_is_off_judges_and_watches_nothing():
    engine = engine_with({"families": {"shop": {"enabled": False}}, "rules": {"shop.rotten": "deny"}}, [shop()])
    assert not judge(cart("rotten"), engine=engine).judged
    assert engine.new_state().tables == {}


def test_one_file_serves_runs_with_and_without_crds():
    assert engine_with({"rules": {"schema.*": "warn"}}, [shop()]).config.modes == {"schema.*": "warn"}


@pytest.mark.parametrize(("switch", "applied"), [(False, []), ("off", []), ("on", ["shop.stamp"])])
def test_a_mutation_can_be_turned_off(switch, applied):
    engine = engine_with({"mutations": {"shop.stamp": switch}}, [shop()])
    assert engine.mutate(request_for(cart(), engine=engine), state_with([], engine)).applied == applied
