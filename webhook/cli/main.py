"""The entry point."""

import gc
import io
import os
import sys
from importlib import import_module
from typing import Any

import click

from webhook import __version__

# The summaries are here so that `usher --help` need not import the server.
COMMANDS = {
    "check": "Judge manifests as the cluster would.",
    "plan": "Show what a change will do.",
    "explain": "Show what an object will do, and why.",
    "audit": "Judge the objects that are already stored.",
    "topology": "Show the tree of HyperNodes, and what lies outside it.",
    "snapshot": "Print the cluster's state, for use with --state.",
    "rules": "List the rules and mutations, or show one.",
    "test": "Run case files against the policies.",
    "serve": "Run the admission webhook.",
    "certs": "Issue a CA and a serving certificate.",
    "manifests": "Print the webhook configurations.",
}

# What a shell reports for a process that SIGINT or SIGPIPE ended. Click's own 1 would read as a denial.
INTERRUPTED = 130
PIPE_CLOSED = 141


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in COMMANDS:
            command: click.Command = import_module(f"webhook.cli.commands.{cmd_name}").command
            return command
        if ctx.resilient_parsing or cmd_name.startswith("-"):
            return None
        from policies.engine.text import did_you_mean, quoted

        raise click.UsageError(f"there is no command {quoted(cmd_name)}{did_you_mean(cmd_name, COMMANDS)}", ctx)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> Any:
        try:
            try:
                return super().invoke(ctx)
            finally:
                sys.stdout.flush()
        except KeyboardInterrupt:
            ctx.exit(INTERRUPTED)
        except BrokenPipeError:
            # Python flushes stdout once more as it exits, and would complain.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            ctx.exit(PIPE_CLOSED)


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120})
@click.version_option(__version__, message="usher %(version)s")
def usher() -> None:
    """Admit or refuse the objects that decide where work runs in a Kubernetes fleet.

    Exit status: 0 nothing denied, 1 something denied, 2 the command could not do its job.
    """


def main() -> None:
    if sys.argv[1:2] != ["serve"]:
        # These runs are short and keep what they build, so looking for cycles would only cost time.
        gc.disable()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        usher(prog_name="usher")
    except Exception:
        # A bug of ours. Python's own exit status for it is 1, which would read as a denial.
        sys.excepthook(*sys.exc_info())
        sys.exit(2)
