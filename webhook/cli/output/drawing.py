"""Lines, grids and trees, drawn with Rich. All text goes in as `Text`, so none of it is read as markup."""

import sys
from collections.abc import Iterable

from rich import box, tree
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from policies.engine import Block, Grid, Tree
from policies.engine.text import printable
from webhook.cli.output.terminal import in_colour

# In a pipe a row stays on one line, for grep.
_PIPE_WIDTH = 2000


def drawn(blocks: Iterable[Block]) -> str:
    console = Console(width=None if sys.stdout.isatty() else _PIPE_WIDTH, color_system="auto" if in_colour() else None)
    with console.capture() as capture:
        for block in blocks:
            if isinstance(block, Grid) and block.title:
                console.print(Text(printable(block.title), style="bold"))
            console.print(_renderable(block))
    return "\n".join(line.rstrip() for line in capture.get().splitlines())


def _renderable(block: Block) -> RenderableType:
    if isinstance(block, Grid):
        return _table(block)
    return _tree(block) if isinstance(block, Tree) else _text(block)


def _table(grid: Grid) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for column in grid.columns:
        table.add_column(_text(column), overflow="fold")
    for row in grid.rows:
        table.add_row(*map(_text, row))
    return table


def _tree(root: Tree) -> tree.Tree:
    top = tree.Tree(_text(root.label))
    pending = [(root, top)]
    while pending:
        node, branch = pending.pop()
        pending += [(child, branch.add(_text(child.label))) for child in node.children]
    return top


def _text(text: str) -> Text:
    return Text(printable(text))
