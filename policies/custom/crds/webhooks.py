"""What other projects' mutating webhooks do to an object before its schema sees it.

These decode the object into its Go type and encode it again, which drops every optional field that is empty. So
`spreadByField: ""` is never compared with the schema's choices. The values that they then fill in are all valid.
"""

from typing import Any

from policies.custom.crds.definitions import Schema

# By group and kind. See pkg/webhook in Karmada, and pkg/webhook/clusterresourceplacement in KubeFleet.
REWRITTEN_KINDS = frozenset(
    {
        ("policy.karmada.io", "PropagationPolicy"),
        ("policy.karmada.io", "ClusterPropagationPolicy"),
        ("policy.karmada.io", "OverridePolicy"),
        ("placement.kubernetes-fleet.io", "ClusterResourcePlacement"),
    }
)


def without_empty_fields(value: Any, schema: Schema | None) -> Any:
    if schema is None:
        return value
    if isinstance(value, list):
        return [without_empty_fields(item, schema.items) for item in value]
    if not isinstance(value, dict):
        return value
    return {
        key: without_empty_fields(item, schema.child(key))
        for key, item in value.items()
        if key in schema.required or not _is_empty(item, schema.properties.get(key))
    }


def _is_empty(value: Any, schema: Schema | None) -> bool:
    """An empty struct stays, and so does a value of the wrong type."""
    if schema is None:
        return False
    if schema.type == "object":
        return value == {} and schema.entries is not None
    return (schema.type, value) in (("string", ""), ("array", []))
