"""What release 0.1.0 (commit 8031d5a) offered, and what its users stored, still works.

The files in `1/` were written or recorded with that release. Never edit them. The keys in its Secret protect nothing.
"""

import json
import runpy
from base64 import b64decode
from datetime import UTC, datetime
from pathlib import Path

import pytest
from click.testing import CliRunner

from policies.builtin import FAMILIES
from tests.released import surface
from tests.support import engine_with, found, judge
from webhook.cli.main import usher
from webhook.tls import issuing
from webhook.tls.renewal import renewed

RELEASE = Path(__file__).with_name("1")


def recorded(name):
    return json.loads((RELEASE / name).read_text())


@pytest.mark.parametrize("part", surface.PARTS, ids=lambda part: part.__name__)
def test_nothing_public_is_gone(part):
    assert set(recorded("surface.json")[part.__name__]) - set(part()) == set()


def test_a_program_gets_the_same_answer_from_the_same_configuration_and_annotations(monkeypatch):
    def summary(output):
        return [
            (each["name"], each["verdict"], each["facts"], [(one["rule"], one["line"]) for one in each["findings"]])
            for each in output["results"]
        ]

    monkeypatch.chdir(RELEASE)
    done = CliRunner().invoke(usher, "check manifests.yaml --state state.yaml --config config.yaml -o json")
    then, now = recorded("check.json"), json.loads(done.stdout)
    assert (done.exit_code, summary(now)) == (1, summary(then))
    assert set(surface.keys_in(then)) <= set(surface.keys_in(now))


def test_a_plugin_still_judges():
    plugin = runpy.run_path(str(RELEASE / "plugin.py"))["FAMILY"]
    engine = engine_with({"families": {"owners": {"label": "team"}}}, [*FAMILIES, plugin])
    pool = {"apiVersion": "karpenter.sh/v1", "kind": "NodePool", "metadata": {"name": "a", "labels": {"team": "x"}}}
    decision = judge(pool, engine=engine)
    assert ("warn", "owners.unknown-team", "metadata.labels[team]") in found(decision)
    assert decision.facts["team"] == "x"


@pytest.mark.parametrize(
    ("now", "changed"),
    [
        pytest.param(datetime(2027, 1, 1, tzinfo=UTC), set(), id="kept whole"),
        pytest.param(datetime(2027, 11, 1, tzinfo=UTC), {"tls.crt", "tls.key"}, id="renewed under the same CA"),
    ],
)
def test_the_tls_secret_opens(now, changed):
    held = {key: b64decode(value) for key, value in recorded("tls-secret.json")["data"].items()}
    wanted = renewed(held, ["usher.example.com"], now, issuing.LEAF_LIFETIME, bundle_trusted=True)
    assert {key for key in held if wanted[key] != held[key]} == changed
