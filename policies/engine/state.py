"""What is known of the cluster: slim rows by table, the indexes that follow them, and how far they can be trusted."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Generic, TypeVar

from policies.engine.decoding import decode
from policies.engine.kinds import Key, Kind, Ref
from policies.engine.views import Json

Row = TypeVar("Row")
V = TypeVar("V")
SomeIndex = TypeVar("SomeIndex", bound="Index")

# Called with the key, the old row and the new row. None stands for no row.
Follower = Callable[[Key, Row | None, Row | None], None]


class Table(Generic[Row]):
    """Declares that a family watches a kind, and what it keeps of each object.

    `keep` runs once per event, so parsing belongs there. It returns None for an object of no interest. Rows are
    compared with `==` and never changed, so an event that changes no kept field costs the indexes nothing.
    With `only_with`, the kind is watched only in clusters that serve that other kind.
    """

    def __init__(
        self,
        kind: Kind,
        view: type[V],
        keep: Callable[[V], Row | None],
        *,
        metadata_only: bool = False,
        only_with: Kind | None = None,
    ) -> None:
        self.kind = kind
        self.metadata_only = metadata_only
        self.only_with = only_with
        self._view = view
        self._keep = keep

    def row(self, text: Json) -> Row | None:
        return self._keep(decode(text, self._view)[0])


class Index:
    """Something derived from tables. Its constructor calls `state.follow`, which then keeps it current."""

    def __init__(self, state: "State") -> None:
        self.state = state


class State:
    def __init__(self, tables: Iterable[Table[Any]], indexes: Iterable[type[Index]] = ()) -> None:
        self._rows: dict[Table[Any], dict[Key, Any]] = {table: {} for table in tables}
        self._followers: dict[Table[Any], list[Follower[Any]]] = {table: [] for table in self._rows}
        self.tables: dict[Kind, list[Table[Any]]] = {}
        for table in self._rows:
            self.tables.setdefault(table.kind, []).append(table)
        # Kinds of which every object is known, so that absence means something.
        self.complete: set[Kind] = set()
        # Kinds whose watch has been out of touch for too long to deny on.
        self.stale: set[Kind] = set()
        # Tables that are left empty because the cluster does not serve their `only_with` kind.
        self.idle: set[Table[Any]] = set()
        self._indexes: dict[type[Index], Any] = {}
        for index in dict.fromkeys(indexes):
            self._indexes[index] = index(self)

    def rows(self, table: Table[Row]) -> Mapping[Key, Row]:
        """A live view: it stays current."""
        return self._rows[table]

    def index(self, index: type[SomeIndex]) -> SomeIndex:
        found: SomeIndex = self._indexes[index]
        return found

    def follow(self, table: Table[Row], follower: Follower[Row]) -> None:
        """Call `follower` after each later change to a row of `table`."""
        self._followers[table].append(follower)

    def is_complete(self, *kinds: Kind) -> bool:
        return self.complete.issuperset(kinds)

    def is_current(self, *kinds: Kind) -> bool:
        """Complete, and not stale."""
        return self.complete.issuperset(kinds) and self.stale.isdisjoint(kinds)

    def holds(self, ref: Ref) -> bool:
        return any(ref.key in self._rows[table] for table in self.tables.get(ref.kind, ()))

    def keys(self, kind: Kind) -> set[Key]:
        return {key for table in self.tables[kind] for key in self._rows[table]}

    def put(self, ref: Ref, text: Json | None) -> None:
        """Store an object, or with None forget it."""
        for table in self.tables.get(ref.kind, ()):
            self._set(table, ref.key, None if text is None or table in self.idle else table.row(text))

    @contextmanager
    def assuming(self, objects: Mapping[Ref, Json | None]) -> Iterator[None]:
        """Hold these versions for the length of a block, which must not await: only a watch knows the true order."""
        before = [
            (table, ref.key, self._rows[table].get(ref.key))
            for ref in objects
            for table in self.tables.get(ref.kind, ())
        ]
        try:
            for ref, text in objects.items():
                self.put(ref, text)
            yield
        finally:
            for table, key, row in before:
                self._set(table, key, row)

    def _set(self, table: Table[Row], key: Key, row: Row | None) -> None:
        rows = self._rows[table]
        old = rows.get(key)
        if row == old:
            return
        if row is None:
            del rows[key]
        else:
            rows[key] = row
        for follower in self._followers[table]:
            follower(key, old, row)
