"""What reading a repository gives: its manifests, and an account of everything that was left out."""

from collections import Counter
from collections.abc import Iterator
from enum import Enum
from pathlib import Path

from msgspec import Struct

from policies.engine.text import counted, listed
from webhook.cli.errors import note
from webhook.cli.inputs.reading import Source


class Omission(Enum):
    """Why a file was passed over: the words for one file, and for several."""

    TEMPLATE = "template", "templates"
    PATCH = "kustomize patch or data file", "kustomize patches or data files"
    UNLISTED = "that its kustomization does not list", "that their kustomization does not list"
    ENCRYPTED = "encrypted", "encrypted"
    UNREADABLE = "unreadable", "unreadable"
    NO_MANIFEST = "with no manifest", "with no manifest"
    UNRELATED = "unrelated", "unrelated"

    def of(self, number: int) -> str:
        return f"{number} {self.value[number != 1]}"


class Contents(Struct):
    # Each manifest, with the file that brings it in: its own, or that of the outermost thing that was rendered.
    manifests: dict[Source, Path] = {}
    # By file, with any detail.
    passed_over: dict[str, tuple[Omission, str]] = {}
    # Kustomizations, charts and releases whose output was not judged, each with what it would take.
    not_rendered: dict[str, str] = {}
    # Documents that were meant as manifests of a judged kind, but are not.
    near_misses: list[str] = []
    errors: list[str] = []
    # Files that may hold objects which are missing from `manifests`. Their absence is not a deletion.
    incomplete: set[Path] = set()
    # Likewise the releases that could not be built, by kind and name.
    unbuilt_releases: set[str] = set()
    # The kinds that each template which was passed over names.
    template_kinds: dict[Path, set[str]] = {}
    # The manifests that a kustomization which was not built may patch.
    patched: set[Source] = set()

    def note_omissions(self, verbose: bool, where: str = "") -> None:
        if self.passed_over:
            self._note_passed_over(verbose, where)
        for near_miss in self.near_misses:
            note(f"not judged: {near_miss}")
        for unbuilt in self.describe_unbuilt(verbose):
            note(f"not judged{where}: {unbuilt}")

    def describe_unbuilt(self, verbose: bool) -> Iterator[str]:
        for remedy in dict.fromkeys(self.not_rendered.values()):
            names = [name for name, its_remedy in self.not_rendered.items() if its_remedy == remedy]
            yield f"what is built by {listed(names, 3, whole=verbose)}; {remedy}"

    def _note_passed_over(self, verbose: bool, where: str) -> None:
        counts = Counter(reason for reason, _ in self.passed_over.values())
        reasons = ", ".join(reason.of(counts[reason]) for reason in Omission if counts[reason])
        summary = f"passed over {counted(len(self.passed_over), 'file')}{where} ({reasons})"
        if not verbose:
            note(f"{summary}; --verbose lists them")
            return
        note(f"{summary}:", *(f"{file}: {detail}" for file, (_, detail) in self.passed_over.items()))
