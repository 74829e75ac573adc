"""`check` does not parse unrelated files, and loses no verdict by that."""

import json

import pytest

from policies.builtin import FAMILIES
from policies.engine.batch import judge_together
from policies.engine.manifest import Manifest
from tests.support import ENGINE, NOW, ROOT
from webhook.cli.inputs import loading
from webhook.cli.inputs.reading import read_documents
from webhook.cli.inputs.repository.screening import Screen

SERVICE = {"apiVersion": "v1", "kind": "Service", "metadata": {"name": "web"}}


@pytest.fixture
def built_in(usher, monkeypatch):
    monkeypatch.setattr(loading, "FAMILIES", FAMILIES)
    return usher


def test_no_object_that_a_case_judges_is_taken_for_unrelated():
    screen = Screen(ENGINE)
    files = (ROOT / "tests" / "cases").glob("*.yaml")
    objects = [case["object"] for file in files for source in read_documents(file) for case in source.document]
    skipped = [Manifest(each, ENGINE) for each in objects if screen.is_unrelated(json.dumps(each))]
    assert skipped
    judged = judge_together(ENGINE, skipped, [], [], complete=False, now=NOW)
    assert [each.manifest.identity for each in judged if each.decision.judged] == []


def test_an_unrelated_manifest_is_passed_over(built_in, write):
    write("repo/service.yaml", SERVICE)
    assert "passed over 1 file (1 unrelated)" in built_in("check", "repo").stderr


@pytest.mark.parametrize(
    ("api_version", "kind"),
    [("policy.karmada.io/v1alpha1", "OverridePolicy"), ("placement.kubernetes-fleet.io/v1", "ResourcePlacement")],
    ids=["karmada", "kubefleet"],
)
def test_beside_an_object_that_may_select_it_every_file_is_read(built_in, write, api_version, kind):
    write("repo/a-service.yaml", SERVICE)
    write("repo/policy.yaml", {"apiVersion": api_version, "kind": kind, "metadata": {"name": "p"}, "spec": {}})
    assert "no policy judges the other 1" in built_in("check", "repo").stdout


RELATED = {
    "a Node": "apiVersion: v1\nkind: Node\n",
    "a list of Nodes": '{"apiVersion": "v1", "kind": "NodeList", "items": []}',
    "a misspelled group": "apiVersion: karpentr.sh/v1\nkind: NodePool\n",
    "a misspelled kind": "apiVersion: karpenter.sh/v1\nkind: Nodepool\n",
    "an escaped word": 'kind: Deployment\nimage: "\\x76olcano"\n',
}


@pytest.mark.parametrize("name", RELATED)
def test_what_may_matter_is_parsed(name):
    assert not Screen(ENGINE).is_unrelated(RELATED[name])
