"""The commands with `--policy` and `--crds`."""

import pytest

from tests.cli.shelves import shelf
from tests.fleet.builders import affinity, member, placement
from tests.support import UPSTREAM, needs_upstream

pytest.importorskip("cel_expr_python")

CRD = """
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: shelves.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Shelf, plural: shelves}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            x-kubernetes-validations: [{rule: self.wood == oldSelf.wood}]
            properties:
              books: {type: array, items: {type: string}}
              wood: {type: string, default: pine}
"""
POLICY = """
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: frozen}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [services], operations: [UPDATE]}]
  validations: [{expression: object.spec == oldObject.spec}]
"""


def service(port, **metadata):
    return {"apiVersion": "v1", "kind": "Service", "metadata": {"name": "a", **metadata}, "spec": {"port": port}}


@pytest.mark.parametrize(
    ("spec", "verdict", "wood"),
    [pytest.param({}, "allow", "pine", id="defaulted"), pytest.param({"wood": "ash"}, "deny", "ash", id="changed")],
)
def test_defaults_apply_to_inputs_and_their_stored_versions(results, write, spec, verdict, wood):
    options = ["--crds", write("crd.yaml", CRD), "--state", write("state.yaml", shelf("a", "x"))]
    [entry] = results("check", write("in.yaml", shelf("a", "z", **spec)), *options)
    assert (entry["verdict"], entry["facts"]) == (verdict, {"wood": wood})


def test_an_input_of_an_undeclared_kind_finds_its_stored_version_in_the_default_namespace(results, write):
    options = [
        "--policy",
        write("policy.yaml", POLICY),
        "--state",
        write("state.yaml", service(1, namespace="default")),
    ]
    [entry] = results("check", write("in.yaml", service(2)), *options)
    assert (entry["operation"], entry["namespace"], entry["verdict"]) == ("UPDATE", "default", "deny")


def test_cases_run_against_users_policies_and_crds(usher, write):
    frozen = {"operation": "UPDATE", "object": service(2), "oldObject": service(1), "expect": {"verdict": "deny"}}
    pine = {"needsCrds": True, "object": shelf("a", "x"), "expect": {"verdict": "allow", "facts": {"wood": "pine"}}}
    cases = write("cases.yaml", [{"name": "frozen", **frozen}, {"name": "pine", **pine}])
    done = usher("test", cases, "--policy", write("policy.yaml", POLICY), "--crds", write("crd.yaml", CRD))
    assert done.output == "2 of 2 cases passed\n"
    assert usher("test", cases).stdout.endswith("0 of 1 case passed\n")


@needs_upstream
def test_a_placement_without_a_policy_can_be_applied_again(write, findings):
    def judged(**stored):
        state = write("stored.yaml", placement({"placementType": "PickAll", **stored}), member("a"))
        return findings("check", write("new.yaml", placement()), "--state", state, "--crds", str(UPSTREAM / "crds"))

    assert judged() == {"web": []}
    assert judged(**affinity([])) == {"web": [("deny", "schema.transition")]}
