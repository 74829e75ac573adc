"""Typed views of a CustomResourceDefinition."""

from typing import Any

from msgspec import field

from policies.engine import Object, View


class ValidationRule(View):
    rule: str = ""
    message: str = ""
    message_expression: str = ""
    field_path: str = ""
    optional_old_self: bool = False


class Schema(View):
    """The keywords that the API server acts on. `$ref` is not among them, so no schema can point at a URL."""

    type: str = ""
    format: str = ""
    nullable: bool = False
    default: Any = None
    enum: tuple[Any, ...] = ()
    pattern: str = ""
    min_length: int | None = None
    max_length: int | None = None
    minimum: int | float | None = None
    maximum: int | float | None = None
    exclusive_minimum: bool = False
    exclusive_maximum: bool = False
    multiple_of: int | float | None = None
    items: "Schema | None" = None
    min_items: int | None = None
    max_items: int | None = None
    properties: "dict[str, Schema]" = {}
    additional_properties: "Schema | bool | None" = None
    required: tuple[str, ...] = ()
    min_properties: int | None = None
    max_properties: int | None = None
    all_of: "tuple[Schema, ...]" = ()
    any_of: "tuple[Schema, ...]" = ()
    one_of: "tuple[Schema, ...]" = ()
    negated: "Schema | None" = field(default=None, name="not")
    int_or_string: bool = field(default=False, name="x-kubernetes-int-or-string")
    embedded: bool = field(default=False, name="x-kubernetes-embedded-resource")
    preserves_unknown: bool = field(default=False, name="x-kubernetes-preserve-unknown-fields")
    list_type: str = field(default="", name="x-kubernetes-list-type")
    list_map_keys: tuple[str, ...] = field(default=(), name="x-kubernetes-list-map-keys")
    validations: tuple[ValidationRule, ...] = field(default=(), name="x-kubernetes-validations")

    @property
    def entries(self) -> "Schema | None":
        """The schema of the values of a map."""
        return self.additional_properties if isinstance(self.additional_properties, Schema) else None

    def child(self, key: str) -> "Schema | None":
        return self.properties.get(key) or self.entries


class _VersionSchema(View):
    root: Schema | None = field(default=None, name="openAPIV3Schema")


class _Subresources(View):
    status: dict[str, Any] | None = None


class Version(View):
    name: str = ""
    served: bool = False
    schema: _VersionSchema = field(default_factory=_VersionSchema)
    subresources: _Subresources = field(default_factory=_Subresources)


class _Names(View):
    kind: str = ""
    plural: str = ""


class DefinitionSpec(View):
    group: str = ""
    names: _Names = field(default_factory=_Names)
    scope: str = ""
    versions: tuple[Version, ...] = ()


class Definition(Object):
    spec: DefinitionSpec = field(default_factory=DefinitionSpec)
