"""Parameters and Namespaces: where they come from, and what happens while they are unknown."""

import pytest

from policies.custom.admission.namespaces import namespace_ref
from policies.custom.faults import DefinitionError
from policies.engine.manifest import Manifest
from policies.kube.namespaces import NAMESPACE
from tests.custom.policy_cases import PROD, binding, config_map, limited, namespace, policy, rule
from tests.custom.support import outcome, policy_engine
from tests.support import NOW, judge, request_for, state_with
from webhook.cli.inputs.extensions import wanted_parameters

OBJECT = config_map(namespace="shop", a="5")
BY_NAME = binding("Deny", paramRef={"name": "limit"})


def limit(most, name="limit", namespace="shop"):
    return config_map(name=name, namespace=namespace, most=str(most))


def at_admission(engine, document, state=None):
    """As the server judges: it keeps rows, and no whole objects."""
    decision = engine.validate(request_for(document, engine=engine), state or engine.new_state(watched_only=True))
    assert decision.crashes == ()
    return decision


IN_FILES = {
    "within": ([BY_NAME, limit(5)], "allow"),
    "past": ([BY_NAME, limit(4)], "deny"),
    "without a namespace it counts everywhere": ([BY_NAME, limit(4, namespace="")], "deny"),
    "the namespace's own comes first": ([BY_NAME, limit(4, namespace=""), limit(5)], "allow"),
    "only another namespace has one": ([BY_NAME, limit(5, namespace="other")], "deny"),
    "the files hold none of the kind": ([BY_NAME], "warn"),
    "without a binding every one counts": ([limit(5), limit(4, "other")], "deny"),
    "neither binding nor parameter": ([], "unchecked"),
    "the strict one only warns": ([BY_NAME, binding("Warn", paramRef={"name": "b"}), limit(5), limit(4, "b")], "warn"),
}


@pytest.mark.parametrize(("documents", "expected"), IN_FILES.values(), ids=IN_FILES)
def test_the_server_takes_parameters_from_the_policy_files(documents, expected):
    assert outcome(at_admission(policy_engine(limited(), *documents), OBJECT)) == expected


IN_STATE = {
    "past": ([limit(4)], False, "deny"),
    "missing from a complete state": ([], True, "deny"),
    "missing from an incomplete state": ([], False, "unchecked"),
    "a placeholder": ([limit("${MOST}")], True, "unchecked"),
}


@pytest.mark.parametrize(("state", "complete", "expected"), IN_STATE.values(), ids=IN_STATE)
def test_the_command_line_also_looks_in_the_state(state, complete, expected):
    assert outcome(judge(OBJECT, state, complete=complete, engine=policy_engine(limited(), BY_NAME))) == expected


def test_the_files_come_before_the_state():
    assert outcome(judge(OBJECT, [limit(4)], engine=policy_engine(limited(), BY_NAME, limit(5)))) == "allow"


def test_a_validation_that_reads_no_parameter_runs_without_it():
    document = policy("false", paramKind={"apiVersion": "v1", "kind": "ConfigMap"})
    assert judge(OBJECT, engine=policy_engine(document)).denied


def test_an_unknown_parameter_may_turn_the_binding_off():
    document = policy("false", paramKind={"apiVersion": "v1", "kind": "ConfigMap"})
    engine = policy_engine(document, binding("Deny", paramRef={"name": "limit", "parameterNotFoundAction": "Allow"}))
    assert outcome(judge(OBJECT, complete=False, engine=engine)) == "unchecked"


def test_a_custom_kind_of_parameter_may_come_with_its_definition():
    kind = {"apiVersion": "example.com/v1", "kind": "Limits"}
    definition = {"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition"}
    parameter = kind | {"metadata": {"name": "limit"}, "settings": {"most": 4.5}}
    documents = [policy("int(object.data.a) < params.settings.most", paramKind=kind), BY_NAME, definition, parameter]
    assert judge(OBJECT, engine=policy_engine(*documents)).denied
    with pytest.raises(DefinitionError, match="a name of its own"):
        policy_engine(*documents, parameter)


