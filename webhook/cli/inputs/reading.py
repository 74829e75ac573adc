"""Files and standard input, to manifests that know where they came from."""

import json
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from policies.engine import lazy
from policies.engine.views import Document
from webhook.cli.errors import CommandError
from webhook.cli.inputs.outline import Outline, outline_of
from webhook.cli.inputs.parsing import Parsed, ParseError, parse
from webhook.cli.inputs.walking import files_in
from webhook.cli.output.terminal import tracked

STDIN = "<stdin>"
# `kubectl get nodes -o json` writes about 100 MiB for 5,000 Nodes.
MOST_BYTES = 256 * 2**20

_MANIFEST_KEY = re.compile(r"""(?:kind|apiVersion)["']?\s*:""")


class UnreadableError(CommandError):
    """A file that cannot be read or parsed, or a document in it that is not a manifest."""

    def __init__(self, file: str, reason: str, line: int | None = None) -> None:
        super().__init__(f"{file}:{line}: {reason}" if line else f"{file}: {reason}")
        self.file, self.reason, self.line = file, reason, line


class Source:
    """A document, or an item of a list in one, and its place."""

    # For a rendered document: the kustomization, chart or release that built it, and the namespace that this gives it.
    built_by: str | None = None
    namespace: str | None = None
    # The kind and name of the HelmRelease or Application, if one built it.
    release: str | None = None

    def __init__(self, document: Any, file: str, outline: Callable[[], Outline]) -> None:
        self.document: Document = document
        self.file = file
        self._make_outline = outline

    @lazy
    def outline(self) -> Outline:
        return self._make_outline()

    def line_of(self, field: str = "") -> int:
        """The line of a path such as `spec.members[0].selector`, or else of its nearest ancestor."""
        return self.outline.find(field).line

    def place(self, field: str = "") -> str:
        return f"{self.file}:{self.line_of(field)}"

    def part(self, field: str, document: Any) -> "Source":
        return Source(document, self.file, lambda: self.outline.find(field))


def read_paths(paths: Iterable[Path | str]) -> list[Source]:
    """The manifests in files, folders and `-`, with Lists unpacked. A file that is reached twice is read once.

    This is for policies and CRDs, of which none may go missing: a manifest that does not parse is an error.
    `repository` reads what people keep in git.
    """
    sources: list[Source] = []
    for path, named in tracked(list(files_in(paths)), "Reading"):
        file = name_of(path)
        text = read_text(path)
        if named or may_hold_manifests(text):
            sources += (each for document in documents_in(file, text) for each in manifests_in(document, named))
    return sources


def read_documents(path: Path | str) -> list[Source]:
    """The documents of one file, whatever they hold."""
    return documents_in(name_of(Path(path)), read_text(Path(path)))


def name_of(path: Path) -> str:
    """A file's name need not be UTF-8, but every report must be."""
    return STDIN if str(path) == "-" else os.fsencode(path).decode(errors="replace")


def read_text(path: Path) -> str:
    try:
        data = sys.stdin.buffer.read(MOST_BYTES + 1) if str(path) == "-" else _read_file(path)
    except OSError as error:
        raise UnreadableError(name_of(path), error.strerror or str(error)) from None
    if len(data) > MOST_BYTES:
        raise _too_large(path)
    # Like kubectl, replace what does not decode, and accept the byte-order marks that joining files leaves inside.
    return data.decode(json.detect_encoding(data), "replace").replace("\n\ufeff", "\n")


def _read_file(path: Path) -> bytes:
    with path.open("rb") as stream:
        size = os.fstat(stream.fileno()).st_size
        if size > MOST_BYTES:
            raise _too_large(path)
        # A pipe has no size, and may never end.
        return stream.read(size or MOST_BYTES + 1)


def _too_large(path: Path) -> UnreadableError:
    return UnreadableError(name_of(path), f"larger than {MOST_BYTES // 2**20} MiB; split it")


def may_hold_manifests(text: str) -> bool:
    """Looking for the keys `kind` and `apiVersion` is far cheaper than parsing."""
    return _MANIFEST_KEY.search(text) is not None


def documents_in(file: str, text: str) -> list[Source]:
    def source(parsed: Parsed) -> Source:
        return Source(parsed.value, file, lambda: outline_of(text[parsed.start : parsed.end], parsed.line))

    try:
        return [source(parsed) for parsed in parse(text)]
    except ParseError as error:
        raise UnreadableError(file, error.reason, error.line) from None


def manifests_in(source: Source, required: bool) -> Iterator[Source]:
    """The document, or the items of a List. Unless a manifest is `required`, other documents give nothing."""
    document: Any = source.document
    if not isinstance(document, dict):
        if required:
            remedy = "; separate the objects with ---, or put them in a List" if isinstance(document, list) else ""
            raise _not_a_manifest(source, f", which is a mapping with apiVersion and kind{remedy}")
        return
    missing = [key for key in ("apiVersion", "kind") if not (isinstance(document.get(key), str) and document[key])]
    # kubectl takes whatever has `items` for a List.
    if isinstance(document.get("items", ""), list | None) and (not missing or document.get("kind") == "List"):
        yield from _items(source)
    elif not missing:
        yield source
    # Chart.yaml has an apiVersion too, but with metadata beside it this is a manifest with a typo.
    elif required or (len(missing) == 1 and "metadata" in document):
        raise _not_a_manifest(source, f": it has no {' and no '.join(missing)}")


def _not_a_manifest(source: Source, detail: str) -> UnreadableError:
    return UnreadableError(source.file, f"not a manifest{detail}", source.line_of())


def _items(source: Source) -> Iterator[Source]:
    """The API server leaves apiVersion and kind out of the items of a NodeList and its like."""
    implied = {"apiVersion": source.document.get("apiVersion"), "kind": source.document["kind"].removesuffix("List")}
    for index, item in enumerate(source.document["items"] or ()):
        typed = implied | item if implied["kind"] and isinstance(item, dict) else item
        yield from manifests_in(source.part(f"items[{index}]", typed), required=True)
