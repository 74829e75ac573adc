"""What a rule is given."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from policies.engine.decoding import document_of
from policies.engine.explanation import Block
from policies.engine.kinds import Key
from policies.engine.request import Request
from policies.engine.state import State
from policies.engine.views import Document, Object

if TYPE_CHECKING:
    from policies.engine.config import Config

V_co = TypeVar("V_co", bound=Object, covariant=True)

Facts = dict[str, Any]

if TYPE_CHECKING:
    from functools import cached_property as lazy
else:

    class lazy:  # noqa: N801
        """`functools.cached_property` without the lock that it takes in Python 3.11, which costs more than a rule."""

        def __init__(self, compute: Callable[[Any], Any]) -> None:
            self._compute = compute
            self._name = compute.__name__
            self.__doc__ = compute.__doc__

        def __get__(self, instance: object, owner: type | None = None) -> Any:
            if instance is None:
                return self
            value = instance.__dict__[self._name] = self._compute(instance)
            return value


__all__ = ["Facts", "Review", "lazy"]


class Review(Generic[V_co]):
    """One object under one policy. Subclass it to hold, as `lazy` attributes, what several rules derive.

    `obj` is the new object, or on DELETE the stored one. `old` is set on UPDATE only. The state may or may not
    hold some version of the object itself, so rules ignore the row at `key` and use `obj` in its place.
    """

    def __init__(
        self,
        request: Request,
        obj: V_co,
        old: V_co | None,
        state: State,
        config: "Config",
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

    def applies(self) -> bool:
        """False for an object that is none of this policy's business: it gets no finding and no patch."""
        return True

    def facts(self) -> Facts:
        """Derived values, as JSON. One that the state is too incomplete to give is left out."""
        return {}

    def preview(self) -> str | None:
        """One line on what the object will do, for a server-side dry run."""
        return None

    def explain(self) -> Iterable[Block]:
        return ()