def test_the_command_line_asks_the_cluster_for_named_parameters():
    engine = policy_engine(limited(), BY_NAME, binding("Deny", paramRef={"name": "shared", "namespace": "infra"}))
    expected = {("v1", "ConfigMap", "shop", "limit"), ("v1", "ConfigMap", "infra", "shared")}
    assert wanted_parameters(engine, ["shop"]) == expected


BY_ITS_NAME = {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": "shop"}}}
READING = {
    "a selector": [policy("false", match=PROD)],
    "a binding's selector": [policy("false"), binding("Deny", matchResources=PROD)],
    "namespaceObject": [policy("namespaceObject.metadata.labels.stage != 'prod'")],
}


def test_namespaces_are_watched_only_when_a_policy_needs_them():
    assert NAMESPACE not in policy_engine(policy("false", match=BY_ITS_NAME), families=[]).new_state().tables
    assert all(NAMESPACE in policy_engine(*each, families=[]).new_state().tables for each in READING.values())


@pytest.mark.parametrize("documents", READING.values(), ids=READING)
def test_an_unknown_namespace_never_denies(documents):
    engine = policy_engine(*documents)
    assert outcome(judge(OBJECT, [namespace("shop", {"stage": "prod"})], complete=False, engine=engine)) == "deny"
    assert outcome(judge(OBJECT, engine=engine)) == "unchecked"


@pytest.mark.parametrize("documents", READING.values(), ids=READING)
@pytest.mark.parametrize("cached", [pytest.param([], id="new"), pytest.param([{"stage": "prod"}], id="cached")])
def test_the_server_reads_the_namespace_live(documents, cached):
    engine = policy_engine(*documents)
    decision = at_admission(engine, OBJECT, state_with([namespace("shop", labels) for labels in cached], engine))
    assert (decision.denied, decision.rests_on) == (bool(cached), (namespace_ref("shop"),))


def test_an_object_that_passes_needs_no_namespace():
    decision = judge(OBJECT, engine=policy_engine(policy("true", match=PROD)))
    assert (outcome(decision), decision.rests_on) == ("allow", ())


def test_a_reloaded_policy_survives_a_state_without_namespaces():
    before, after = policy_engine(policy("true"), families=[]), policy_engine(policy("false", match=PROD), families=[])
    assert outcome(at_admission(after, OBJECT, before.new_state(watched_only=True))) == "unchecked"


ANY = [rule("*", group="*")]
ON_THE_NAMESPACE = {
    "its name": [policy("object.metadata.namespace == 'prod'", rules=ANY)],
    "the request": [policy("request.namespace == 'prod'", rules=ANY)],
    "a selector": [policy("false", rules=ANY, match=BY_ITS_NAME)],
    "a parameter": [policy("params == null", rules=ANY, paramKind=limited()["spec"]["paramKind"]), BY_NAME, limit(1)],
}


@pytest.mark.parametrize("documents", ON_THE_NAMESPACE.values(), ids=ON_THE_NAMESPACE)
@pytest.mark.parametrize("kind", ["Pod", "ConfigMap"])
@pytest.mark.parametrize(("given", "expected"), [(False, "unchecked"), (True, "deny")], ids=["assumed", "given"])
def test_an_assumed_namespace_never_denies(documents, kind, given, expected):
    engine = policy_engine(*documents)
    document = {"apiVersion": "v1", "kind": kind, "metadata": {"name": "one"}}
    request = Manifest(document, engine, "shop", namespace_given=given).request("CREATE", "check", NOW)
    assert outcome(engine.validate(request, state_with([], engine))) == expected


def pod(**container):
    spec = {"containers": [{"name": "main", **container}]}
    return {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "one", "namespace": "shop"}, "spec": spec}


