"""The two outputs of `usher explain`."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import click
import msgspec

from policies.engine import Block, Grid, Prediction, Tree
from policies.engine.explaining import Standing
from policies.engine.phrasing import describe_prediction, noun_of, prediction_as_json
from policies.engine.text import counted
from policies.engine.views import Document
from webhook.cli.output.drawing import drawn
from webhook.cli.output.formats.json import dumps, entry_of
from webhook.cli.output.formats.text import COLOURS, finding_lines
from webhook.cli.output.report import Result

_MOST_ROWS = 20


class Explained(NamedTuple):
    result: Result
    standing: Standing

    @property
    def blocks(self) -> list[Block]:
        return [*self.result.decision.explanation, *self.standing.blocks]


def as_json(explained: Sequence[Explained]) -> str:
    """An entry of `check`, with three more keys."""
    return dumps({"results": [_entry(each) for each in explained]})


def as_text(explained: Sequence[Explained], whole: bool) -> str:
    return "\n\n".join(_text(each, whole) for each in explained)


def _entry(explained: Explained) -> Document:
    return entry_of(explained.result) | {
        "predictions": [prediction_as_json(prediction) for prediction in explained.standing.predictions],
        "targetOf": [prediction_as_json(prediction) for prediction in explained.standing.target_of],
        "explanation": [_block_as_json(block) for block in explained.blocks],
    }


def _block_as_json(block: Block) -> Document:
    if isinstance(block, Grid):
        return {"type": "table", **msgspec.structs.asdict(block)}
    return (
        {"type": "tree", **msgspec.to_builtins(block)} if isinstance(block, Tree) else {"type": "line", "text": block}
    )


def _text(explained: Explained, whole: bool) -> str:
    result, decision = explained.result, explained.result.decision
    heading = click.style(result.title, bold=True)
    if result.undecided:
        heading += ": no verdict"
    elif decision.judged:
        heading += f": {click.style(decision.verdict, fg=COLOURS[decision.verdict], bold=True)}"
    facts = [f"{name}: {msgspec.json.encode(value).decode()}" for name, value in decision.facts.items()]
    blocks = [*_predictions(explained, whole), *explained.blocks, *_other_side(explained), *facts]
    if not (blocks or decision.judged):
        blocks = ["Nothing that usher predicts involves this object."]
    body = drawn(blocks if whole else _shortened(blocks))
    return "\n".join(filter(None, [heading, body, *finding_lines(result)]))


def _predictions(explained: Explained, whole: bool) -> Iterator[Block]:
    identity, others = explained.result.manifest.identity, []
    for prediction in explained.standing.predictions:
        line = ("later: " if prediction.when == "later" else "") + describe_prediction(prediction, whole)
        if prediction.subject != identity:
            others.append((str(prediction.subject), line))
            continue
        yield line
        # A family's own blocks give the same reasons, with more columns.
        if not explained.blocks and prediction.when == "now":
            yield from _reasons(prediction)
    if others:
        yield Grid("", ("Object", "Prediction"), others)


def _reasons(prediction: Prediction) -> Iterator[Grid]:
    if prediction.excluded or any(target.reason for target in prediction.targets.values()):
        chosen = [(name, "yes", target.reason) for name, target in sorted(prediction.targets.items())]
        excluded = [(name, "no", reason) for name, reason in sorted(prediction.excluded.items())]
        noun = noun_of(prediction)
        yield Grid("", (noun[:1].upper() + noun[1:], "Chosen", "Why"), [*chosen, *excluded])


def _other_side(explained: Explained) -> Iterator[Grid]:
    name = explained.result.manifest.key[1]
    rows = []
    for prediction in explained.standing.target_of:
        target = prediction.targets[name]
        when = ("later" if prediction.when == "later" else "", "uncertain" if prediction.doubt else "")
        amount = "" if target.amount is None else str(target.amount)
        rows.append((str(prediction.subject), amount, "; ".join(filter(None, (*when, target.reason)))))
    if rows:
        columns = ("Object", "Amount", "Why")
        used = [index for index in range(len(columns)) if any(row[index] for row in rows)]
        yield Grid("What reaches it", [columns[i] for i in used], [[row[i] for i in used] for row in rows])


def _shortened(blocks: Sequence[Block]) -> Iterator[Block]:
    for block in blocks:
        if isinstance(block, Grid) and len(block.rows) > _MOST_ROWS:
            yield Grid(block.title, block.columns, block.rows[:_MOST_ROWS])
            yield f"and {counted(len(block.rows) - _MOST_ROWS, 'more row')}; --verbose lists all"
        else:
            yield block
