"""Policies without facts, and whether they refuse a request. The live suite asks the API server the same."""

from typing import NamedTuple

from tests.custom.function_cases import FAILING, TRUE

API_VERSION = "admissionregistration.k8s.io/v1"


def rule(resources="configmaps", operations="*", group="", version="*", **fields):
    lists = {"apiGroups": group, "apiVersions": version, "operations": operations, "resources": resources}
    return {key: value.split(",") for key, value in lists.items()} | fields


def policy(*validations, name="test", rules=None, match=None, annotations=None, **spec):
    checks = [{"expression": check} if isinstance(check, str) else check for check in validations]
    constraints = {"resourceRules": rules or [rule()], **(match or {})}
    return {
        "apiVersion": API_VERSION,
        "kind": "ValidatingAdmissionPolicy",
        "metadata": {"name": name, "annotations": annotations or {}},
        "spec": {"matchConstraints": constraints, "validations": checks, **spec},
    }


def binding(*actions, name="test", **spec):
    return {
        "apiVersion": API_VERSION,
        "kind": "ValidatingAdmissionPolicyBinding",
        "metadata": {"name": name},
        "spec": {"policyName": name, "validationActions": list(actions), **spec},
    }


def config_map(labels=None, name="settings", namespace="default", annotations=None, **data):
    metadata = {"name": name, "namespace": namespace, "labels": labels, "annotations": annotations}
    metadata = {key: value for key, value in metadata.items() if value}
    return {"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata} | ({"data": data} if data else {})


def named(**expressions):
    return [{"name": name, "expression": expression} for name, expression in expressions.items()]


class Case(NamedTuple):
    policy: dict
    denied: bool
    object: dict = config_map(a="1", size="2Gi", list="b,a,b")
    old: dict | None = None
    delete: bool = False
    # If given, the API server's message holds it too.
    message: str = ""
    # The binding's, if it has one.
    param_ref: dict | None = None


def namespace(name, labels=None, **metadata):
    return {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name, "labels": labels or {}, **metadata}}


# What the cluster holds in every case.
NAMESPACES = [namespace("default"), namespace("shop", {"stage": "prod"}, annotations={"owner": "web"})]
PARAMETERS = [
    config_map({"limits": "yes"}, "loose", most="9"),
    config_map({"limits": "yes"}, "strict", most="0"),
    config_map(name="loose", namespace="shop", most="0"),
]
CONFIG_MAP_KIND = {"apiVersion": "v1", "kind": "ConfigMap"}


def limited(**spec):
    check = {
        "expression": "int(object.data.a) <= int(params.data.most)",
        "messageExpression": "string(params.metadata.name)",
    }
    return policy(check, paramKind=CONFIG_MAP_KIND, **spec)


def _reference(action="Deny", **fields):
    return {"parameterNotFoundAction": action, **fields}


def _annotating(expression, **spec):
    return policy(auditAnnotations=[{"key": "note", "valueExpression": expression}], **spec)


def _in_namespaces(operator, *names):
    requirement = {"key": "kubernetes.io/metadata.name", "operator": operator, "values": list(names)}
    return {"namespaceSelector": {"matchExpressions": [requirement]}}


def _worded(expression):
    return policy({"expression": "false", "message": "stated", "messageExpression": expression})


_GOLD = {"objectSelector": {"matchLabels": {"tier": "gold"}}}
_NAMESPACE_RULES = [rule("namespaces")]
PROD = {"namespaceSelector": {"matchLabels": {"stage": "prod"}}}
_IN_SHOP = config_map(namespace="shop", a="1")
_ERROR = "object.data.absent == '1'"
_IMMUTABLE = policy("object.data == oldObject.data", rules=[rule(operations="UPDATE")])

