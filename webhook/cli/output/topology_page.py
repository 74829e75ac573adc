"""The forest of HyperNodes as one HTML page, with no script and nothing to load."""

import html
from collections.abc import Iterator, Sequence
from importlib.resources import files

from policies.engine.text import counted, listed, printable
from policies.volcano.hypernode.overview import HyperNodeSummary, NodeSummary, Overview, Totals
from webhook.cli.output.topology import describe_name, describe_tier, describe_totals, summary_of

_MOST_SQUARES = 256
_NAMES_SHOWN = 8
# A longer list starts folded, so that the picture stays on the first screen.
_MOST_ROWS_OPEN = 8
# With more HyperNodes, a leaf shows only its name and its squares.
_MOST_ROOMY_BOXES = 80

_HEAD = """<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Network topology</title>"""

_LEGEND = (
    '<p class="legend"><span><i></i> Node</span><span><i class="cordoned"></i> cordoned</span>'
    '<span><i class="outside"></i> in no HyperNode</span><span>Point at a square or a name for details.</span></p>'
)


def as_html(overview: Overview) -> str:
    style = files(__package__).joinpath("topology_page.css").read_text(encoding="utf-8")
    lines = [
        _HEAD,
        f"<style>\n{style}</style>",
        f"<h1>Network topology</h1><p>{_text(summary_of(overview))}</p>",
        *_remarks(overview),
        _LEGEND,
        f'<main class="row{" dense" if len(overview.hypernodes) > _MOST_ROOMY_BOXES else ""}">',
        *_boxes(overview.hypernodes),
        "</main>",
        *_unplaced(overview),
        "</html>",
    ]
    return "\n".join(lines)


def _text(value: str) -> str:
    return html.escape(printable(value)).encode("ascii", "xmlcharrefreplace").decode()


def _badge(flag: str) -> str:
    return f'<span class="badge {flag}">{flag}</span>'


def _remarks(overview: Overview) -> Iterator[str]:
    rows = [
        f'<tr><td>{_badge(remark.flag)}<td><a href="#h{i}">{_text(describe_name(hypernode))}</a>'
        f"<td>{_text(remark.message)}"
        for i, hypernode in enumerate(overview.hypernodes)
        for remark in hypernode.remarks
    ]
    if overview.unplaced:
        link = f'<a href="#outside">{counted(overview.unplaced_count, "Node")}</a>'
        rows.append(f"<tr><td>{_badge('outside')}<td>{link}<td>in no HyperNode")
    if rows:
        yield f"<details{' open' if len(rows) <= _MOST_ROWS_OPEN else ''}>"
        yield f"<summary>{counted(len(rows), 'thing')} to look at</summary><table>"
        yield from rows
        yield "</table></details>"


def _boxes(hypernodes: Sequence[HyperNodeSummary]) -> Iterator[str]:
    """Each HyperNode is a box that holds its Nodes and the boxes of its children."""
    still_open = 0
    for i, hypernode in enumerate(hypernodes):
        yield "</div></section>" * (still_open - hypernode.depth) + _opening(i, hypernode)
        still_open = hypernode.depth + 1
    yield "</div></section>" * still_open


def _opening(i: int, hypernode: HyperNodeSummary) -> str:
    flags = [remark.flag for remark in hypernode.remarks]
    classes = " ".join(["parent" if hypernode.children else "leaf", *flags])
    heading = hypernode.label_value or hypernode.name
    tier = f"tier {describe_tier(hypernode)}"
    totals = describe_totals(hypernode.totals)
    tooltip = "; ".join([hypernode.name, tier, totals, *(remark.message for remark in hypernode.remarks)])
    caption = _text(f"{tier}: {totals}") if hypernode.children else _leaf_caption(hypernode.totals)
    return (
        f'<section id="h{i}" class="{classes}">'
        f'<header title="{_text(tooltip)}"><b>{_text(heading)}</b> {" ".join(map(_badge, flags))} '
        f"<small>{caption}</small></header>"
        f'{_squares(hypernode.own_nodes)}<div class="row">'
    )


def _leaf_caption(totals: Totals) -> str:
    nodes = counted(totals.nodes, "Node") + (f", {totals.cordoned} cordoned" if totals.cordoned else "")
    usable = f"{totals.usable_gpus} of " if totals.usable_gpus < totals.gpus else ""
    return f"{nodes}<br>{usable}{counted(totals.gpus, 'GPU')}" if totals.gpus else nodes


def _squares(nodes: Sequence[NodeSummary], style: str = "") -> str:
    if not nodes:
        return ""
    squares = []
    for node in nodes[:_MOST_SQUARES]:
        tooltip = f"{node.name}: {counted(node.gpus, 'GPU')}{', cordoned' if node.cordoned else ''}"
        squares.append(f'<i class="{"cordoned" if node.cordoned else style}" title="{_text(tooltip)}"></i>')
    more = f"<small>and {len(nodes) - _MOST_SQUARES} more</small>" if len(nodes) > _MOST_SQUARES else ""
    return f'<div class="nodes">{"".join(squares)}{more}</div>'


def _unplaced(overview: Overview) -> Iterator[str]:
    if not overview.unplaced:
        return
    yield f'<h2 id="outside">{counted(overview.unplaced_count, "Node")} in no HyperNode</h2><div class="row">'
    for group in overview.unplaced:
        names = [node.name for node in group.nodes]
        yield f'<section class="outside"><header><b>{_text(describe_totals(group.totals))}</b></header>'
        yield _squares(group.nodes, "outside")
        if group.near_miss:
            yield f"<p>{_text(group.near_miss)}</p>"
        if len(names) > _NAMES_SHOWN:
            yield f"<details><summary>{_text(listed(names, _NAMES_SHOWN))}</summary>"
            yield f"<small>{_text(', '.join(names[_NAMES_SHOWN:]))}</small></details>"
        else:
            yield f"<small>{_text(', '.join(names))}</small>"
        yield "</section>"
    yield "</div>"
