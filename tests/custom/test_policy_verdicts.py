from itertools import count

import pytest

from policies.engine.request import User
from tests.custom.policy_cases import CASES, binding, config_map, named, policy, rule
from tests.custom.support import decide, judge_policy_case, policy_engine
from tests.support import found, judge


def outcome(decision):
    return "unchecked" if decision.unchecked and not decision.findings else decision.verdict


def manifest(api_version, kind, **metadata):
    return {"apiVersion": api_version, "kind": kind, "metadata": {"name": "one", **metadata}}


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_verdict(case):
    decision = judge_policy_case(case)
    assert found(decision) == ([("deny", "policy.test", "")] if case.denied else [])
    assert all(case.message in finding.message for finding in decision.findings)


def test_every_failed_validation_is_reported():
    assert len(decide(policy_engine(policy("1 == 2", "true", "2 == 3")), config_map()).findings) == 2


def test_an_ignored_error_is_no_pass():
    assert outcome(decide(policy_engine(policy("object.a == 1", failurePolicy="Ignore")), config_map())) == "unchecked"


def test_a_result_that_is_no_boolean_is_an_error():
    assert decide(policy_engine(policy("object.kind")), config_map()).denied


def test_list_functions_that_only_newer_api_servers_have():
    expression = "object.n.distinct() == [{'a': 2}, {'a': 1}] && object.n.sortBy(v, v.a)[0].a == 1"
    document = config_map() | {"n": [{"a": 2}, {"a": 1}, {"a": 2}]}
    assert outcome(decide(policy_engine(policy(expression)), document)) == "allow"


def test_a_huge_integer_reads_as_a_double():
    assert outcome(decide(policy_engine(policy("object.n > 1e19")), config_map() | {"n": 10**30})) == "allow"


@pytest.mark.parametrize(("mode", "verdict"), [("deny", "deny"), ("warn", "warn"), ("off", "allow")])
def test_modes_apply(mode, verdict):
    engine = policy_engine(policy("false"), config={"rules": {"policy.test": mode}})
    assert decide(engine, config_map()).verdict == verdict


@pytest.mark.parametrize(("annotations", "verdict"), [({}, "deny"), ({"kube-usher/overridable": "true"}, "warn")])
def test_only_a_policy_that_says_so_can_be_overridden(annotations, verdict):
    overriding = config_map(annotations={"kube-usher/override": "policy.test"})
    assert decide(policy_engine(policy("false", annotations=annotations)), overriding).verdict == verdict


GOLD = {"objectSelector": {"matchLabels": {"tier": "gold"}}}


@pytest.mark.parametrize(
    ("bindings", "labels", "verdict"),
    [
        ([binding("Deny")], {}, "deny"),
        ([binding("Warn")], {}, "warn"),
        ([binding("Audit")], {}, "warn"),
        ([binding("Deny", matchResources=GOLD)], {}, "allow"),
        ([binding("Deny", matchResources={"resourceRules": [rule("secrets")]})], {}, "allow"),
        ([binding("Deny", matchResources=GOLD), binding("Warn")], {}, "warn"),
        ([binding("Deny", matchResources=GOLD), binding("Warn")], {"tier": "gold"}, "deny"),
    ],
)
def test_bindings_narrow_and_soften(bindings, labels, verdict):
    assert decide(policy_engine(*bindings, policy("false")), config_map(labels)).verdict == verdict


@pytest.mark.parametrize(
    ("resources", "subresource", "denied"),
    [
        ("configmaps", "status", False),
        ("*", "status", False),
        ("configmaps/scale", "status", False),
        ("configmaps/status", "status", True),
        ("*/status", "status", True),
        ("*/*", "status", True),
    ],
)
def test_subresources(resources, subresource, denied):
    engine = policy_engine(policy("request.subResource == ''", rules=[rule(resources)]))
    assert decide(engine, config_map(), old=config_map(), subresource=subresource).denied == denied


def test_policies_cannot_block_their_own_repair():
    assert not decide(policy_engine(policy("false", rules=[rule("*", group="*")])), policy("true")).judged


@pytest.mark.parametrize(
    ("kind", "plural"),
    [("Widget", "widgets"), ("Class", "classes"), ("Policy", "policies"), ("Gateway", "gateways")],
)
def test_the_plural_of_an_undeclared_kind_is_guessed(kind, plural):
    engine = policy_engine(policy("false", rules=[rule(plural, group="example.com")]))
    assert judge(manifest("example.com/v1", kind), engine=engine).denied


