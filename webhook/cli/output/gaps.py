"""Notes on what a run could not check, so that silence is not taken for a pass."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable

from policies.engine import Decision, Kind
from policies.engine.text import counted, listed
from webhook.cli.errors import note
from webhook.cli.inputs.state import KnownState

_MOST_REASONS = 8
_MOST_RULES = 3
_MOST_KINDS = 12


def note_unchecked(decisions: Iterable[Decision], verbose: bool) -> None:
    rules: defaultdict[str, set[str]] = defaultdict(set)
    objects: Counter[str] = Counter()
    for decision in decisions:
        for rule, reason in decision.unchecked:
            rules[reason].add(rule)
        objects.update({reason: 1 for _, reason in decision.unchecked})
    shown = objects.most_common(None if verbose else _MOST_REASONS)
    for reason, number in shown:
        names = listed(sorted(rules[reason]), _MOST_RULES, whole=verbose)
        note(f"not checked on {counted(number, 'object')}: {names} ({reason})")
    if len(objects) > len(shown):
        note(f"not checked for {counted(len(objects) - len(shown), 'more reason')}; --verbose lists all")


def note_missing_kinds(needed: Collection[Kind], state: KnownState, verbose: bool = False) -> None:
    """`needed` are the kinds from whose objects, or their absence, the run concluded or would have."""
    if needed and not state.is_given:
        note("--state or --cluster gives usher the cluster's objects")
    absent = sorted({kind.name for kind in state.absent_from_plain_files(needed)})
    if absent:
        kinds = listed(absent, _MOST_KINDS, whole=verbose)
        note(
            f"--state holds no objects of some kinds that matter ({kinds}), "
            "so the cluster is taken to have none; "
            "if it has some, add them, or run `usher snapshot` against the cluster"
        )
