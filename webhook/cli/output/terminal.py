"""Colour and progress, for a person at a terminal only."""

import os
import sys
import time
from collections.abc import Iterable, Iterator
from operator import length_hint
from typing import TypeVar

import click

T = TypeVar("T")

# Seconds. A shorter run shows no bar, and so does not pay for importing Rich.
PATIENCE = 0.5


def in_colour() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def show(text: str) -> None:
    """Print a result. Its styles are dropped unless stdout takes colour."""
    if text:
        click.echo(text, color=in_colour())


def tracked(items: Iterable[T], doing: str, total: int | None = None) -> Iterator[T]:
    """The items, with a progress bar on stderr once they have taken long."""
    total = length_hint(items) if total is None else total
    remaining = iter(items)
    if not sys.stderr.isatty():
        yield from remaining
        return
    deadline = time.monotonic() + PATIENCE
    for done, item in enumerate(remaining, 1):
        yield item
        if done < total and time.monotonic() > deadline:
            from rich.console import Console
            from rich.progress import Progress

            with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as progress:
                yield from progress.track(remaining, total=total, completed=done, description=doing)
