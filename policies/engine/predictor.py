"""How a family says what a change will do."""

from collections.abc import Iterable, Sequence
from typing import ClassVar

from policies.engine.change import Change, Write
from policies.engine.explanation import Block
from policies.engine.findings import Unchecked
from policies.engine.kinds import Kind, ObjectId
from policies.engine.predictions import Effect, Prediction
from policies.engine.request import Request


class Predictor:
    """A model of one upstream controller. One is made for each change, so its constructor should do little."""

    about: ClassVar[str]
    # The kinds whose writes can move its subjects.
    kinds: ClassVar[Sequence[Kind]] = ()
    # It runs only if these kinds are complete, and the guard only warns if one is stale.
    needs: ClassVar[Sequence[Kind]] = ()
    # The kinds whose updates and deletions the webhook must be sent, for the guard to see them.
    guarded: ClassVar[Sequence[Kind]] = ()

    def __init__(self, change: Change) -> None:
        self.change = change
        self.state = change.state

    def is_moved_by(self, write: Write) -> bool:
        """Whether the write is of interest. `effects` is called only if one is."""
        return write.kind in self.kinds

    def models(self, write: Write) -> bool:
        """Whether a lack of effects means that the write moves nothing, rather than that usher cannot tell."""
        return self.is_moved_by(write)

    def is_by_upstream(self, request: Request) -> bool:
        """Whether the writer is one of the upstream's own controllers, which the guard never stops."""
        return False

    def effects(self) -> Iterable[Effect | Unchecked]:
        """`compare(before, after, causes)` for each subject that the change reaches.

        A plan drops the effects that move nothing. Yield them all the same for a written object's own subjects,
        because its preview says where they are. At admission, pay `change.budget` for the work.
        """
        raise NotImplementedError

    def current(self, identity: ObjectId) -> Iterable[Prediction]:
        """For `explain`, with no writes: the predictions as they stand that have this object as subject or target."""
        return ()

    def explain(self, identity: ObjectId) -> Iterable[Block]:
        """For `explain`, with no writes: what else there is to say of an object, also of one that no policy judges."""
        return ()
