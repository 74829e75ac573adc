"""The preview that KubeFleet and Karmada placements share."""

from collections.abc import Collection

from policies.engine.text import counted, listed

_SHOWN = 8


def chosen_clusters(chosen: Collection[str], total: int) -> str:
    """`3 of 12 clusters: a, b, c`. The names may carry more, such as `a=4`."""
    share = f"{len(chosen)} of {counted(total, 'cluster')}"
    return f"{share}: {listed(chosen, _SHOWN)}" if chosen else share


def gained_and_lost(before: Collection[str], after: Collection[str]) -> str:
    """`; gains a; loses b`, or nothing."""
    changes = (("gains", set(after).difference(before)), ("loses", set(before).difference(after)))
    return "".join(f"; {verb} {listed(sorted(names), _SHOWN)}" for verb, names in changes if names)
