"""One served version of a CRD. Nothing is prepared, and no library imported, until an object needs it."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from policies.custom.crds.defaults import defaulted
from policies.custom.crds.definitions import Schema, ValidationRule, Version
from policies.custom.crds.resources import with_implicit_fields
from policies.engine import lazy
from policies.engine.views import Document

if TYPE_CHECKING:
    from policies.custom.crds.openapi import OpenApi
    from policies.custom.crds.validations import CelRule


class ServedVersion:
    def __init__(self, version: Version, cel_clock: Callable[[], float] | None) -> None:
        self._version = version
        self.cel_clock = cel_clock
        # Status is then written through its subresource alone.
        self.keeps_status_apart = version.subresources.status is not None
        self._cel_rules: dict[int, CelRule] = {}

    @lazy
    def schema(self) -> Schema:
        return with_implicit_fields(self._version.schema.root or Schema())

    @lazy
    def openapi(self) -> "OpenApi":
        from policies.custom.crds.openapi import OpenApi

        return OpenApi(self.schema)

    def with_defaults(self, document: Document) -> Document:
        result: Document = defaulted(document, self.schema)
        return result

    def cel_rule(self, validation: ValidationRule, schema: Schema) -> "CelRule":
        from policies.custom.crds.validations import CelRule

        if id(validation) not in self._cel_rules:
            self._cel_rules[id(validation)] = CelRule(validation, schema)
        return self._cel_rules[id(validation)]
