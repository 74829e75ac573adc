"""Reads the YAML that a `fieldOverrider` patches. Only its structure matters here."""

from collections.abc import Hashable
from typing import Any

import yaml


class TextLoader(yaml.BaseLoader):
    """Reads every key as text, as a JSON pointer needs it, and follows the merge key `<<` as Karmada does."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        mapping = super().construct_mapping(node, deep)
        merged = mapping.pop("<<", [])
        for source in merged if isinstance(merged, list) else [merged]:
            if isinstance(source, dict):
                mapping = source | mapping
        return mapping