MANIFESTS = {
    "a placeholder": ("c.image.startsWith('ours/')", pod(image="${REGISTRY}/app"), "unchecked"),
    "a placeholder elsewhere": ("c.name == 'other'", pod(image="${REGISTRY}/app"), "deny"),
    "a default": ("c.imagePullPolicy == 'Always'", pod(), "allow"),
    "a default that fails": ("c.imagePullPolicy == 'Always'", pod(image="app:1"), "deny"),
    "a field that admission fills in": ("object.spec.serviceAccountName != ''", pod(), "unchecked"),
    "a field of the server's": ("object.metadata.uid != ''", pod(), "unchecked"),
    "a field without a default": ("c.workingDir == '/'", pod(), "deny"),
    "a null field": ("!has(c.securityContext)", pod(securityContext=None), "allow"),
    "a whole quantity": (
        "quantity(c.resources.limits.cpu).isInteger()",
        pod(resources={"limits": {"cpu": 2}}),
        "allow",
    ),
    "a part of a CPU": ("c.resources.requests.cpu == '500m'", pod(resources={"requests": {"cpu": 0.5}}), "allow"),
}


@pytest.mark.parametrize(("test", "document", "expected"), MANIFESTS.values(), ids=MANIFESTS)
def test_a_manifest_is_judged_as_what_it_becomes(test, document, expected):
    engine = policy_engine(policy(f"object.spec.containers.all(c, {test})", rules=ANY))
    assert outcome(judge(document, engine=engine)) == expected


def workload(kind="Deployment", labels=None, **fields):
    template = {"metadata": {"labels": {"app": "a"}}, "spec": fields}
    metadata = {"name": "one", "namespace": "shop", "labels": labels}
    version = "batch/v1" if kind == "Job" else "apps/v1"
    return {"apiVersion": version, "kind": kind, "metadata": metadata, "spec": {"template": template}}


POD = "object.spec.template.spec"
CLAIM = pod() | {"kind": "PersistentVolumeClaim", "spec": {"storageClassName": ""}}
PRESENCE = {
    "an empty string": (f"!has({POD}.priorityClassName)", workload(priorityClassName=""), "allow"),
    "an empty variable": ("!has(object.spec.containers[0].env[0].value)", pod(env=[{"value": ""}]), "allow"),
    "an empty label": ("'a' in object.metadata.labels", workload(labels={"a": ""}), "allow"),
    "an empty string that means something": ("object.spec.storageClassName == ''", CLAIM, "allow"),
    "the strategy": ("object.spec.?strategy.?type.orValue('') == 'RollingUpdate'", workload(), "allow"),
    "another strategy": ("has(object.spec.strategy) && object.spec.strategy.type == 'Recreate'", workload(), "deny"),
    "a bare volume": (f"has({POD}.volumes[0].emptyDir)", workload(volumes=[{"name": "a"}]), "allow"),
    "the older name of a field": (f"has({POD}.serviceAccountName)", workload(serviceAccount="a"), "allow"),
    "the labels of a Job": ("has(object.metadata.labels.app)", workload("Job"), "allow"),
    "the uid": ("has(object.metadata.uid)", workload(), "unchecked"),
    "the status": ("has(object.status)", workload(), "unchecked"),
    "a label called status": ("has(object.metadata.labels.status)", workload(labels={"a": "b"}), "deny"),
    "the account of a Pod": ("has(object.spec.serviceAccountName)", pod(), "unchecked"),
    "the account of a template": (f"has({POD}.serviceAccountName)", workload(), "deny"),
    "a field that is written": ("object.spec.?storageClassName.orValue('') == 'fast'", CLAIM, "deny"),
}


@pytest.mark.parametrize(("expression", "document", "expected"), PRESENCE.values(), ids=PRESENCE)
def test_a_field_is_present_where_it_is_at_admission(expression, document, expected):
    assert outcome(judge(document, engine=policy_engine(policy(expression, rules=ANY)))) == expected


NOT_DEV = {"matchExpressions": [{"key": "env", "operator": "NotIn", "values": ["dev"]}]}
ON_A_LABEL = {
    "namespaceObject": policy("namespaceObject.metadata.labels.env == 'dev'"),
    "oldObject": policy("oldObject.metadata.labels.env == 'dev'"),
    "namespaceSelector": policy("false", match={"namespaceSelector": NOT_DEV}),
    "objectSelector": policy("false", match={"objectSelector": NOT_DEV}),
}


