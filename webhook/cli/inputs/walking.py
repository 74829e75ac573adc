"""Finds the files under the paths that a command is given."""

import os
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from itertools import takewhile
from pathlib import Path, PurePath

from webhook.cli.errors import CommandError

SUFFIXES = (".yaml", ".yml", ".json")
KUSTOMIZATION_NAMES = ("kustomization.yaml", "kustomization.yml", "Kustomization")

# For paths that manifests name. Unlike the methods of Path, these never raise, however odd the name.
exists, is_file, is_folder = os.path.exists, os.path.isfile, os.path.isdir


class Exclusions:
    """The globs of `--exclude`. Each may start at any folder of a path, so that it fits the inputs and the base."""

    def __init__(self, globs: Iterable[str] = ()) -> None:
        # An empty glob, as from a variable that is not set, would match everything.
        self._globs = list(filter(None, map(_steps, globs)))

    def exclude(self, path: PurePath) -> bool:
        """Whether a glob names this very file or folder."""
        return any(_ends_with(path.parts, steps) for steps in self._globs)

    def exclude_named(self, file: Path) -> bool:
        """A file that a shell or a hook names is also left out for its folders, up to the working folder."""
        if file.is_relative_to(Path.cwd()):
            file = file.relative_to(Path.cwd())
        is_outside = file.is_absolute() or os.pardir in file.parts
        return any(map(self.exclude, [file] if is_outside else [file, *file.parents[:-1]]))


def _steps(glob: str) -> tuple[str, ...]:
    """`old/**` is the same as `old`, because an excluded folder is not entered."""
    steps = PurePath(glob).parts
    while len(steps) > 1 and steps[-1] == "**":
        steps = steps[:-1]
    return steps


def _ends_with(parts: Sequence[str], steps: Sequence[str]) -> bool:
    if not steps:
        return True
    if steps[-1] == "**":
        return any(_ends_with(parts[:end], steps[:-1]) for end in range(len(parts) + 1))
    return bool(parts) and fnmatchcase(parts[-1], steps[-1]) and _ends_with(parts[:-1], steps[:-1])


def files_in(paths: Iterable[Path | str], exclusions: Exclusions | None = None) -> Iterator[tuple[Path, bool]]:
    """Each file once, and whether it was named rather than found in a folder."""
    walk = _Walk(exclusions or Exclusions())
    for path in map(Path, paths):
        try:
            yield from walk.files(path)
        except OSError as error:
            raise CommandError(f"{error.filename}: {error.strerror}") from None


class _Walk:
    def __init__(self, exclusions: Exclusions) -> None:
        self._exclusions = exclusions
        self._seen: set[str] = set()

    def files(self, path: Path) -> Iterator[tuple[Path, bool]]:
        if str(path) == "-":
            yield path, True
        elif path.is_dir():
            # A folder that cannot be listed is yielded itself, and then counts as named.
            yield from ((file, file is path) for file in self._below(path, os.path.realpath(path)))
        elif not self._exclusions.exclude_named(path) and self._is_new(os.path.realpath(path)):
            yield path, True

    def _below(self, folder: Path, real_folder: str) -> Iterator[Path]:
        """Hidden entries are left out: `.git`, and the `..data` to which the files of a mounted ConfigMap link."""
        if not self._is_new(real_folder):
            return
        try:
            entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
        except PermissionError:
            # Reading it fails too, and is reported like any other unreadable file.
            yield folder
            return
        for entry in entries:
            is_link = entry.is_symlink()
            # `entry.is_dir()` would raise for a link that leads in a circle.
            is_subfolder = is_folder(entry) if is_link else entry.is_dir()
            if entry.name.startswith(".") or not (is_subfolder or _may_be_manifest(entry.name)):
                continue
            path = folder / entry.name
            if self._exclusions.exclude(path):
                continue
            real = os.path.realpath(path) if is_link else f"{real_folder}{os.sep}{entry.name}"
            if is_subfolder:
                yield from self._below(path, real)
            # A dangling link is kept, so that it is reported. A socket or a pipe is not.
            elif (is_file(path) or not exists(path) if is_link else entry.is_file()) and self._is_new(real):
                yield path

    def _is_new(self, real_path: str) -> bool:
        if real_path in self._seen:
            return False
        self._seen.add(real_path)
        return True


def _may_be_manifest(name: str) -> bool:
    return name.lower().endswith(SUFFIXES) or name in KUSTOMIZATION_NAMES


def shared_steps(paths: Sequence[Sequence[str]]) -> int:
    """How many leading parts all these paths have in common."""
    return len(list(takewhile(lambda parts: len(set(parts)) == 1, zip(*paths, strict=False))))


def folders_above(path: Path) -> Iterator[Path]:
    """The folders that hold a path, from the nearest up to the root of its git repository."""
    for folder in Path(os.path.realpath(path)).parents:
        yield Path(os.path.relpath(folder)) if not path.is_absolute() else folder
        if exists(folder / ".git"):
            return
