"""The CEL match conditions that belong to no family. The chart gets the same text, and fills in each `%s`."""

import json
import re
from collections.abc import Iterable, Sequence

from policies.engine.views import Document

# The cluster's heartbeats, and its way to reach usher. A wildcard in a policy leaves them out.
VITAL_RESOURCES = ["nodes", "leases", "endpoints", "endpointslices", "ipaddresses", "events"]
NOT_VITAL = f"!(request.resource.resource in {VITAL_RESOURCES})"

# Takes a regular expression, as a JSON string.
BY_ACCOUNT = "has(request.userInfo.username) && request.userInfo.username.matches(%s)"

# Takes webhook rules as JSON, each with its scope in a list, because all values of a CEL map have one type.
# It follows Matcher in k8s.io/apiserver/pkg/admission/plugin/webhook/predicates/rules. A request that was converted
# to another version is never covered: the other webhook would get it in a version that this one did not ask for.
COVERED_BY = (
    "request.kind.group == request.requestKind.group && request.kind.version == request.requestKind.version"
    " && %s.exists(r, r.apiGroups.exists(g, g in ['*', request.resource.group])"
    " && r.apiVersions.exists(v, v in ['*', request.resource.version])"
    " && r.operations.exists(o, o in ['*', request.operation])"
    " && r.resources.exists(n, n.split('/')[0] in ['*', request.resource.resource]"
    " && (n + '/').split('/')[1] in ['*', has(request.subResource) ? request.subResource : ''])"
    " && r.scope[0] in ['*', has(request.namespace) && request.resource.resource != 'namespaces'"
    " ? 'Namespaced' : 'Cluster'])"
)

# The characters that Go's regexp.QuoteMeta escapes, but for the `*` of a glob.
_SPECIAL = re.compile(r"[\\.+?()|\[\]{}^$]")


def by_account(globs: Iterable[str]) -> str:
    """Whether the writer is one of these ServiceAccounts, each written as `namespace:name`."""
    patterns = (_SPECIAL.sub(r"\\\g<0>", glob).replace("*", ".*") for glob in globs)
    return BY_ACCOUNT % json.dumps(f"^system:serviceaccount:({'|'.join(patterns)})$")


def covered_by(rules: Sequence[Document]) -> str:
    scoped = [rule | {"scope": [rule.get("scope", "*")]} for rule in rules]
    return COVERED_BY % json.dumps(scoped, sort_keys=True, separators=(",", ":"))


def any_of(conditions: Iterable[str]) -> str:
    return " || ".join(f"({condition})" for condition in conditions)
