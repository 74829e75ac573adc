"""How a command says that it could not do its job, and what it says on the side."""

from typing import IO, Any

import click

from policies.engine.text import printable


class CommandError(click.ClickException):
    """Printed without a traceback. The exit status is 2, because 1 means that something was denied."""

    exit_code = 2

    def show(self, file: IO[Any] | None = None) -> None:
        for line in self.message.split("\n"):
            click.echo(f"error: {printable(line)}", file, err=True)


def note(message: str, *details: str) -> None:
    """Tell the user something that is not a result. Each detail gets an indented line."""
    click.echo("\n  ".join(map(printable, (f"note: {message}", *details))), err=True)
