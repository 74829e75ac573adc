"""What an object will do, as data, and the one comparison of before and after. `phrasing.py` makes the text."""

from collections.abc import Iterable, Mapping
from typing import Literal

from msgspec import Struct

from policies.engine.kinds import ObjectId

# What the built-in predictions are about. The guard knows the first three.
CLUSTERS = "clusters"
NODE_CLAIMS = "nodeClaims"
NODES = "nodes"
DOMAINS = "domains"
ENABLED = "enabled"

When = Literal["now", "later"]


class Target(Struct, frozen=True, gc=False):
    """What a subject has at one cluster, Node or other target, and why."""

    amount: int | None = None
    reason: str = ""


_PLAIN = Target()


def targets(names: Iterable[str]) -> dict[str, Target]:
    """Targets that have neither an amount nor a reason."""
    return dict.fromkeys(names, _PLAIN)


class Prediction(Struct, frozen=True, kw_only=True):
    """Where one subject is, or will be. It holds no reference to the state, and nobody changes its mappings."""

    subject: ObjectId
    # The subject's, such as `apps/v1`.
    api_version: str
    about: str
    targets: Mapping[str, Target]
    # "later" is what an unrelated event would set off. `note` then names that event: "its next policy edit".
    when: When = "now"
    # What usher cannot see that the answer rests on, as a clause. It is empty if the answer is certain.
    doubt: str = ""
    # Despite the doubt, at least this many of the lost targets are certain or near certain. The guard counts them.
    surely_lost: int = 0
    # It loses targets only because it follows another subject. The guard judges that one instead.
    only_follows: bool = False
    # A clause on why or how fast, such as "10% at a time: nodeClassRef changes".
    note: str = ""
    # Said instead of the counts and names, where those would mislead.
    headline: str = ""
    # Why each other candidate is not a target. Only `explain` shows it, so leave it out elsewhere if it costs.
    excluded: Mapping[str, str] = {}
    # How many candidates there are, for "3 of 12 clusters".
    total: int | None = None
    # What one target is called, and the verbs for gaining and losing one, where those of `about` do not fit.
    noun: str = ""
    verbs: tuple[str, str] | None = None

    @property
    def certain(self) -> bool:
        return not self.doubt

    @property
    def amounts(self) -> dict[str, int]:
        return {name: target.amount for name, target in self.targets.items() if target.amount is not None}


class Effect(Struct, frozen=True, kw_only=True):
    """One subject before and after a change. `compare` makes it."""

    before: Prediction | None
    after: Prediction | None
    # The later of the two that exists, which says what the effect is about and how to word it.
    latest: Prediction
    gained: tuple[str, ...]
    lost: tuple[str, ...]
    # The targets that stay, with another amount.
    resized: tuple[str, ...]
    # The changed objects that bring it about.
    causes: tuple[ObjectId, ...]
    # A deployer will still fill in or patch one of the causes, as `doubt` says. Nothing is denied for such an effect.
    awaits_deployer: bool = False

    @property
    def subject(self) -> ObjectId:
        return self.latest.subject

    @property
    def about(self) -> str:
        return self.latest.about

    @property
    def when(self) -> When:
        return self.latest.when

    @property
    def doubt(self) -> str:
        return self.latest.doubt or (self.before.doubt if self.before else "")

    @property
    def moves(self) -> bool:
        return bool(self.gained or self.lost or self.resized)

    @property
    def empties(self) -> bool:
        """The subject loses every target that it had, and gains none."""
        return bool(self.lost) and not (self.after and self.after.targets)


def compare(before: Prediction | None, after: Prediction | None, causes: Iterable[ObjectId] = ()) -> Effect:
    """A new subject has no `before`. A deleted one has no `after`, or an empty one that carries a note.

    For a "later" effect, `before` is where the subject stays until then.
    """
    latest = after or before
    if latest is None:
        raise ValueError("there is nothing to compare")
    old = before.targets if before else {}
    new = after.targets if after else {}
    old_amounts = before.amounts if before and after else {}
    return Effect(
        before=before,
        after=after,
        latest=latest,
        gained=tuple(sorted(new.keys() - old.keys())),
        lost=tuple(sorted(old.keys() - new.keys())),
        resized=tuple(
            sorted(name for name, had in old_amounts.items() if name in new and new[name].amount not in (had, None))
        ),
        causes=tuple(sorted(set(causes))),
    )