@pytest.mark.parametrize("document", ON_A_LABEL.values(), ids=ON_A_LABEL)
@pytest.mark.parametrize(("value", "expected"), [("${ENV}", "unchecked"), ("prod", "deny")])
def test_a_placeholder_in_a_label_never_denies(document, value, expected):
    labels = {"env": value}
    subject, state = config_map(labels, namespace="shop"), [namespace("shop", labels)]
    assert outcome(judge(subject, state, old=subject, engine=policy_engine(document))) == expected


@pytest.mark.parametrize(
    ("expression", "value", "expected"),
    [pytest.param("true", "${ENV}", "allow", id="passes"), pytest.param("false", "prod-${N}", "deny", id="never dev")],
)
def test_a_placeholder_in_a_selected_label_may_not_matter(expression, value, expected):
    engine = policy_engine(policy(expression, match={"objectSelector": NOT_DEV}))
    assert outcome(judge(config_map({"env": value}), engine=engine)) == expected


def test_a_placeholder_in_the_name_of_a_request_never_denies():
    engine = policy_engine(policy("request.name == 'settings'"))
    assert outcome(judge(config_map(name="${NAME}"), engine=engine)) == "unchecked"


def test_a_snapshot_holds_too_little_to_deny_on():
    engine = policy_engine(policy("has(oldObject.data)", "has(object.data)"))
    state, stored = engine.new_state(), Manifest(config_map(), engine, whole=False)
    stored.store(state)
    update = Manifest(config_map(a="1"), engine).request("UPDATE", "check", NOW, stored)
    for request in (update, stored.request("CREATE", "audit", NOW)):
        assert outcome(engine.validate(request, state)) == "unchecked"


def test_a_snapshot_that_was_taken_without_the_policy_may_lack_a_namespaces_fields():
    engine = policy_engine(policy("has(namespaceObject.metadata.annotations)"))
    state = engine.new_state()
    Manifest(namespace("shop"), engine, whole=False).store(state)
    request = request_for(OBJECT, engine=engine, origin="check")
    assert outcome(engine.validate(request, state)) == "unchecked"
    state.complete.add(NAMESPACE)
    assert outcome(engine.validate(request, state)) == "deny"


@pytest.mark.parametrize(
    ("stored", "expected"),
    [pytest.param(None, "deny", id="new"), pytest.param({"replicas": 5}, "allow", id="scaled by another")],
)
def test_replicas_that_a_manifest_omits(stored, expected):
    engine = policy_engine(policy("object.spec.replicas >= 2", rules=[rule("statefulsets", group="apps")]))
    document = pod() | {"apiVersion": "apps/v1", "kind": "StatefulSet", "spec": {}}
    assert outcome(judge(document, old=stored and document | {"spec": stored}, engine=engine)) == expected


@pytest.mark.parametrize(
    "spec",
    [
        pytest.param("text", id="a spec of text"),
        pytest.param({"containers": {"a": 1}}, id="containers as a mapping"),
        pytest.param({"containers": [None, {"image": 1, "ports": [1], "resources": {"limits": [1]}}]}, id="odd items"),
    ],
)
def test_a_malformed_manifest_is_still_judged(spec):
    assert judge(pod() | {"spec": spec}, engine=policy_engine(policy("object.kind == ''", rules=ANY))).denied


def test_a_role_keeps_its_empty_rules():
    role = pod() | {"apiVersion": "rbac.authorization.k8s.io/v1", "kind": "Role", "rules": []}
    engine = policy_engine(policy("object.rules == []", rules=[rule("roles", group="rbac.authorization.k8s.io")]))
    assert outcome(judge(role, engine=engine)) == "allow"


def test_a_generated_name_is_present():
    document = pod() | {"metadata": {"generateName": "web-", "namespace": "shop"}}
    engine = policy_engine(policy("object.metadata.name.matches('^web-.{5}$')", rules=ANY))
    assert outcome(judge(document, engine=engine)) == "allow"
