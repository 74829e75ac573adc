"""Files, folders and standard input, to manifests that know where they came from."""

import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, BinaryIO

from policies.engine import lazy
from policies.engine.views import Document
from webhook.cli.errors import CommandError
from webhook.cli.inputs.outline import Outline, outline_of
from webhook.cli.inputs.parsing import Parsed, ParseError, parse
from webhook.cli.output.terminal import tracked

STDIN = "<stdin>"
SUFFIXES = (".yaml", ".yml", ".json")
# `kubectl get nodes -o json` writes about 100 MiB for 5,000 Nodes.
MOST_BYTES = 256 * 2**20


class Source:
    """A document, or an item of a list in one, and its place."""

    def __init__(self, document: Any, file: str, outline: Callable[[], Outline]) -> None:
        self.document: Document = document
        self.file = file
        self._make_outline = outline

    @lazy
    def _outline(self) -> Outline:
        return self._make_outline()

    def line_of(self, field: str = "") -> int:
        """The line of a path such as `spec.members[0].selector`, or else of its nearest ancestor."""
        return self._outline.find(field).line

    def place(self, field: str = "") -> str:
        return f"{self.file}:{self.line_of(field)}"

    def part(self, field: str, document: Any) -> "Source":
        return Source(document, self.file, lambda: self._outline.find(field))


def read_paths(paths: Iterable[Path | str], passed_over: list[str] | None = None) -> list[Source]:
    """The manifests in files, folders and `-`, with Lists unpacked. A file that is reached twice is read once.

    In a folder, what is no manifest is passed over, and the names of such YAML and JSON files go to `passed_over`.
    """
    sources: list[Source] = []
    for path, named in tracked(list(files_in(paths)), "Reading"):
        file, text = _read(path)
        # A file that does not even parse is still none of our business if nothing in it looks like a manifest.
        documents = _documents(file, text) if named or "apiVersion" in text or "kind" in text else []
        found = [manifest for document in documents for manifest in _manifests(document, named)]
        if not (found or named) and passed_over is not None:
            passed_over.append(file)
        sources += found
    return sources


def read_documents(path: Path | str) -> list[Source]:
    """The documents of one file, whatever they hold."""
    return _documents(*_read(Path(path)))


def files_in(paths: Iterable[Path | str]) -> Iterator[tuple[Path, bool]]:
    """Each file once, and whether it was named rather than found in a folder."""
    seen: set[str] = set()
    for path in map(Path, paths):
        try:
            if str(path) != "-" and path.is_dir():
                yield from ((file, False) for file in _walk(path, seen))
            elif _is_new(path, seen):
                yield path, True
        except OSError as error:
            raise CommandError(f"{error.filename}: {error.strerror}") from None


def _walk(folder: Path, seen: set[str]) -> Iterator[Path]:
    """Hidden entries are left out: `.git`, and the `..data` to which the files of a mounted ConfigMap link."""
    if not _is_new(folder, seen):
        return
    for path in sorted(folder.iterdir()):
        if path.name.startswith("."):
            continue
        if path.is_dir():
            yield from _walk(path, seen)
        # A dangling link is kept, so that reading it fails aloud. A socket or a pipe is not.
        elif path.suffix.lower() in SUFFIXES and (path.is_file() or not path.exists()) and _is_new(path, seen):
            yield path


def _is_new(path: Path, seen: set[str]) -> bool:
    known = len(seen)
    seen.add(os.path.realpath(path))
    return len(seen) > known


def _read(path: Path) -> tuple[str, str]:
    # A file's name need not be UTF-8, but every report must be.
    file = STDIN if str(path) == "-" else os.fsencode(path).decode(errors="replace")
    try:
        if file == STDIN:
            return file, _text(sys.stdin.buffer, file)
        with path.open("rb") as stream:
            return file, _text(stream, file, path.stat().st_size)
    except OSError as error:
        raise CommandError(f"{file}: {error.strerror}") from None


def _text(stream: BinaryIO, file: str, size: int = 0) -> str:
    if size > MOST_BYTES or len(data := stream.read(MOST_BYTES + 1)) > MOST_BYTES:
        raise CommandError(f"{file}: larger than {MOST_BYTES // 2**20} MiB; split it")
    # Like kubectl, replace what does not decode, and accept the byte-order marks that joining files leaves inside.
    return data.decode(json.detect_encoding(data), "replace").replace("\n\ufeff", "\n")


def _documents(file: str, text: str) -> list[Source]:
    def source(parsed: Parsed) -> Source:
        return Source(parsed.value, file, lambda: outline_of(text[parsed.start : parsed.end], parsed.line))

    try:
        return [source(parsed) for parsed in parse(text)]
    except ParseError as error:
        raise CommandError(f"{file}:{error.line}: {error.reason}") from None


def _manifests(source: Source, required: bool) -> Iterator[Source]:
    document: Any = source.document
    if not isinstance(document, dict):
        if required:
            remedy = "; separate the objects with ---, or put them in a List" if isinstance(document, list) else ""
            raise CommandError(f"{source.place()}: not a manifest, which is a mapping with apiVersion and kind{remedy}")
        return
    missing = [key for key in ("apiVersion", "kind") if not (isinstance(document.get(key), str) and document[key])]
    # kubectl takes whatever has `items` for a List.
    if isinstance(document.get("items", ""), list | None) and (not missing or document.get("kind") == "List"):
        yield from _items(source)
    elif not missing:
        yield source
    # Chart.yaml has an apiVersion too, but with metadata beside it this is a manifest with a typo.
    elif required or (len(missing) == 1 and "metadata" in document):
        raise CommandError(f"{source.place()}: not a manifest: it has no {' and no '.join(missing)}")


def _items(source: Source) -> Iterator[Source]:
    """The API server leaves apiVersion and kind out of the items of a NodeList and its like."""
    implied = {"apiVersion": source.document.get("apiVersion"), "kind": source.document["kind"].removesuffix("List")}
    for index, item in enumerate(source.document["items"] or ()):
        typed = implied | item if implied["kind"] and isinstance(item, dict) else item
        yield from _manifests(source.part(f"items[{index}]", typed), required=True)
