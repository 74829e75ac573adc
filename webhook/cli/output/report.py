"""The results of a run, and the exit status."""

import os
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from fnmatch import fnmatchcase
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

import click
import msgspec

from policies.engine.batch import Judged
from policies.engine.decision import Crash, Decision
from policies.engine.findings import Finding, Severity
from policies.engine.kinds import Kind, display_name
from policies.engine.manifest import Manifest
from policies.engine.request import Request
from policies.engine.settings import RuleException
from policies.engine.text import counted, did_you_mean, listed, printable, quoted
from webhook.cli.errors import CommandError, note
from webhook.cli.inputs.reading import STDIN, Source
from webhook.cli.output import gaps
from webhook.cli.output.terminal import show
from webhook.cli.setup import Setup

# Each is a module of `formats` with a function `render(report) -> str`.
FORMATS = ("text", "json", "sarif", "junit", "github")

_MOST_CRASHES = 8
_VERDICT_WORDS = {"deny": "denied", "warn": "with warnings", "allow": "clean", "undecided": "without a verdict"}

output_option = click.option("-o", "--output", type=click.Choice(FORMATS), default="text", show_default=True)
fail_on_option = click.option(
    "--fail-on",
    type=click.Choice(["deny", "warn"]),
    default="deny",
    show_default=True,
    help="The mildest finding that gives exit status 1.",
)
rule_option = click.option(
    "--rule", "rules", multiple=True, metavar="GLOB", help="Report only these rules. May be repeated."
)


def title_of(manifest: Manifest) -> str:
    namespace, name = manifest.key
    return printable(f"{manifest.kind_name} {display_name((namespace, name or '(no name)'))}")


def repository_path(file: str) -> Path:
    """Code hosts find a file only by its path from the working folder, and do not follow links."""
    real = Path(os.path.realpath(file))
    return real.relative_to(Path.cwd()) if real.is_relative_to(Path.cwd()) else Path(file)


class Result(NamedTuple):
    manifest: Manifest
    request: Request
    decision: Decision
    # None for an object that was read from the cluster or from a snapshot.
    source: Source | None

    @property
    def is_deletion(self) -> bool:
        return self.request.operation == "DELETE"

    @property
    def title(self) -> str:
        return ("deletion of " if self.is_deletion else "") + title_of(self.manifest)

    @property
    def built_by(self) -> str:
        """Words to follow the title. One template or base may be built many times, with different faults."""
        return printable(f" (built by {self.source.built_by})") if self.source and self.source.built_by else ""

    @property
    def path(self) -> Path | None:
        return None if self.source is None or self.source.file == STDIN else repository_path(self.source.file)

    @property
    def errors(self) -> list[str]:
        return [describe_crash(crash) for crash in self.decision.crashes]

    @property
    def undecided(self) -> bool:
        """The rule that failed might have denied it."""
        return self.decision.undecided

    def describe(self, finding: Finding) -> str:
        return ": ".join(part for part in (self.title + self.built_by, finding.field, finding.message) if part)

    def line_of(self, finding: Finding) -> int | None:
        return self.source.line_of(finding.field) if self.source else None


