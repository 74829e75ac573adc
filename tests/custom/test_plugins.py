import sys
import tomllib

import pytest

from policies.builtin import FAMILIES
from tests.support import ROOT, engine_with, found, judge
from webhook.cli.errors import CommandError
from webhook.cli.inputs.extensions import ENTRY_POINT_GROUP, plugin_families

EXAMPLE = ROOT / "examples" / "plugin"
FAMILY = """
from policies.engine import Family, Object, Policy, Rules
RULES = Rules()
RULES.{declare}({rule!r})(lambda review: ())
FAMILY = Family(name={name!r}, policies=[Policy(kinds=(), view=Object, rule_sets=[RULES])])
"""


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Leaves on the path what pip would: the metadata of a distribution with these entry points."""

    def install(entry_points, source=""):
        info = tmp_path / "some_plugin-1.0.dist-info"
        info.mkdir()
        (info / "METADATA").write_text("Metadata-Version: 2.1\nName: some-plugin\nVersion: 1.0\n")
        lines = [f"[{ENTRY_POINT_GROUP}]", *(f"{name} = {target}" for name, target in entry_points.items())]
        (info / "entry_points.txt").write_text("\n".join(lines))
        (tmp_path / "some_plugin.py").write_text(source)
        monkeypatch.syspath_prepend(tmp_path)

    yield install
    sys.modules.pop("some_plugin", None)


@pytest.fixture
def example(install, monkeypatch):
    install(tomllib.loads((EXAMPLE / "pyproject.toml").read_text())["project"]["entry-points"][ENTRY_POINT_GROUP])
    monkeypatch.syspath_prepend(EXAMPLE)
    return [*FAMILIES, *plugin_families()]


def findings_of_example(families, labels, config=None):
    pool = {"apiVersion": "karpenter.sh/v1", "kind": "NodePool", "metadata": {"name": "gpu", "labels": labels}}
    team = {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "vision"}}
    decision = judge(pool, [team], engine=engine_with(config, families))
    return [(severity, rule) for severity, rule, _ in found(decision) if rule.startswith("owners.")]


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        pytest.param({"example.com/team": "vision"}, [], id="known team"),
        pytest.param({"example.com/team": "vison"}, [("warn", "owners.unknown-team")], id="unknown team"),
        pytest.param({}, [("deny", "owners.no-team")], id="no team"),
    ],
)
def test_the_example_judges(example, labels, expected):
    assert findings_of_example(example, labels) == expected


def test_a_plugin_takes_settings_and_modes(example):
    config = {"families": {"owners": {"label": "team"}}, "rules": {"owners.*": "deny"}}
    assert findings_of_example(example, {"team": "vison"}, config) == [("deny", "owners.unknown-team")]


def family_source(name="mine", rule="mine.rule", declare="deny"):
    return FAMILY.format(name=name, rule=rule, declare=declare)


@pytest.mark.parametrize(
    ("source", "words"),
    [
        pytest.param("import not_installed", "does not load", id="import fails"),
        pytest.param("", "does not load", id="no attribute"),
        pytest.param("FAMILY = []", "not a list", id="not a family"),
        pytest.param(family_source("fleet", "fleet.rule"), "taken by usher", id="built-in name"),
        pytest.param(family_source("policy", "policy.rule"), "taken by usher", id="reserved name"),
        pytest.param(family_source("fleet.mine", "fleet.mine.rule"), "not a valid family name", id="dotted name"),
        pytest.param(family_source(rule="mineral.rule"), 'must start with "mine."', id="foreign rule"),
        pytest.param(
            family_source(rule="other.fill", declare="mutation"), 'must start with "mine."', id="foreign mutation"
        ),
    ],
)
def test_a_broken_plugin_is_named(install, source, words):
    install({"broken": "some_plugin:FAMILY"}, source)
    with pytest.raises(CommandError, match=r"the plugin broken \(some_plugin:FAMILY\)") as raised:
        plugin_families()
    assert words in str(raised.value)


def test_two_plugins_cannot_share_a_name(install):
    install({"first": "some_plugin:FAMILY", "second": "some_plugin:FAMILY"}, family_source())
    with pytest.raises(CommandError, match=r"second .* taken by the plugin first"):
        plugin_families()
