"""Predictions and effects as text and as JSON. Previews, `plan`, `explain` and the guard all word them here."""

from collections.abc import Collection, Iterator, Sequence
from heapq import nsmallest
from typing import NamedTuple

from policies.engine.kinds import ObjectId
from policies.engine.predictions import CLUSTERS, DOMAINS, ENABLED, NODE_CLAIMS, NODES, Effect, Prediction
from policies.engine.text import counted, listed, printable
from policies.engine.views import Document

# How many names a line shows, and how many subjects a preview.
_NAMES_SHOWN = 5
_SUBJECTS_SHOWN = 3


class _Words(NamedTuple):
    noun: str
    verbs: tuple[str, str] = ("gains", "loses")
    # How many targets a preview lists.
    shown: int = _NAMES_SHOWN


_WORDS = {
    CLUSTERS: _Words("cluster", shown=8),
    NODES: _Words("Node"),
    DOMAINS: _Words("HyperNode"),
    NODE_CLAIMS: _Words("node", ("spared", "replaced")),
    ENABLED: _Words("controller", ("starts", "stops"), shown=50),
}


def _words(prediction: Prediction) -> _Words:
    usual = _WORDS.get(prediction.about) or _Words("target")
    return _Words(prediction.noun or usual.noun, prediction.verbs or usual.verbs, usual.shown)


def noun_of(prediction: Prediction) -> str:
    return _words(prediction).noun


def describe_prediction(prediction: Prediction, whole: bool = False) -> str:
    """`3 of 12 clusters: a=4, b=2, c=1`."""
    return _joined(
        prediction.headline or _standing(prediction, None, whole), prediction.note, _uncertainty(prediction.doubt)
    )


def describe_effect(effect: Effect, whole: bool = False) -> str:
    """`16 -> 5 clusters; loses a, b and 9 more`. With `whole`, every name is listed."""
    note, uncertainty = effect.latest.note, _uncertainty(effect.doubt)
    if effect.when == "later":
        return _joined(f"later: {note or 'a later event'} {', and '.join(_moves(effect, whole, False))}", uncertainty)
    if effect.after and effect.after.headline:
        return _joined(effect.after.headline, note, uncertainty)
    if effect.about == NODE_CLAIMS:
        return _joined(_replacement(effect, whole), uncertainty)
    noun = noun_of(effect.latest)
    before, after = (len(each.targets) if each else 0 for each in (effect.before, effect.after))
    fits = "could fit in " if effect.about == DOMAINS else ""
    if effect.before is None:
        headline = _standing(effect.latest, None, whole)
    elif effect.after is None and effect.about == CLUSTERS:
        headline = f"removed from {counted(before, noun)}: {_names(effect.lost, whole)}"
    else:
        size = counted(after, noun) if before == after else f"{before} -> {counted(after, noun)}"
        headline = "; ".join([fits + size, *_moves(effect, whole, bool(effect.doubt))])
    return _joined(headline, note, uncertainty)


def preview_of(effects: Sequence[Effect], written: ObjectId) -> str:
    """One line for a dry run: the written object itself first, then the subjects that move."""
    ranked = sorted(effects, key=lambda each: (each.subject != written, each.when == "later", not each.moves))
    parts = [_previewed(effect, named=effect.subject != written) for effect in ranked[:_SUBJECTS_SHOWN]]
    if len(ranked) > _SUBJECTS_SHOWN:
        parts.append(f"and {len(ranked) - _SUBJECTS_SHOWN} more")
    return "; ".join(parts)


def effect_as_json(effect: Effect) -> Document:
    """The form that `plan -o json` prints, and that users' policies read as `effects`."""
    before, after = effect.before, effect.after
    amounts = {"before": _sorted_amounts(before), "after": _sorted_amounts(after)}
    return {
        **_subject_as_json(effect.latest),
        "certain": not effect.doubt,
        "before": sorted(before.targets) if before else [],
        "after": sorted(after.targets) if after else [],
        "amounts": amounts if any(amounts.values()) else None,
        "causes": sorted(cause.path for cause in effect.causes),
        "message": describe_effect(effect, whole=True),
    }


