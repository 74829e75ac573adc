"""What a rule is given."""

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any, ClassVar, Generic, TypeVar

from policies.engine.decoding import document_of
from policies.engine.explanation import Block
from policies.engine.findings import Unchecked
from policies.engine.kinds import Key, Ref
from policies.engine.lazy import lazy
from policies.engine.predictions import Effect, Prediction
from policies.engine.request import Request
from policies.engine.settings import Config
from policies.engine.state import State
from policies.engine.text import listed
from policies.engine.views import Document, Object

V_co = TypeVar("V_co", bound=Object, covariant=True)

Facts = dict[str, Any]


class Review(Generic[V_co]):
    """One object under one policy. Subclass it to hold, as `lazy` attributes, what several rules derive.

    `obj` is the new object, or on DELETE the stored one. `old` is set on UPDATE only. The state may or may not
    hold some version of the object itself, so rules ignore the row at `key` and use `obj` in its place.
    """

    # The engine sets this on each review of a write.
    find_effects: Callable[[], Sequence[Effect | Unchecked]] | None = None
    # Every key that `facts` may give. With them, a misspelt fact in a user's policy is an error at load.
    fact_names: ClassVar[tuple[str, ...]] = ()

    def __init__(
        self,
        request: Request,
        obj: V_co,
        old: V_co | None,
        state: State,
        config: Config,
        earlier: "tuple[Review[Any], ...]" = (),
    ) -> None:
        self.request = request
        self.obj = obj
        self.old = old
        self.state = state
        self.config = config
        self._earlier = earlier

    @property
    def key(self) -> Key:
        return self.request.namespace, self.obj.metadata.name

    @lazy
    def document(self) -> Document:
        """`obj` with all its fields. Slower than the view."""
        document: Document = document_of(self.request.object or self.request.old_object or b"{}")
        return document

    @lazy
    def old_document(self) -> Document | None:
        """`old` with all its fields."""
        document: Document | None = (
            document_of(self.request.old_object) if self.old and self.request.old_object else None
        )
        return document

    @lazy
    def known_facts(self) -> Facts:
        """The facts of the policies that ran before this one. The built-in ones run first."""
        return {name: value for review in self._earlier for name, value in review.facts().items()}

    @lazy
    def effects(self) -> Sequence[Effect]:
        """What this write moves, as `usher plan` lists it. It is costly, and empty in an audit."""
        return [effect for effect in self._predicted if isinstance(effect, Effect) and effect.moves]

    @property
    def effect_gaps(self) -> list[Unchecked]:
        """Why `effects` may lack some, such as missing state."""
        return [gap for gap in self._predicted if isinstance(gap, Unchecked)]

    @lazy
    def _predicted(self) -> Sequence[Effect | Unchecked]:
        return self.find_effects() if self.find_effects else ()

    def listed(self, names: Collection[str], most: int = 5) -> str:
        """`a, b, c and 4 more`, or with `--verbose` all of them."""
        return listed(names, most, whole=self.request.verbose)

    def applies(self) -> bool:
        """False for an object that is none of this policy's business: it gets no finding and no patch."""
        return True

    def facts(self) -> Facts:
        """Derived values, as JSON. One that the state is too incomplete to give is left out."""
        return {}

    def facts_rest_on(self) -> Iterable[Ref]:
        """The cached objects that `facts` come from. The server reads them live before a policy denies on a fact.

        `Ref.every(kind)` stands for all objects of a kind, also those that the cache has not seen yet.
        """
        return ()

    def predictions(self) -> Iterable[Prediction]:
        """What the object does in this state. The engine compares the old version's with the new one's.

        Where the answer depends on history, or on objects that no policy judges, write a `Predictor` instead.
        """
        return ()

    def may_lose_everything(self) -> bool:
        """Whether this update could leave a workload on no cluster, judging by what the rules have worked out.

        Without a guard, a real write at admission is predicted only if this is true.
        """
        return False

    def preview(self) -> str | None:
        """What a server-side dry run should say beyond the predictions, in one line."""
        return None

    def audit_annotations(self) -> dict[str, str]:
        """Keys and values for the API server's audit log."""
        return {}

    def explain(self) -> Iterable[Block]:
        return ()
