"""What is known of the cluster: slim rows by table, the indexes that follow them, and how far they can be trusted."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from typing import Any, Generic, NamedTuple, TypeVar

from policies.engine.decoding import decode
from policies.engine.kinds import Key, Kind, ObjectId, Ref
from policies.engine.settings import Config
from policies.engine.views import Document, Json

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

    `watched` says whether the server fills the table, outright or by the configuration. The command line always does.
    With `optional`, a replica that may not list the kind still becomes ready, and rules that need it go unchecked.
    A kind that is new in a release must be optional, because the RBAC of an upgraded installation may lack it.
    """

    def __init__(
        self,
        kind: Kind,
        view: type[V],
        keep: Callable[[V], Row | None],
        *,
        metadata_only: bool = False,
        only_with: Kind | None = None,
        watched: bool | Callable[[Config], bool] = True,
        optional: bool = False,
    ) -> None:
        self.kind = kind
        self.metadata_only = metadata_only
        self.only_with = only_with
        self.optional = optional
        self.view = view
        self._keep = keep
        self._watched = watched

    @property
    def depends_on_config(self) -> bool:
        return callable(self._watched)

    def is_watched(self, config: Config) -> bool:
        return self._watched(config) if callable(self._watched) else self._watched

    def row(self, text: Json) -> Row | None:
        return self._keep(decode(text, self.view)[0])


class StoredObject(NamedTuple):
    document: Document
    # False if fields are missing that the cluster holds, as in a snapshot.
    whole: bool = True


# A table, a key in it, and the row to hold there. None stands for no row.
RowEdit = tuple[Table[Any], Key, Any]


class Index:
    """Something derived from tables. Its constructor calls `state.follow`, which then keeps it current."""

    def __init__(self, state: "State") -> None:
        self.state = state

    def catch_up(self) -> bool:
        """Do a few milliseconds of the work put off under `state.defers_work`. Returns whether more is left."""
        return False


