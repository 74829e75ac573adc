"""Overrides that KubeFleet admits and cannot apply. Each fault comes with what its message advises."""

from tests.changes import plan_of
from tests.fleet.builders import (
    EXTERNAL,
    READER,
    WEB,
    delete_rule,
    deployment,
    in_shop,
    labelled,
    member,
    namespace_object,
    override,
    patch_rule,
    patching,
    pick_fixed,
    placed,
    placement,
    selector,
    with_metadata,
    with_spec,
)
from tests.fleet.support import admit, cases
from tests.support import found, judge

PATCH = "spec.policy.overrideRules[0].jsonPatchOverrides[0]"
FLEET = [member("east", {"region": "eu"}), member("west")]
SHOP = [namespace_object("shop"), deployment(labels={"app": "web"}), placed(in_shop(placement()), "east", "west")]
STATE = [*FLEET, *SHOP]
REGION = "${MEMBER-CLUSTER-LABEL-KEY-region}"
HAS_REGION = [labelled(("region", "Exists"))]
CONTAINER = "/spec/template/spec/containers/0"


def labelling(value, key="tier", **options):
    return patching(("add", f"/metadata/labels/{key}", value), **options)


def of_namespace(*patches):
    return patching(*patches, namespace=None, selectors=[selector()])


FAULTS = {
    "slash in a key": ("deny", "path", ".path", labelling("a", "example.com/a"), labelling("a", "example.com~1a")),
    "unclosed variable": ("deny", "variable", ".value", labelling(REGION[:-1]), labelling(REGION, terms=HAS_REGION)),
    "variable with a default": ("deny", "variable", ".value", labelling(f"{REGION[:-1]}:-eu}}"), labelling("eu")),
    "label missing on a cluster": ("warn", "label", ".value", labelling(REGION), labelling(REGION, terms=HAS_REGION)),
    "lookalike": (
        "warn",
        "literal",
        ".value",
        labelling("${member-cluster-name}"),
        labelling("${MEMBER-CLUSTER-NAME}"),
    ),
    "variable in a path": (
        "warn",
        "literal",
        ".path",
        patching(("replace", "/spec/${MEMBER-CLUSTER-NAME}", 1)),
        patching(("add", "/spec/byCluster", {"${MEMBER-CLUSTER-NAME}": 1})),
    ),
    "no value": (
        "warn",
        "no-value",
        "",
        patching(("replace", "/spec/replicas")),
        patching(("remove", "/spec/replicas")),
    ),
    "number as a label": ("deny", "type", ".value", labelling(1), labelling("1")),
    "string as replicas": (
        "warn",
        "type",
        ".value",
        patching(("replace", "/spec/replicas", "3")),
        patching(("replace", "/spec/replicas", 3)),
    ),
    "whole namespace": (
        "warn",
        "namespace-wide",
        "",
        of_namespace(("replace", "/spec/replicas", 3)),
        patching(("replace", "/spec/replicas", 3)),
    ),
    "no parent": (
        "warn",
        "patch-fails",
        "",
        patching(("add", "/metadata/annotations/a", "b")),
        patching(("add", "/metadata/annotations", {}), ("add", "/metadata/annotations/a", "b")),
    ),
    "below a parent that is filled in empty": (
        "warn",
        "patch-fails",
        "",
        patching(("add", f"{CONTAINER}/resources/limits/cpu", "1")),
        patching(("add", f"{CONTAINER}/resources/limits", {"cpu": "1"})),
    ),
    "nothing to replace": (
        "warn",
        "patch-fails",
        "",
        patching(("replace", "/spec/paused", True)),
        patching(("add", "/spec/paused", True)),
    ),
    "an object in the namespace has no parent": (
        "warn",
        "patch-fails",
        "",
        of_namespace(("replace", "/metadata/labels/kubernetes.io~1metadata.name", "b")),
        of_namespace(("add", "/metadata/labels/a", "b")),
    ),
}


@cases("severity, rule, field, faulty, mended", FAULTS)
def test_fault_is_found_once_and_the_advice_works(severity, rule, field, faulty, mended):
    assert found(judge(faulty, STATE)) == [(severity, f"fleet.override-{rule}", PATCH + field)]
    assert not judge(faulty, STATE, old=faulty).denied
    assert found(judge(mended, STATE)) == []


@cases(
    "document",
    {
        "shell variables": patching(("add", f"{CONTAINER}/args", ["${HOME}", "$(NAME)"])),
        "the name label": labelling("${MEMBER-CLUSTER-LABEL-KEY-kubernetes-fleet.io/member-name}"),
        "deleted first": override(
            delete_rule(labelled(("region", "DoesNotExist"))),
            patch_rule(("add", "/metadata/labels/a", REGION)),
            namespace="shop",
        ),
        "field that the API server fills in": patching(("replace", f"{CONTAINER}/imagePullPolicy", "Always")),
        "parent that the API server fills in": patching(("add", f"{CONTAINER}/resources/limits", {"cpu": "1"})),
    },
)
def test_valid_neighbour_is_clean(document):
    assert found(judge(document, STATE)) == []


