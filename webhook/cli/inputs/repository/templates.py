"""Tells a template from a manifest. Manifests hold template syntax too, for Prometheus, Argo CD or cloud-init."""

import re
from collections.abc import Iterator
from typing import Any

from policies.engine.views import Document

# An action of Go or Jinja, or a directive of Terraform. Flow style can start `{{` only with a mapping as a key.
_ACTION = re.compile(r"""\{\{[-+~]?\s*(?:[.$"'(`/\w]|$)|\{%[-+]?\s*\w|%\{~?\s*(?:if|for)\s""", re.MULTILINE)
# Delimiters of other tools: Jinja's comments, makejinja and ERB.
_OTHER_ACTION = re.compile(r"^\s*(?:\{#|\[%|<%)|<%=|:\s+#\{", re.MULTILINE)
# ytt keeps its code in comments, so its templates parse, with null for each computed value.
_YTT = re.compile(r"(?:^[ \t]*|[:-][ \t]+)#@(?: |overlay/|data/)", re.MULTILINE)
# `${VAR}` is valid YAML as a value in block style. It is not as a line of its own, within brackets, or as one of
# Terraform's expressions with a quote or a condition in it.
_BARE_PLACEHOLDER = re.compile(r"""^\s*\$\{|[\[{,][^"'\n]*\$\{|\$\{[^}\n]*(?:"|\s:\s)""", re.MULTILINE)
_BLOCK_START = re.compile(r"[:-]\s+[|>][-+\d]*\s*(?:#.*)?$")
_COMMENT = re.compile(r"(?:^|\s)#(?!\{).*")
# Below these keys, text is carried to another program as it is.
_CARRIED = frozenset({"annotations", "userData", "overrideRules", "overriders"})


def has_actions(text: str) -> bool:
    return ("{{" in text or "{%" in text or "%{" in text) and _ACTION.search(text) is not None


def is_ytt(text: str) -> bool:
    return "#@" in text and any(map(_YTT.search, _outside_block_scalars(text)))


def explains_error(text: str, line: int) -> bool:
    """Whether a file that stops parsing at this line is a template, rather than broken."""
    structure = "\n".join(_COMMENT.sub("", line) for line in _outside_block_scalars(text))
    # The parser notices an unquoted placeholder on its line or on the next.
    near_error = "\n".join(text.split("\n", line)[max(line - 2, 0) : line])
    return has_actions(structure) or bool(_OTHER_ACTION.search(structure)) or _has_bare_placeholder(near_error)


def _has_bare_placeholder(text: str) -> bool:
    return _BARE_PLACEHOLDER.search(text) is not None


def _outside_block_scalars(text: str) -> Iterator[str]:
    block_indent = None
    for line in text.split("\n"):
        indent = len(line) - len(line.lstrip())
        if block_indent is not None and (indent > block_indent or not line.strip()):
            continue
        block_indent = indent if _BLOCK_START.search(line) else None
        yield line


def has_templated_identity(manifest: Document) -> bool:
    """No object can have an action in its kind, name, namespace or labels."""
    metadata = manifest.get("metadata")
    identity = [metadata.get(key) for key in ("name", "namespace", "labels")] if isinstance(metadata, dict) else []
    return has_templated_value([manifest["apiVersion"], manifest["kind"], identity])


def has_templated_value(value: Any) -> bool:
    """Whether an action stands where a value belongs. Text of several lines is an embedded file."""
    if isinstance(value, str):
        return "\n" not in value.strip() and has_actions(value)
    if isinstance(value, dict):
        return any(
            has_actions(key) or has_templated_value(inner) for key, inner in value.items() if key not in _CARRIED
        )
    return isinstance(value, list) and any(map(has_templated_value, value))


def masked(text: str) -> str:
    """A Go template as YAML with the same lines, as far as that is possible: good for finding a field's line."""
    without_actions = re.sub(r"\{\{.*?\}\}", lambda action: "\0" + "\n" * action[0].count("\n"), text, flags=re.DOTALL)
    return re.sub(r"^[ \t\0]+$", "", without_actions.replace("\r", ""), flags=re.MULTILINE).replace("\0", "x")
