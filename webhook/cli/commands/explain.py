"""`usher explain`."""

import os
from pathlib import Path

import click
import msgspec

from policies.engine import State
from policies.engine.batch import Judged, judge_stored
from policies.engine.decision import Detail
from policies.engine.explaining import Explainer
from policies.engine.text import quoted
from webhook.cli.errors import CommandError
from webhook.cli.inputs.naming import ObjectName
from webhook.cli.inputs.walking import SUFFIXES
from webhook.cli.options import JUDGING, Options, paths_argument, shared_options
from webhook.cli.output.explanations import Explained, as_json, as_text
from webhook.cli.output.report import Report, Result
from webhook.cli.output.terminal import show
from webhook.cli.setup import Setup

_DETAILS: tuple[Detail, ...] = ("facts", "effects", "explanation")


@click.command("explain")
@shared_options(paths_argument(metavar="PATH... | KIND/NAME"), *JUDGING)
@click.option("-o", "--output", type=click.Choice(["text", "json"]), default="text", show_default=True)
def command(options: Options, output: str) -> None:
    """Show what an object does, and why: its clusters, its Nodes, or what lands on it.

    Give manifests, or name an object of --state or --cluster as KIND/NAME or KIND/NAMESPACE/NAME.
    """
    name = _name_in(options.paths)
    setup = Setup(msgspec.structs.replace(options, verbose=options.verbose or output == "json"))
    judged, state = _judge_named(name, setup) if name else _judge_files(setup)
    explainer = Explainer(setup.engine, state, setup.now, setup.options.verbose)
    explained = []
    for each in judged:
        standing = explainer.standing(each.manifest.identity, each.decision.effects)
        if name or standing or each.decision.judged or each.decision.crashes:
            result = Result(each.manifest, each.request, each.decision, setup.sources.get(each.manifest))
            explained.append(Explained(result, standing))
    show(as_json(explained) if output == "json" else as_text(explained, options.verbose))
    crashes = [crash for each in explained for crash in each.standing.crashes]
    Report(setup, judged).conclude(crashes=crashes, expects_results=not explained)


def _name_in(paths: tuple[Path, ...]) -> ObjectName | None:
    """A single argument is KIND/NAME if it is not a file, and does not look like one."""
    path = paths[0]
    is_file = path.is_absolute() or os.path.lexists(path) or path.suffix in SUFFIXES
    return None if len(paths) > 1 or is_file or len(path.parts) not in (2, 3) else ObjectName.parse(path.as_posix())


def _judge_files(setup: Setup) -> tuple[list[Judged], State]:
    batch = setup.batch()
    return list(batch.judge(_DETAILS)), batch.state


def _judge_named(name: ObjectName, setup: Setup) -> tuple[list[Judged], State]:
    if not setup.has_state:
        given = quoted("/".join(filter(None, name)))
        raise CommandError(f"there is no file {given}; to find an object of that name, give --state or --cluster")
    engine = setup.engine
    kinds = name.kinds_among(engine.kinds.values())
    # Someone who may not list the kind in every namespace may still read the one object.
    wanted = [(kind.api_version(), kind.name, name.namespace, name.name) for kind in kinds]
    stored = setup.stored(whole=kinds, wanted=wanted)
    manifests = name.find(list(stored.manifests), engine.kinds.values(), setup.namespace)
    state = stored.state(engine)
    judged = judge_stored(engine, manifests, state, setup.now, details=_DETAILS, verbose=setup.options.verbose)
    return list(judged), state