class State:
    def __init__(
        self, tables: Iterable[Table[Any]], indexes: Iterable[type[Index]] = (), unfilled: Collection[Table[Any]] = ()
    ) -> None:
        """The `unfilled` tables can be read, but stay empty: the server does not watch them."""
        self._rows: dict[Table[Any], dict[Key, Any]] = {table: {} for table in tables}
        self._followers: dict[Table[Any], list[Follower[Any]]] = {table: [] for table in self._rows}
        self._subscribers: dict[Table[Any], list[Follower[Any]]] = {table: [] for table in self._rows}
        self.tables: dict[Kind, list[Table[Any]]] = {}
        for table in self._rows:
            if table not in unfilled:
                self.tables.setdefault(table.kind, []).append(table)
        # True while rows are only assumed. What an index learns then must not leave the engine.
        self.is_hypothetical = False
        # Every object that the command line was given, of whatever kind. The server keeps only rows, and has None.
        self.objects: dict[ObjectId, StoredObject] | None = None
        self._objects_by_kind: dict[tuple[str, str], dict[ObjectId, StoredObject]] = {}
        # Whether `objects` is all that the cluster holds, also of kinds that no family declares.
        self.has_every_object = False
        # Kinds of which every object is known, so that absence means something. Rules ask `is_complete`.
        self.complete: set[Kind] = set()
        # Kinds of which the command line's inputs may hold objects, but its state held none.
        self.absent_before: set[Kind] = set()
        # The objects that the command line's inputs create, edit or delete.
        self.written: set[ObjectId] = set()
        # Set only inside `noting_needs`.
        self._needed: set[Kind] | None = None
        # Kinds whose watch has been out of touch for too long to deny on.
        self.stale: set[Kind] = set()
        # Tables that are left empty because the cluster does not serve their `only_with` kind.
        self.idle: set[Table[Any]] = set()
        # Whether indexes may put off long work. Whoever sets this must keep calling `catch_up`.
        self.defers_work = False
        self._indexes: dict[type[Index], Any] = {}
        for index in dict.fromkeys(indexes):
            self._indexes[index] = index(self)

    def add(self, table: Table[Any]) -> None:
        """Take in a table that a reloaded policy needs. It is incomplete until its kind has been listed again."""
        if table not in self._rows:
            self._rows[table], self._followers[table], self._subscribers[table] = {}, [], []
            # A new mapping, because the server may be in the middle of a loop over the old one.
            self.tables = self.tables | {table.kind: [*self.tables.get(table.kind, ()), table]}
            self.complete.discard(table.kind)

    def rows(self, table: Table[Row]) -> Mapping[Key, Row]:
        """A live view: it stays current."""
        return self._rows[table]

    def objects_of(self, group: str, kind: str) -> Mapping[ObjectId, StoredObject]:
        """Those of `objects` that are of one kind. The server has none."""
        return self._objects_by_kind.get((group, kind), {})

    def put_object(self, identity: ObjectId, stored: StoredObject | None) -> None:
        """Keep an object among `objects`, or with None forget it."""
        if self.objects is None:
            return
        for objects in (self.objects, self._objects_by_kind.setdefault((identity.group, identity.kind), {})):
            if stored is None:
                objects.pop(identity, None)
            else:
                objects[identity] = stored

    def index(self, index: type[SomeIndex]) -> SomeIndex:
        found: SomeIndex = self._indexes[index]
        return found

    def catch_up(self) -> bool:
        """Give each index one slice of time for the work that it put off. Returns whether more is left."""
        unfinished = [index for index in self._indexes.values() if index.catch_up()]
        return bool(unfinished)

    def follow(self, table: Table[Row], follower: Follower[Row]) -> None:
        """For indexes: call `follower` after each later change to a row of `table`, assumed ones too."""
        self._followers[table].append(follower)

    def subscribe(self, table: Table[Row], subscriber: Follower[Row]) -> None:
        """For whatever acts on the world: call `subscriber` after each real change, once the indexes are current."""
        self._subscribers[table].append(subscriber)

    def knows(self, table: Table[Any]) -> bool:
        """Whether the table is filled and complete. Its kind may be complete through another table alone."""
        return self.is_complete(table.kind) and table in self.tables.get(table.kind, ()) and table not in self.idle

    def is_complete(self, *kinds: Kind) -> bool:
        if self._needed is not None:
            self._needed.update(kinds)
        return self.complete.issuperset(kinds)

    def incomplete(self, *kinds: Kind) -> set[Kind]:
        """Those of these kinds that are not complete."""
        return {kind for kind in kinds if not self.is_complete(kind)}

    @contextmanager
    def noting_needs(self) -> Iterator[set[Kind]]:
        """Collect the kinds that a block asks `is_complete` about: it concludes from their absence, or would."""
        outer, self._needed = self._needed, set()
        try:
            yield self._needed
        finally:
            self._needed = outer

    def is_current(self, *kinds: Kind) -> bool:
        """Complete, and not stale."""
        return self.is_complete(*kinds) and self.stale.isdisjoint(kinds)

    def holds(self, ref: Ref) -> bool:
        return any(ref.key in self._rows[table] for table in self.tables.get(ref.kind, ()))

    def keys(self, kind: Kind) -> set[Key]:
        return {key for table in self.tables[kind] for key in self._rows[table]}

    def put(self, ref: Ref, text: Json | None) -> None:
        """Store an object, or with None forget it."""
        for table, key, row in self.rows_of(ref, text):
            self._set(table, key, row)

    def rows_of(self, ref: Ref, text: Json | None) -> list[RowEdit]:
        """What each table would keep of an object."""
        return [
            (table, ref.key, None if text is None or table in self.idle else table.row(text))
            for table in self.tables.get(ref.kind, ())
        ]

    def assuming(self, objects: Mapping[Ref, Json | None]) -> AbstractContextManager[None]:
        """Hold these versions for the length of a block, which must not await: only a watch knows the true order.

        Indexes follow the assumption and its end. Subscribers hear of neither.
        """
        return self.assuming_rows([edit for ref, text in objects.items() for edit in self.rows_of(ref, text)])

    @contextmanager
    def assuming_rows(self, edits: Collection[RowEdit]) -> Iterator[None]:
        before = [(table, key, self._rows[table].get(key)) for table, key, _ in edits]
        was_hypothetical, self.is_hypothetical = self.is_hypothetical, True
        try:
            for table, key, row in edits:
                self._set(table, key, row)
            yield
        finally:
            try:
                for table, key, row in before:
                    self._set(table, key, row)
            finally:
                self.is_hypothetical = was_hypothetical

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
        if not self.is_hypothetical:
            for subscriber in self._subscribers[table]:
                subscriber(key, old, row)