class Report:
    """With `rules`, other rules' findings are dropped, also from the verdicts and the exit status."""

    def __init__(
        self, setup: Setup, judged: Iterable[Judged], fail_on: Severity = "deny", rules: Sequence[str] = ()
    ) -> None:
        self._setup = setup
        self.engine = setup.engine
        self.options = setup.options
        self.verbose = setup.options.verbose
        self.fail_on = fail_on
        self.input_errors = setup.errors
        self.unbuilt = setup.unbuilt
        # Only an audit reports these.
        self.expired_exceptions: Sequence[RuleException] | None = None
        self.results: list[Result] = []
        # The kinds of the objects that no policy judges.
        self.unjudged: Counter[str] = Counter()
        self._rules = rules
        shown = _matching(rules, self.engine.rule_ids)
        for each in judged:
            if each.decision.judged or each.decision.findings or each.decision.crashes:
                decision = _only_of(shown, each.decision) if rules else each.decision
                self.results.append(Result(each.manifest, each.request, decision, setup.sources.get(each.manifest)))
            else:
                self.unjudged[each.manifest.kind_name] += 1

    def fails(self, result: Result) -> bool:
        return result.decision.verdict in ("deny", self.fail_on)

    def summary(self) -> str:
        """A deletion that passes is named, because "clean" would hide that something goes away."""
        deleted = [title_of(result.manifest) for result in self.results if _is_quiet_deletion(result)]
        others = (result for result in self.results if not _is_quiet_deletion(result))
        counts = Counter("undecided" if result.undecided else result.decision.verdict for result in others)
        parts = [f"{counts[verdict]} {words}" for verdict, words in _VERDICT_WORDS.items() if counts[verdict]]
        if deleted:
            parts.append(f"{len(deleted)} deleted ({listed(deleted, 5, whole=self.verbose)})")
        summary = f"{counted(len(self.results), 'object')} judged"
        if self._rules:
            summary += printable(f" by {', '.join(self._rules)}")
        if parts:
            summary += f": {', '.join(parts)}"
        if self.unjudged and self.results:
            summary += f"; no policy judges the other {self.unjudged.total()}"
        return summary

    def publish(self, output: str) -> None:
        show(import_module(f"webhook.cli.output.formats.{output}").render(self))
        self.conclude()

    def conclude(
        self, *, crashes: Iterable[Crash] = (), needed_kinds: Collection[Kind] = (), expects_results: bool = True
    ) -> None:
        """Say what the results do not cover, and exit. `crashes` and `needed_kinds` belong to no single result."""
        if expects_results and not self.results:
            self._note_nothing_judged()
        decisions = [result.decision for result in self.results]
        gaps.note_unchecked(decisions, self.verbose)
        needed = set(needed_kinds).union(*(decision.needed_kinds for decision in decisions))
        gaps.note_missing_kinds(needed, self._setup.state, self.verbose)
        other_crashes = [describe_crash(crash) for crash in crashes]
        own_crashes = [f"{result.title}: {error}" for result in self.results for error in result.errors]
        _show_crashes([*own_crashes, *other_crashes])
        if self.input_errors:
            raise CommandError("\n".join(self.input_errors))
        if other_crashes or any(result.errors and not result.decision.denied for result in self.results):
            raise click.exceptions.Exit(CommandError.exit_code)
        has_expired = bool(self.expired_exceptions) and self.fail_on == "warn"
        raise click.exceptions.Exit(int(has_expired or any(map(self.fails, self.results))))

    def _note_nothing_judged(self) -> None:
        kinds = listed([kind for kind, _ in self.unjudged.most_common()])
        found = f"no policy applies to the {counted(self.unjudged.total(), 'object')} found ({kinds})"
        note(f"nothing to judge: {found if self.unjudged else 'no manifests that concern usher were found'}")

    def expiry_messages(self) -> list[str]:
        return [
            printable(f"{exception} expired on {exception.until}, so it is ignored; remove it, or set a later `until`")
            for exception in self.expired_exceptions or ()
        ]


def _is_quiet_deletion(result: Result) -> bool:
    return result.is_deletion and not (result.decision.findings or result.undecided)


def _matching(globs: Sequence[str], rule_ids: Collection[str]) -> set[str]:
    """A glob that matches nothing would report a clean cluster."""
    matching = set()
    for glob in globs:
        its_own = {rule for rule in rule_ids if fnmatchcase(rule, glob) or rule.partition(".")[0] == glob}
        if not its_own:
            raise CommandError(f"--rule: there is no rule {quoted(glob)}{did_you_mean(glob, rule_ids)}")
        matching |= its_own
    return matching


def _only_of(rule_ids: Collection[str], decision: Decision) -> Decision:
    findings = tuple(finding for finding in decision.findings if finding.rule in rule_ids)
    return msgspec.structs.replace(
        decision,
        findings=findings,
        denied=any(finding.severity == "deny" for finding in findings),
        unchecked=tuple((rule, reason) for rule, reason in decision.unchecked if rule in rule_ids),
    )


def describe_crash(crash: Crash) -> str:
    return printable(f"{crash.where} failed with {crash.error!r}")


def _show_crashes(crashes: Sequence[str]) -> None:
    if crashes:
        more = [f"and {len(crashes) - _MOST_CRASHES} more"] if len(crashes) > _MOST_CRASHES else []
        advice = "a policy has a bug, so its verdict is missing; report it, or turn the rule off with --config"
        CommandError("\n".join([*crashes[:_MOST_CRASHES], *more, advice])).show()
