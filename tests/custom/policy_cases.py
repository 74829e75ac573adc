"""Policies without facts, and whether they refuse a request. The live suite asks the API server the same."""

from typing import NamedTuple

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


def _namespace(name):
    return {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}}


def _in_namespaces(operator, *names):
    requirement = {"key": "kubernetes.io/metadata.name", "operator": operator, "values": list(names)}
    return {"namespaceSelector": {"matchExpressions": [requirement]}}


def _worded(expression):
    return policy({"expression": "false", "message": "stated", "messageExpression": expression})


_GOLD = {"objectSelector": {"matchLabels": {"tier": "gold"}}}
_NAMESPACES = [rule("namespaces")]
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
        policy("false", rules=[rule("namespaces", scope="Cluster")]), True, _namespace("team")
    ),
    "selected": Case(policy("false", match=_GOLD), True, config_map({"tier": "gold"})),
    "not selected": Case(policy("false", match=_GOLD), False),
    "selected by the old labels": Case(policy("false", match=_GOLD), True, config_map(), config_map({"tier": "gold"})),
    "in the namespace": Case(policy("false", match=_in_namespaces("In", "default")), True),
    "not in the namespace": Case(policy("false", match=_in_namespaces("NotIn", "default")), False),
    "a namespace by its name": Case(
        policy("false", rules=_NAMESPACES, match=_in_namespaces("In", "team")), True, _namespace("team")
    ),
    "another namespace": Case(
        policy("false", rules=_NAMESPACES, match=_in_namespaces("In", "team")), False, _namespace("other")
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
}
