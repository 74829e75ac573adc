"""Reading the paths that a command is given."""

from collections.abc import Iterable
from pathlib import Path

from policies.engine.text import counted, listed
from webhook.cli.errors import note
from webhook.cli.inputs.reading import Source, read_paths


def read(paths: Iterable[Path]) -> list[Source]:
    passed_over: list[str] = []
    sources = read_paths(paths, passed_over)
    if passed_over:
        note(f"passed over {counted(len(passed_over), 'file')} with no manifest: {listed(passed_over, 3)}")
    return sources
