"""`usher explain`."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import click
import msgspec

from policies.engine import Kind
from policies.engine.batch import Judged, Stored, judge_stored
from policies.engine.decision import Detail
from policies.engine.engine import Engine
from policies.engine.manifest import Manifest
from policies.engine.text import did_you_mean, listed, quoted
from webhook.cli.errors import CommandError
from webhook.cli.inputs.reading import SUFFIXES
from webhook.cli.options import (
    JUDGING,
    Options,
    paths_argument,
    shared_options,
)
from webhook.cli.output.drawing import drawn
from webhook.cli.output.formats.text import COLOURS, finding_lines
from webhook.cli.output.report import Report, Result
from webhook.cli.output.terminal import show
from webhook.cli.setup import Setup

_DETAILS: tuple[Detail, ...] = ("facts", "explanation")


class _Named(NamedTuple):
    kind: Kind
    namespace: str
    name: str


@click.command("explain")
@shared_options(paths_argument(metavar="PATH... | KIND/NAME"), *JUDGING)
def command(options: Options) -> None:
    """Show what an object will do, and why: the clusters it selects, its Nodes, the controllers that start.

    Give manifests, or name an object of --state or --cluster as KIND/NAME or KIND/NAMESPACE/NAME.
    """
    setup = Setup(options)
    named = _named(options.paths[0], setup.engine) if len(options.paths) == 1 else None
    report = Report(setup, _judge_named(named, setup) if named else setup.batch().judge(_DETAILS))
    show("\n\n".join(map(_explained, report.results)))
    report.conclude()


def _named(path: Path, engine: Engine) -> _Named | None:
    """An argument is KIND/NAME if it is no file, and does not look like one."""
    if len(path.parts) not in (2, 3) or path.is_absolute() or os.path.lexists(path) or path.suffix in SUFFIXES:
        return None
    word, *namespace, name = path.parts
    kinds = {
        spelling.lower(): kind
        for kind in engine.judged_kinds
        for spelling in (kind.name, kind.plural, kind.resource, f"{kind.name}.{kind.group}")
    }
    if word.lower() not in kinds:
        raise CommandError(f"{path}: no such file, and usher judges no kind {quoted(word)}{did_you_mean(word, kinds)}")
    return _Named(kinds[word.lower()], "".join(namespace), name)


def _judge_named(named: _Named, setup: Setup) -> Iterator[Judged]:
    if not setup.has_state:
        raise CommandError(f"to find the {named.kind.name} {quoted(named.name)}, give --state or --cluster")
    # Someone who may not list the kind in every namespace may still read the one object.
    wanted = (named.kind.api_version(), named.kind.name, named.namespace, named.name)
    stored = setup.stored(whole=[named.kind], wanted=[wanted])
    manifest = _find(named, stored, setup.namespace)
    return judge_stored(setup.engine, [manifest], stored.state(setup.engine), setup.now, details=_DETAILS)


def _find(named: _Named, stored: Stored, default_namespace: str) -> Manifest:
    """Without a namespace it is the object in the default one, or else the only one of that name."""
    kind, namespace, name = named
    of_kind = [m for m in stored.manifests if m.kind == kind and namespace in ("", m.key[0])]
    found = {manifest.key[0]: manifest for manifest in of_kind if manifest.key[1] == name}
    if not found:
        where = f" in the namespace {quoted(namespace)}" if namespace else ""
        hint = did_you_mean(name, (manifest.key[1] for manifest in of_kind))
        raise CommandError(f"there is no {kind.name} {quoted(name)}{where}{hint}")
    if len(found) > 1 and default_namespace not in found:
        remedy = f"write {kind.name}/NAMESPACE/{name}"
        raise CommandError(f"there is a {kind.name} {quoted(name)} in each of {listed(sorted(found))}; {remedy}")
    return found.get(default_namespace) or next(iter(found.values()))


def _explained(result: Result) -> str:
    decision = result.decision
    facts = [f"{name}: {msgspec.json.encode(value).decode()}" for name, value in decision.facts.items()]
    body = drawn([*decision.explanation, *facts])
    verdict = click.style(decision.verdict, fg=COLOURS[decision.verdict], bold=True)
    heading = f"{click.style(result.title, bold=True)}: {'no verdict' if result.undecided else verdict}"
    return "\n".join(filter(None, [heading, body, *finding_lines(result)]))