def prediction_as_json(prediction: Prediction) -> Document:
    return {
        **_subject_as_json(prediction),
        "certain": prediction.certain,
        "targets": [
            {"name": name, "amount": target.amount, "reason": target.reason}
            for name, target in sorted(prediction.targets.items())
        ],
        "excluded": [{"name": name, "reason": reason} for name, reason in sorted(prediction.excluded.items())],
        "message": describe_prediction(prediction, whole=True),
    }


def _subject_as_json(prediction: Prediction) -> Document:
    subject = prediction.subject
    return {
        "apiVersion": prediction.api_version,
        "kind": subject.kind,
        "namespace": subject.namespace,
        "name": subject.name,
        "about": prediction.about,
        "when": prediction.when,
    }


def _sorted_amounts(prediction: Prediction | None) -> dict[str, int]:
    return dict(sorted(prediction.amounts.items())) if prediction else {}


def _previewed(effect: Effect, named: bool) -> str:
    """Unlike a plan, a preview also says where a subject is when nothing moves."""
    is_replacement = effect.about == NODE_CLAIMS and effect.moves
    if effect.after is None or effect.after.headline or effect.when == "later" or is_replacement:
        line = describe_effect(effect)
    else:
        moves = _moves(effect, False, bool(effect.doubt)) if effect.before else ()
        standing = _standing(effect.after, effect.before, False)
        line = _joined(standing, *moves, effect.after.note, _uncertainty(effect.doubt))
    return f"{printable(str(effect.subject))}: {line}" if named else line


def _standing(prediction: Prediction, before: Prediction | None, whole: bool) -> str:
    words, count = _words(prediction), len(prediction.targets)
    size = counted(count, words.noun)
    if prediction.total is not None:
        size = f"{count} of {counted(prediction.total, words.noun)}"
    elif before and len(before.targets) != count:
        size += f" (was {len(before.targets)})"
    if prediction.about == DOMAINS:
        size = f"could fit in {size}"
    elif prediction.about == NODE_CLAIMS and not prediction.noun:
        size += " stays" if count == 1 else " stay"
    shown = nsmallest(count if whole else words.shown, prediction.targets)
    amounts = [prediction.targets[name].amount for name in shown]
    names = [name if amount is None else f"{name}={amount}" for name, amount in zip(shown, amounts, strict=True)]
    more = f" and {count - len(shown)} more" if count > len(shown) else ""
    return f"{size}: {', '.join(names)}{more}" if names else size


def _moves(effect: Effect, whole: bool, doubtful: bool) -> Iterator[str]:
    words = _words(effect.latest)
    for verb, names in zip(words.verbs, (effect.gained, effect.lost), strict=True):
        if names:
            yield f"{'probably ' if doubtful else ''}{verb} {_names(names, whole or effect.about == ENABLED)}"
    if effect.resized and effect.before and effect.after:
        old, new = effect.before.targets, effect.after.targets
        changes = [f"{name} {old[name].amount} -> {new[name].amount}" for name in effect.resized]
        yield f"changes {_names(changes, whole)}"


def _replacement(effect: Effect, whole: bool) -> str:
    """The targets are the NodeClaims that stay, but people think of the nodes that go."""
    words, clauses = _words(effect.latest), []
    if effect.lost and effect.before:
        had = len(effect.before.targets)
        are = "may be" if effect.doubt else "is" if len(effect.lost) == 1 else "are"
        pace = f", {effect.latest.note}" if effect.latest.note else ""
        names = f" ({_names(effect.lost, whole)})" if whole else ""
        clauses.append(f"{len(effect.lost)} of {counted(had, words.noun)} {are} {words.verbs[1]}{pace}{names}")
    if effect.gained:
        are = "is" if len(effect.gained) == 1 else "are"
        clauses.append(
            f"{counted(len(effect.gained), words.noun)} {are} {words.verbs[0]}: {_names(effect.gained, whole)}"
        )
    return "; ".join(clauses)


def _uncertainty(doubt: str) -> str:
    return f"uncertain: {doubt}" if doubt else ""


def _names(names: Collection[str], whole: bool) -> str:
    return listed(names, len(names) if whole else _NAMES_SHOWN)


def _joined(*clauses: str) -> str:
    return printable("; ".join(filter(None, clauses)))
