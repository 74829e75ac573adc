"""Progress for work whose length is not known, for a person at a terminal only."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from threading import Timer

from webhook.cli.output import terminal


@contextmanager
def spinning(doing: str) -> Iterator[None]:
    """A spinner on stderr, once the block has taken long."""

    def start() -> None:
        from rich.console import Console

        shown.enter_context(Console(stderr=True).status(doing))

    if not sys.stderr.isatty():
        yield
        return
    with ExitStack() as shown:
        timer = Timer(terminal.PATIENCE, start)
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
            timer.join()
