"""What every Kubernetes object has, whatever its schema says: `apiVersion`, `kind` and `metadata`."""

from msgspec.structs import replace

from policies.custom.crds.definitions import Schema

_TEXT = Schema(type="string")
_ANY = Schema(preserves_unknown=True, nullable=True)
_TEXTS = Schema(type="object", additional_properties=_TEXT)
_METADATA = {
    **dict.fromkeys(("name", "generateName", "namespace", "uid", "resourceVersion", "selfLink"), _TEXT),
    **dict.fromkeys(("creationTimestamp", "deletionTimestamp", "deletionGracePeriodSeconds", "generation"), _ANY),
    **dict.fromkeys(("managedFields", "ownerReferences"), _ANY),
    # Go reads a null label as an empty one.
    **dict.fromkeys(("labels", "annotations"), replace(_TEXTS, additional_properties=replace(_TEXT, nullable=True))),
    "finalizers": Schema(type="array", items=_TEXT),
}


def with_implicit_fields(schema: Schema, is_root: bool = True) -> Schema:
    """The schema with those fields spelled out, at the root and in each embedded resource."""
    properties = {name: with_implicit_fields(child, False) for name, child in schema.properties.items()}
    required = schema.required
    if is_root or schema.embedded:
        metadata = properties.get("metadata") or Schema(type="object")
        properties = {"apiVersion": _TEXT, "kind": _TEXT, **properties}
        properties["metadata"] = replace(metadata, properties=_METADATA | metadata.properties, preserves_unknown=False)
        required = tuple(dict.fromkeys((*required, "apiVersion", "kind")))
    return replace(
        schema,
        properties=properties,
        required=required,
        items=schema.items and with_implicit_fields(schema.items, False),
        additional_properties=(
            with_implicit_fields(schema.entries, False) if schema.entries else schema.additional_properties
        ),
    )
