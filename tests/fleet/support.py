import pytest

from policies.engine import Grid
from policies.engine.manifest import Manifest
from tests.support import ENGINE, request_for


def cases(arguments, by_name):
    """`parametrize` over a table whose cases have names."""
    return pytest.mark.parametrize(arguments, list(by_name.values()), ids=list(by_name))


def rows_of(blocks):
    """The rows of the one table among the blocks of an explanation, by their first cell."""
    (grid,) = (block for block in blocks if isinstance(block, Grid))
    return {row[0]: dict(zip(grid.columns, row, strict=True)) for row in grid.rows}


def admit(document, state=(), old=None, engine=ENGINE, details=("preview",), **options):
    """Judge as the webhook does: with a budget, and with neither bindings nor whole objects."""
    cached = engine.new_state(watched_only=True)
    for other in state:
        Manifest(other, engine).store(cached)
    cached.complete.update(cached.tables)
    decision = engine.validate(request_for(document, old, engine=engine, **options), cached, details=details)
    for crash in decision.crashes:
        raise crash.error
    return decision
