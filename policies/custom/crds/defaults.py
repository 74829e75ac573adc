"""Defaulting, as the API server does it before admission.

It follows k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting.
"""

from typing import Any

from policies.custom.crds.definitions import Schema


def defaulted(value: Any, schema: Schema | None) -> Any:
    """A copy with defaults filled in, and without the nulls that the schema does not allow. Unknown fields stay."""
    if schema is None:
        return value
    if value is None and not schema.nullable:
        value = schema.default
    if isinstance(value, list):
        return [defaulted(item, schema.items) for item in value]
    if not isinstance(value, dict):
        return value
    result = {}
    for key, item in value.items():
        child = schema.child(key)
        item = defaulted(item, child)
        if item is not None or child is None or child.nullable:
            result[key] = item
    for key, child in schema.properties.items():
        if child.default is not None and key not in result:
            result[key] = defaulted(child.default, child)
    return result