def test_name_can_be_part_of_a_label_key():
    document = labelling("${MEMBER-CLUSTER-LABEL-KEY-${MEMBER-CLUSTER-NAME}}")
    assert found(judge(document, [member("east", {"east": "1"})])) == []
    assert found(judge(document, [member("east")])) == [("warn", "fleet.override-label", f"{PATCH}.value")]


def test_patch_sees_what_the_override_of_the_namespace_left():
    document = patching(("add", "/metadata/annotations/a", "b"))
    assert found(judge(document, [*STATE, of_namespace(("add", "/metadata/annotations", {}))])) == []


def test_target_has_lost_what_the_hub_strips():
    revised = deployment(annotations={"deployment.kubernetes.io/revision": "1"})
    assert judge(patching(("add", "/metadata/annotations/a", "b")), [*FLEET, revised]).verdict == "warn"
    service = {**deployment(), "apiVersion": "v1", "kind": "Service", "spec": {"ports": [{"nodePort": 30001}]}}
    document = patching(("replace", "/spec/ports/0/nodePort", 30002), selectors=[selector("web", "Service")])
    assert judge(document, [*FLEET, service]).verdict == "warn"


def test_patch_is_tried_without_any_cluster_and_unchecked_without_its_target():
    document = patching(("replace", "/spec/paused", True))
    assert found(judge(document, [deployment()], complete=False)) == [("warn", "fleet.override-patch-fails", PATCH)]
    decision = admit(document, STATE)
    assert (decision.findings, list(dict(decision.unchecked))) == ((), ["fleet.override-patch-fails"])


def test_editing_the_target_breaks_a_stored_override():
    (dependent,) = plan_of([*STATE, labelling("a")], [deployment()]).dependents
    assert [finding.rule for finding in dependent.new] == ["fleet.override-patch-fails"]


def test_no_message_repeats_a_value():
    secret = "hunter2"
    patches = [("add", "/metadata/labels/a", [secret]), ("add", "/spec/a/b", f"{REGION[:-1]} {secret}")]
    findings = judge(patching(*patches, ("add", "/spec/x", f"${{MEMBER {secret}}}")), STATE).findings
    assert len(findings) == 3
    assert secret not in str(findings)


@cases(
    "selectors, namespace, severities",
    {
        "all of the wrong scope": ([WEB], None, ["deny"]),
        "one of two": ([WEB, READER], "shop", ["warn"]),
        "unknown scope": ([selector("a", "Widget", group="example.com")], None, []),
    },
)
def test_scope(selectors, namespace, severities):
    findings = judge(override(namespace=namespace, selectors=selectors)).findings
    assert [(each.severity, each.rule) for each in findings] == [(each, "fleet.override-scope") for each in severities]


STAGED_IN_SHOP = in_shop(with_spec(placement(), strategy=EXTERNAL))
NAMESPACED = {"name": "web", "scope": "Namespaced"}


@cases(
    "reference, stored, reaches",
    {
        "default scope, ClusterResourcePlacement": ({"name": "web"}, placement(), True),
        "default scope, ResourcePlacement": ({"name": "web"}, in_shop(placement()), False),
        "default scope, External": ({"name": "web"}, STAGED_IN_SHOP, True),
        "Namespaced, ClusterResourcePlacement": (NAMESPACED, placement(), False),
        "Namespaced, ResourcePlacement": (NAMESPACED, in_shop(placement()), True),
        "Namespaced, External": (NAMESPACED, STAGED_IN_SHOP, False),
        "another namespace": (NAMESPACED, with_metadata(in_shop(placement()), namespace="other"), False),
    },
)
def test_reference_to_a_placement(reference, stored, reaches):
    findings = found(judge(with_spec(labelling("a"), placement=reference), [*FLEET, stored]))
    assert findings == ([] if reaches else [("warn", "fleet.override-placement", "spec.placement")])


def test_label_is_not_missed_where_the_named_placement_is_not():
    document = with_spec(labelling(REGION), placement=NAMESPACED)
    assert found(judge(document, [*FLEET, in_shop(pick_fixed("east"))])) == []
    assert judge(document, [*FLEET, in_shop(pick_fixed("west"))]).verdict == "warn"


def test_label_is_not_needed_where_an_override_of_the_namespace_deletes_first():
    deleting = override(delete_rule(labelled(("region", "DoesNotExist"))), selectors=[selector()])
    assert found(judge(labelling(REGION), STATE)) == [("warn", "fleet.override-label", f"{PATCH}.value")]
    assert found(judge(labelling(REGION), [*STATE, deleting])) == []