CASES = {
    "holds": Case(policy("object.data.a == '1'"), False),
    "fails": Case(policy("true", "object.data.a == '2'"), True, message="failed expression: object.data.a == '2'"),
    "other resource": Case(policy("false", rules=[rule("secrets")]), False),
    "other group": Case(policy("false", rules=[rule("*", group="apps")]), False),
    "other operation": Case(policy("false", rules=[rule(operations="UPDATE,DELETE")]), False),
    "any resource": Case(policy("object.kind != 'ConfigMap'", rules=[rule("*")]), True),
    "a subresource only": Case(policy("false", rules=[rule("configmaps/status")]), False),
    "any subresource takes the resource in": Case(policy("false", rules=[rule("configmaps/*")]), True),
    "other version, exactly": Case(policy("false", rules=[rule(version="v2")], match={"matchPolicy": "Exact"}), False),
    "named": Case(policy("false", rules=[rule(resourceNames=["settings"])]), True),
    "other name": Case(policy("false", rules=[rule(resourceNames=["other"])]), False),
    "excluded": Case(policy("false", match={"excludeResourceRules": [rule(resourceNames=["settings"])]}), False),
    "another excluded": Case(policy("false", match={"excludeResourceRules": [rule(resourceNames=["other"])]}), True),
    "namespaced scope": Case(policy("false", rules=[rule(scope="Namespaced")]), True),
    "cluster scope": Case(policy("false", rules=[rule(scope="Cluster")]), False),
    "a namespace is of the cluster": Case(
        policy("false", rules=[rule("namespaces", scope="Cluster")]), True, namespace("team")
    ),
    "selected": Case(policy("false", match=_GOLD), True, config_map({"tier": "gold"})),
    "not selected": Case(policy("false", match=_GOLD), False),
    "selected by the old labels": Case(policy("false", match=_GOLD), True, config_map(), config_map({"tier": "gold"})),
    "in the namespace": Case(policy("false", match=_in_namespaces("In", "default")), True),
    "not in the namespace": Case(policy("false", match=_in_namespaces("NotIn", "default")), False),
    "a namespace by its name": Case(
        policy("false", rules=_NAMESPACE_RULES, match=_in_namespaces("In", "team")), True, namespace("team")
    ),
    "another namespace": Case(
        policy("false", rules=_NAMESPACE_RULES, match=_in_namespaces("In", "team")), False, namespace("other")
    ),
    "condition holds": Case(policy("false", matchConditions=named(a="has(object.data.a)")), True),
    "condition fails": Case(policy("false", matchConditions=named(a="true", b="has(object.data.b)")), False),
    "condition errs": Case(policy("true", matchConditions=named(a=_ERROR)), True),
    "condition errs, ignored": Case(policy("false", matchConditions=named(a=_ERROR), failurePolicy="Ignore"), False),
    "a false condition beats an error": Case(policy("false", matchConditions=named(a=_ERROR, b="false")), False),
    "error": Case(policy(_ERROR), True),
    "error ignored": Case(policy(_ERROR, failurePolicy="Ignore"), False),
    "an ignored error hides no failure": Case(policy(_ERROR, "false", failurePolicy="Ignore"), True),
    "error absorbed": Case(policy(f"{_ERROR} || true"), False),
    "variables": Case(policy("variables.b == 2", variables=named(a="int(object.data.a)", b="variables.a + 1")), False),
    "variables are lazy": Case(policy("true || variables.bad", variables=named(bad=_ERROR)), False),
    "a variable errs": Case(policy("variables.bad", variables=named(bad=_ERROR)), True),
    "an optional variable": Case(policy("variables.b.orValue('') == ''", variables=named(b="object.data.?b")), False),
    "a loop's name hides a variable": Case(policy("[{'x': 1}].all(request, request.x == 1)"), False),
    "names in strings and comments": Case(policy("'params.x' != \"variables.y\" // authorizer"), False),
    "message expression": Case(_worded("'a is ' + object.data.a"), True, message="a is 1"),
    "message expression errs": Case(_worded("'b is ' + object.data.b"), True, message="stated"),
    "message expression is blank": Case(_worded("' '"), True, message="stated"),
    "message expression has two lines": Case(_worded(r"'a\nb'"), True, message="stated"),
    "no old object": Case(policy("oldObject == null && request.operation == 'CREATE'"), False),
    "changed": Case(_IMMUTABLE, True, config_map(a="2"), config_map(a="1")),
    "unchanged": Case(_IMMUTABLE, False, config_map({"new": "label"}, a="1"), config_map(a="1")),
    "an old fault is not forgiven": Case(policy("object.data.a == '2'"), True, config_map(a="1"), config_map(a="1")),
    "delete": Case(
        policy("object == null && oldObject.data.a == '1'", rules=[rule(operations="DELETE")]), False, delete=True
    ),
    "delete refused": Case(policy("request.operation != 'DELETE'"), True, delete=True),
    "request": Case(
        policy(
            "request.name == 'settings' && request.namespace == 'default' && !has(request.subResource)",
            "request.kind.kind == 'ConfigMap' && request.kind.group == '' && request.resource.resource == 'configmaps'",
        ),
        False,
    ),
    "quantities": Case(
        policy(
            "quantity(object.data.size).isGreaterThan(quantity('2G')) && !quantity('1').isLessThan(quantity('1'))",
            "quantity('1') == quantity('1000m') && quantity('1k').compareTo(quantity('1Ki')) == -1",
            "quantity('1k').add(1).sub(quantity('2')).asInteger() == 999 && !quantity('500m').isInteger()",
            "isQuantity('1Gi') && !isQuantity('1GB') && sign(quantity('-1')) == -1",
            "quantity('500m').asApproximateFloat() == 0.5",
        ),
        False,
    ),
    "no quantity": Case(policy("quantity(object.data.list).isInteger() || false"), True),
    "strings": Case(
        policy(
            "object.data.list.split(',').join('').upperAscii() == 'BAB' && ' a '.trim().indexOf('a') == 0",
            "'%s=%d'.format(['a', 1]) == 'a=1' && 'abc'.substring(1).replace('b', '') == 'c'",
            "'é1b22'.find('[0-9]+') == '1' && 'a'.find('b') == '' && 'a1b22'.findAll('[0-9]*') == ['', '1', '22']",
            "'a1b22'.findAll('[0-9]+', 1) == ['1']",
        ),
        False,
    ),
    "lists": Case(
        policy(
            "[1, 2].sum() == 3 && [2, 1].min() == 1 && [1, 2].max() == 2 && [1, 1].isSorted() && ![2, 1].isSorted()",
            "object.data.list.split(',').lastIndexOf('b') == 2 && [1].indexOf(2) == -1",
            "sets.contains([1, 2], [2]) && sets.equivalent([1, 1], [1]) && !sets.intersects([1], [2])",
            "[5, 6].all(i, v, v == i + 5) && [1, 2].map(v, v > 1, v * 2) == [4] && [1, 2].exists_one(v, v == 1)",
        ),
        False,
    ),
    "mixed numbers": Case(policy("size(object.data) < 3.5"), False),
    "text after a NUL": Case(policy("!object.data.a.contains('secret')"), True, config_map(a="\0secret")),
    "a variable is present": Case(
        policy("has(variables.a) && has(variables.a.b)", variables=named(a="{'b': 1}")), False
    ),
    "a null variable is present": Case(policy("has(variables.a)", variables=named(a="oldObject")), False),
    "presence evaluates a variable": Case(policy("has(variables.bad)", variables=named(bad=_ERROR)), True),
    "a variable as an optional": Case(policy("variables.?a.orValue(0) == 1", variables=named(a="1")), False),
    "a namespace's label selects": Case(policy("false", match=PROD), True, _IN_SHOP),
    "a namespace lacks the label": Case(policy("false", match=PROD), False),
    "a namespace by its own label": Case(
        policy("false", rules=_NAMESPACE_RULES, match=PROD), True, namespace("team", {"stage": "prod"})
    ),
    "a namespace without the label": Case(
        policy("false", rules=_NAMESPACE_RULES, match=PROD), False, namespace("team")
    ),
    "namespaceObject": Case(
        policy(
            "namespaceObject.metadata.labels == {'stage': 'prod', 'kubernetes.io/metadata.name': 'shop'}",
            "namespaceObject.metadata.annotations.owner == 'web' && namespaceObject.metadata.name == 'shop'",
            "namespaceObject.status.phase == 'Active' && namespaceObject.spec.finalizers == ['kubernetes']",
        ),
        False,
        _IN_SHOP,
    ),
    "a namespace has no annotations": Case(policy("has(namespaceObject.metadata.annotations)"), True),
    "a namespace has no namespaceObject": Case(
        policy("namespaceObject == null", rules=_NAMESPACE_RULES), False, namespace("team")
    ),
    "within a parameter": Case(limited(), False, param_ref=_reference(name="loose")),
    "past a parameter": Case(limited(), True, message="strict", param_ref=_reference(name="strict")),
    "the parameter of the object's namespace": Case(limited(), True, _IN_SHOP, param_ref=_reference(name="loose")),
    "a parameter of a named namespace": Case(
        limited(), False, _IN_SHOP, param_ref=_reference(name="loose", namespace="default")
    ),
    "every selected parameter counts": Case(
        limited(), True, message="strict", param_ref=_reference(selector={"matchLabels": {"limits": "yes"}})
    ),
    "an empty selector takes all": Case(limited(), True, _IN_SHOP, message="loose", param_ref=_reference(selector={})),
    "none is selected": Case(limited(), True, param_ref=_reference(selector={"matchLabels": {"limits": "no"}})),
    "no parameter denies": Case(limited(), True, param_ref=_reference(name="absent")),
    "no parameter allows": Case(limited(), False, param_ref=_reference("Allow", name="absent")),
    "no parameter, ignored": Case(limited(failurePolicy="Ignore"), False, param_ref=_reference(name="absent")),
    "a missing parameter comes before conditions": Case(
        limited(matchConditions=named(never="false")), True, param_ref=_reference(name="absent")
    ),
    "a condition reads the parameter": Case(
        limited(matchConditions=named(a="params.data.most != '0'")), False, param_ref=_reference(name="strict")
    ),
    "a binding without a reference": Case(policy("params == null && !has(params.a)", paramKind=CONFIG_MAP_KIND), False),
    "a reference without a kind": Case(policy("true"), False, param_ref=_reference(name="absent")),
    "no namespace to look in": Case(
        policy("true", rules=_NAMESPACE_RULES, paramKind=CONFIG_MAP_KIND),
        True,
        namespace("team"),
        param_ref=_reference("Deny", name="loose"),
    ),
    "only an annotation": Case(_annotating("'a is ' + string(object.data.a)"), False),
    "a null annotation": Case(_annotating("null"), False),
    "an annotation errs": Case(_annotating("string(object.data.absent)"), True),
    "an annotation errs, ignored": Case(_annotating("string(object.data.absent)", failurePolicy="Ignore"), False),
    **{name: Case(policy(expression), False) for name, expression in TRUE.items()},
    **{name: Case(policy(f"({expression}) == ({expression})"), True) for name, expression in FAILING.items()},
}
