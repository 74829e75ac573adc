"""The forest of HyperNodes as text and as JSON."""

from collections.abc import Iterator, Sequence

import click

from policies.engine.text import counted, listed, printable
from policies.engine.views import Document
from policies.volcano.hypernode.overview import HyperNodeSummary, Overview, Totals
from webhook.cli.output.formats.json import dumps

_COLUMNS = ("HYPERNODE", "TIER", "NODES", "CORDONED", "USABLE GPUS", "ALL GPUS")
_FIRST_NUMBER_COLUMN = 2
_DEEPEST_INDENT = 16
_NAMES_SHOWN = 5
_GROUPS_SHOWN = 20


def describe_totals(totals: Totals) -> str:
    """`16 Nodes, 2 cordoned, 112 of 128 GPUs usable`."""
    parts = [counted(totals.nodes, "Node")]
    if totals.cordoned:
        parts.append(f"{totals.cordoned} cordoned")
    if totals.usable_gpus < totals.gpus:
        parts.append(f"{totals.usable_gpus} of {counted(totals.gpus, 'GPU')} usable")
    elif totals.gpus:
        parts.append(counted(totals.gpus, "GPU"))
    return ", ".join(parts)


def describe_name(hypernode: HyperNodeSummary) -> str:
    return f"{hypernode.name} ({hypernode.label_value})" if hypernode.label_value else hypernode.name


def describe_tier(hypernode: HyperNodeSummary) -> str:
    number = "none" if hypernode.tier is None else str(hypernode.tier)
    return f"{number} ({hypernode.tier_name})" if hypernode.tier_name else number


def summary_of(overview: Overview) -> str:
    outside = overview.unplaced_count
    placed = f"; {counted(outside, 'Node')} in no HyperNode" if outside else ""
    return f"{counted(len(overview.hypernodes), 'HyperNode')}; {describe_totals(overview.totals)}{placed}"


def as_text(overview: Overview, verbose: bool) -> str:
    if not overview.hypernodes:
        return f"There are no HyperNodes; {describe_totals(overview.totals)}"
    sections = (_table(overview.hypernodes), _detached(overview), _unplaced(overview, verbose), [summary_of(overview)])
    return "\n\n".join(filter(None, map("\n".join, sections)))


def _table(hypernodes: Sequence[HyperNodeSummary]) -> Iterator[str]:
    rows = [_cells(hypernode) for hypernode in hypernodes]
    widths = [max(map(len, column)) for column in zip(_COLUMNS, *rows, strict=True)]

    def aligned(cells: Sequence[str]) -> str:
        return "  ".join(
            cell.ljust(widths[i]) if i < _FIRST_NUMBER_COLUMN else cell.rjust(widths[i]) for i, cell in enumerate(cells)
        )

    yield click.style(aligned(_COLUMNS), bold=True)
    for hypernode, cells in zip(hypernodes, rows, strict=True):
        remarks = "; ".join(f"{remark.flag}: {remark.message}" for remark in hypernode.remarks)
        yield f"{aligned(cells)}  {click.style(printable(remarks), fg='yellow')}" if remarks else aligned(cells)


def _cells(hypernode: HyperNodeSummary) -> list[str]:
    totals = hypernode.totals
    return [
        "  " * min(hypernode.depth, _DEEPEST_INDENT) + printable(describe_name(hypernode)),
        printable(describe_tier(hypernode)),
        *map(str, (totals.nodes, totals.cordoned, totals.usable_gpus, totals.gpus)),
    ]


def _detached(overview: Overview) -> Iterator[str]:
    detached = [hypernode for hypernode in overview.hypernodes if hypernode.is_detached]
    if detached:
        yield click.style(f"{counted(len(detached), 'HyperNode')} without a parent, below the top tier:", bold=True)
    for hypernode in detached:
        details = f"tier {describe_tier(hypernode)}, {describe_totals(hypernode.totals)}"
        yield printable(f"  {describe_name(hypernode)}: {details}")


def _unplaced(overview: Overview, verbose: bool) -> Iterator[str]:
    if overview.unplaced:
        yield click.style(f"{counted(overview.unplaced_count, 'Node')} in no HyperNode:", bold=True)
    shown = overview.unplaced if verbose else overview.unplaced[:_GROUPS_SHOWN]
    for group in shown:
        names = listed([node.name for node in group.nodes], _NAMES_SHOWN, whole=verbose)
        yield printable(f"  {names} ({describe_totals(group.totals)})")
        if group.near_miss:
            yield click.style(printable(f"    {group.near_miss}"), fg="yellow")
    others = sum(len(group.nodes) for group in overview.unplaced[len(shown) :])
    if others:
        yield f"  and {others} more; --verbose lists all"


def as_json(overview: Overview) -> str:
    unplaced = [
        {"name": node.name, "cordoned": node.cordoned, "gpus": node.gpus, "nearMiss": group.near_miss or None}
        for group in overview.unplaced
        for node in group.nodes
    ]
    document = {
        "totals": _totals_as_json(overview.totals),
        "hyperNodes": [_hypernode_as_json(hypernode) for hypernode in overview.hypernodes],
        "detached": [hypernode.name for hypernode in overview.hypernodes if hypernode.is_detached],
        "unplacedNodes": unplaced,
    }
    return dumps(document)


def _hypernode_as_json(hypernode: HyperNodeSummary) -> Document:
    return {
        "name": hypernode.name,
        "tier": hypernode.tier,
        "tierName": hypernode.tier_name,
        "labelValue": hypernode.label_value,
        "parents": hypernode.parents,
        "children": hypernode.children,
        "ownNodes": [node.name for node in hypernode.own_nodes],
        **_totals_as_json(hypernode.totals),
        "remarks": [{"flag": remark.flag, "message": remark.message} for remark in hypernode.remarks],
    }


def _totals_as_json(totals: Totals) -> Document:
    return {"nodes": totals.nodes, "cordoned": totals.cordoned, "gpus": totals.gpus, "usableGpus": totals.usable_gpus}
