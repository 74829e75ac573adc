"""The results of a run, what is said beside them, and the exit status."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

import click

from policies.engine.batch import Judged
from policies.engine.decision import Crash, Decision
from policies.engine.findings import Finding, Severity
from policies.engine.inspection import NEEDS_STATE
from policies.engine.kinds import display_name
from policies.engine.manifest import Manifest
from policies.engine.request import Request
from policies.engine.text import counted, listed, printable
from webhook.cli.errors import CommandError, note
from webhook.cli.inputs.reading import STDIN, Source
from webhook.cli.output.terminal import show
from webhook.cli.setup import Setup

# Each is a module of `formats` with a function `render(report) -> str`.
FORMATS = ("text", "json", "sarif", "junit", "github")

_MOST_LINES = 8

output_option = click.option("-o", "--output", type=click.Choice(FORMATS), default="text", show_default=True)
fail_on_option = click.option(
    "--fail-on",
    type=click.Choice(["deny", "warn"]),
    default="deny",
    show_default=True,
    help="The mildest finding that gives exit status 1.",
)


def title_of(manifest: Manifest) -> str:
    namespace, name = manifest.key
    return printable(f"{manifest.kind_name} {display_name((namespace, name or '(no name)'))}")


class Result(NamedTuple):
    manifest: Manifest
    request: Request
    decision: Decision
    # None for an object that was read from the cluster.
    source: Source | None

    @property
    def title(self) -> str:
        return ("deletion of " if self.request.operation == "DELETE" else "") + title_of(self.manifest)

    @property
    def path(self) -> Path | None:
        """The file, if there is one. Code hosts find it only by its path from the working folder."""
        if self.source is None or self.source.file == STDIN:
            return None
        path = Path(self.source.file)
        return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path

    @property
    def errors(self) -> list[str]:
        return [printable(f"{crash.where} failed with {crash.error!r}") for crash in self.decision.crashes]

    @property
    def undecided(self) -> bool:
        """The rule that failed might have denied it."""
        return self.decision.undecided

    def describe(self, finding: Finding) -> str:
        return ": ".join(part for part in (self.title, finding.field, finding.message) if part)

    def line_of(self, finding: Finding) -> int | None:
        return self.source.line_of(finding.field) if self.source else None


class Report:
    def __init__(self, setup: Setup, judged: Iterable[Judged], fail_on: Severity = "deny") -> None:
        self._setup = setup
        self.engine = setup.engine
        self.verbose = setup.options.verbose
        self.fail_on = fail_on
        self.results: list[Result] = []
        # The kinds of the objects that no policy judges.
        self.unjudged: Counter[str] = Counter()
        for one in judged:
            if one.decision.judged or one.decision.findings or one.decision.crashes:
                self.results.append(Result(one.manifest, one.request, one.decision, setup.sources.get(one.manifest)))
            else:
                self.unjudged[one.manifest.kind_name] += 1

    def fails(self, result: Result) -> bool:
        return result.decision.verdict in ("deny", self.fail_on)

    def summary(self) -> str:
        counts = Counter("undecided" if result.undecided else result.decision.verdict for result in self.results)
        words = {"deny": "denied", "warn": "with warnings", "allow": "clean", "undecided": "without a verdict"}
        parts = ", ".join(f"{counts[verdict]} {word}" for verdict, word in words.items() if counts[verdict])
        others = f"; no policy judges the other {self.unjudged.total()}" if self.unjudged and self.results else ""
        return f"{counted(len(self.results), 'object')} judged{parts and ': '}{parts}{others}"

    def publish(self, output: str) -> None:
        show(import_module(f"webhook.cli.output.formats.{output}").render(self))
        self.conclude()

    def conclude(self, *, crashes: Iterable[Crash] = (), expects_results: bool = True) -> None:
        """Say what the results do not cover, and exit. `crashes` are bugs that belong to no single result."""
        if expects_results and not self.results:
            kinds = listed([kind for kind, _ in self.unjudged.most_common()])
            found = f"no policy applies to the {counted(self.unjudged.total(), 'object')} found ({kinds})"
            note(f"nothing to judge: {found if self.unjudged else 'no manifests were found'}")
        self._note_unchecked()
        errors = [f"{result.title}: {error}" for result in self.results for error in result.errors]
        other_errors = [printable(f"{crash.where} failed with {crash.error!r}") for crash in crashes]
        errors += other_errors
        if errors:
            more = [f"and {len(errors) - _MOST_LINES} more"] if len(errors) > _MOST_LINES else []
            advice = "a policy has a bug, so its verdict is missing; report it, or turn the rule off with --config"
            CommandError("\n".join([*errors[:_MOST_LINES], *more, advice])).show()
        if self._setup.errors:
            raise CommandError("\n".join(self._setup.errors))
        if other_errors or any(result.errors and not result.decision.denied for result in self.results):
            raise click.exceptions.Exit(CommandError.exit_code)
        raise click.exceptions.Exit(int(any(map(self.fails, self.results))))

    def _note_unchecked(self) -> None:
        rules: defaultdict[str, set[str]] = defaultdict(set)
        objects: Counter[str] = Counter()
        for result in self.results:
            for rule, reason in result.decision.unchecked:
                rules[reason].add(rule)
            objects.update({reason: 1 for _, reason in result.decision.unchecked})
        for reason, number in objects.most_common(_MOST_LINES):
            note(f"not checked on {counted(number, 'object')}: {listed(sorted(rules[reason]), 3)} ({reason})")
        if len(objects) > _MOST_LINES:
            note(f"not checked for {counted(len(objects) - _MOST_LINES, 'more reason')}; -o json lists all")
        if any(reason.startswith(NEEDS_STATE) for reason in objects):
            note("--state or --cluster gives usher the cluster's objects")