@pytest.mark.parametrize(
    ("document", "scope", "expected"),
    [
        (manifest("v1", "Pod"), "Namespaced", "deny"),
        (manifest("v1", "PersistentVolume", namespace="stray"), "Namespaced", "allow"),
        (manifest("example.com/v1", "Widget"), "Namespaced", "unchecked"),
        (manifest("example.com/v1", "Widget", namespace="team"), "Namespaced", "deny"),
        (manifest("example.com/v1", "Widget"), "*", "deny"),
    ],
)
def test_scope_without_an_api_server(document, scope, expected):
    engine = policy_engine(policy("false", rules=[rule("*", group="*", scope=scope)]))
    assert outcome(judge(document, engine=engine)) == expected


@pytest.mark.parametrize("expression", ["request.namespace == 'default'", "object.metadata.namespace == 'default'"])
@pytest.mark.parametrize(("api_version", "expected"), [("v1", "allow"), ("example.com/v1", "unchecked")])
def test_a_missing_namespace_denies_nothing(expression, api_version, expected):
    engine = policy_engine(policy(expression, rules=[rule("*", group="*")]))
    assert outcome(judge(manifest(api_version, "Pod"), engine=engine)) == expected


def test_a_namespace_selector_cannot_rule_out_an_unknown_namespace():
    selector = {"matchLabels": {"kubernetes.io/metadata.name": "default"}}
    engine = policy_engine(policy("false", rules=[rule("*", group="*")], match={"namespaceSelector": selector}))
    assert outcome(judge(manifest("example.com/v1", "Widget"), engine=engine)) == "unchecked"


def test_another_version_would_need_converting():
    assert (
        outcome(judge(config_map(), engine=policy_engine(policy("false", rules=[rule(version="v2")])))) == "unchecked"
    )


BY_ADMIN = "'admins' in request.userInfo.groups"


@pytest.mark.parametrize(
    "document",
    [
        policy(BY_ADMIN),
        policy("variables.admin", variables=named(admin=BY_ADMIN)),
        policy("'admins' in variables.whole.userInfo.groups", variables=named(whole="request")),
        policy("false", matchConditions=named(others=f"!({BY_ADMIN})")),
    ],
)
def test_only_admission_knows_the_user(document):
    engine = policy_engine(document)
    assert outcome(decide(engine, config_map(), user=User(groups=("admins",)))) == "allow"
    assert outcome(decide(engine, config_map(), user=User(groups=("guests",)))) == "deny"
    assert outcome(decide(engine, config_map(), origin="check")) == "unchecked"
    assert outcome(decide(engine, config_map(), origin="audit")) == "unchecked"


@pytest.mark.parametrize(
    ("expression", "operations", "expected"),
    [
        ("has(object.data)", "CREATE,UPDATE", "deny"),
        ("has(object.data)", "CREATE", "unchecked"),
        ("has(object.data)", "DELETE", "allow"),
        ("request.operation != 'CREATE'", "*", "allow"),
        ("object.metadata.name == oldObject.metadata.name", "*", "allow"),
        ("oldObject == null || object != oldObject", "*", "allow"),
    ],
)
def test_the_audit_reports_faults_of_the_object_and_not_of_a_write(expression, operations, expected):
    engine = policy_engine(policy(expression, rules=[rule(operations=operations)]))
    assert outcome(decide(engine, config_map(), origin="audit")) == expected


@pytest.mark.parametrize(("failure_policy", "expected"), [("Fail", "deny"), ("Ignore", "unchecked")])
def test_nested_loops_stop(failure_policy, expected):
    cubic = "object.n.all(a, object.n.all(b, object.n.all(c, a + b + c >= 0))) || true"
    engine = policy_engine(policy(cubic, failurePolicy=failure_policy), clock=lambda: 0)
    assert outcome(decide(engine, config_map() | {"n": list(range(5000))})) == expected


@pytest.mark.parametrize(
    "loop", ["all(a, true)", "all(i, a, true)", "exists(a, false)", "map(a, a) != []", "filter(a, true) != []"]
)
def test_loops_stop_when_their_time_is_spent(loop):
    milliseconds = count()
    document = policy("variables.slow != null", variables=named(slow=f"dyn(object.n.{loop})"))
    engine = policy_engine(document, clock=lambda: next(milliseconds) / 1000)
    assert not decide(engine, config_map() | {"n": list(range(200))}).denied
    assert "0.25 s" in decide(engine, config_map() | {"n": list(range(300))}).findings[0].message
