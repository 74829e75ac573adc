import pytest

from policies.engine.config import ConfigError
from tests.engine.toy import cart, shop
from tests.support import engine_with, judge, request_for, state_with


@pytest.mark.parametrize(
    ("config", "fragments"),
    [
        pytest.param({"rule": {}}, ["rule:", '"rules"'], id="a key"),
        pytest.param({"rules": {"shop.roten": "warn"}}, ["shop.roten", '"shop.rotten"'], id="a rule"),
        pytest.param({"rules": {"shp.*": "warn"}}, ["shp.*"], id="a glob"),
        pytest.param({"rules": {"shop.rotten": "audit"}}, ["rules[shop.rotten]", "audit"], id="a mode"),
        pytest.param({"rules": {"shop.rotten": True}}, ["rules[shop.rotten]"], id="a boolean for a mode"),
        pytest.param({"mutations": {"shop.stmp": "off"}}, ['"shop.stamp"'], id="a mutation"),
        pytest.param({"families": {"shoe": {}}}, ['"shop"'], id="a family"),
        pytest.param(
            {"families": {"shop": {"largets": 1, "enabled": "no"}}},
            ['"largest"', "families.shop.enabled"],
            id="two settings",
        ),
        pytest.param({"overrides": {"groups": "sre"}}, ["overrides.groups", "a list"], id="a string for a list"),
        pytest.param(["rules"], ["a mapping"], id="a list for the file"),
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


@pytest.mark.parametrize(
    ("switch", "applied"),
    [
        pytest.param(False, [], id="a bare off"),
        pytest.param("off", [], id="off"),
        pytest.param("on", ["shop.stamp"], id="on"),
    ],
)
def test_a_mutation_can_be_turned_off(switch, applied):
    engine = engine_with({"mutations": {"shop.stamp": switch}}, [shop()])
    assert engine.mutate(request_for(cart(), engine=engine), state_with([], engine)).applied == applied
