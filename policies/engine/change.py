"""Writes that are predicted together: one at admission, or all those of a plan."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from typing import Any, Generic, NamedTuple

from policies.engine.budget import Budget
from policies.engine.decoding import document_of
from policies.engine.kinds import Key, Kind, ObjectId
from policies.engine.lazy import lazy
from policies.engine.request import Request
from policies.engine.settings import Config
from policies.engine.state import Row, RowEdit, State, StoredObject, Table
from policies.engine.views import Document


class Write:
    """One object that is created, updated or deleted."""

    def __init__(self, request: Request, kind: Kind | None, name: str) -> None:
        self.request = request
        # None if no family declares the kind.
        self.kind = kind
        self.id = ObjectId(request.group, request.kind, request.namespace, name)
        # False if the stored version comes from a snapshot, which has only the fields that views read.
        self.old_is_whole = request.old_is_whole

    @lazy
    def old(self) -> Document | None:
        return document_of(self.request.old_object) if self.request.old_object else None

    @lazy
    def new(self) -> Document | None:
        return document_of(self.request.object) if self.request.object else None


class RowChange(NamedTuple, Generic[Row]):
    write: Write
    key: Key
    old: Row | None
    new: Row | None


class Change:
    """`state` may hold the old, the new or (in a lagging cache) another version of each written object.

    So read tables through `before` and `after`, which cost little, and indexes inside `undone` and `applied`.
    """

    def __init__(
        self,
        writes: Iterable[Write],
        state: State,
        config: Config,
        time: float,
        budget: Budget,
        *,
        previewing: bool = False,
        exhaustive: bool = False,
        verbose: bool = False,
    ) -> None:
        self.writes = list(writes)
        self.state = state
        self.config = config
        self.time = time
        self.budget = budget
        # The effects are for a dry run's one line, so costly ones on other objects may be left out.
        self.previewing = previewing
        # Predict every subject, not only those that the writes can reach. Tests hold the two against each other.
        self.exhaustive = exhaustive
        # Lists in notes and explanations are given whole.
        self.verbose = verbose
        self._rows: dict[Table[Any], list[RowChange[Any]]] = {}

    def may_quote(self, namespace: str) -> bool:
        """As `Request.may_quote`, for notes and reasons."""
        return not self.writes or self.writes[0].request.may_quote(namespace)

    def writes_of(self, *kinds: Kind) -> list[Write]:
        return [write for kind in kinds for write in self._by_kind.get(kind, ())]

    def rows(self, table: Table[Row]) -> list[RowChange[Row]]:
        """The written objects of a table's kind, as it keeps them. Both rows may be equal, or None."""
        if table not in self._rows:
            self._rows[table] = [
                RowChange(write, write.id.key, _row(table, write.request.old_object), _row(table, write.request.object))
                for write in self.writes_of(table.kind)
            ]
        return self._rows[table]

    def before(self, table: Table[Row]) -> Mapping[Key, Row]:
        return _overlaid(self.state.rows(table), {each.key: each.old for each in self.rows(table)})

    def after(self, table: Table[Row]) -> Mapping[Key, Row]:
        return _overlaid(self.state.rows(table), {each.key: each.new for each in self.rows(table)})

    def undone(self) -> AbstractContextManager[None]:
        """For the length of a block, the state with its indexes and `objects` is that before the change."""
        return self._assuming(after=False)

    def applied(self) -> AbstractContextManager[None]:
        """For the length of a block, the state with its indexes and `objects` is that after the change."""
        return self._assuming(after=True)

    @lazy
    def _by_kind(self) -> dict[Kind, list[Write]]:
        by_kind: dict[Kind, list[Write]] = {}
        for write in self.writes:
            if write.kind:
                by_kind.setdefault(write.kind, []).append(write)
        return by_kind

    @contextmanager
    def _assuming(self, after: bool) -> Iterator[None]:
        state = self.state
        edits: list[RowEdit] = [
            (table, each.key, each.new if after else each.old)
            for kind in self._by_kind
            for table in state.tables.get(kind, ())
            if table not in state.idle
            for each in self.rows(table)
        ]
        objects = {} if state.objects is None else state.objects
        writes = () if state.objects is None else self.writes
        held = {write.id: objects.get(write.id) for write in writes}
        try:
            for write in writes:
                state.put_object(write.id, _stored(write, after))
            with state.assuming_rows(edits):
                yield
        finally:
            for identity, stored in held.items():
                state.put_object(identity, stored)


def _row(table: Table[Row], text: Any) -> Row | None:
    return table.row(text) if text else None


def _stored(write: Write, after: bool) -> StoredObject | None:
    document = write.new if after else write.old
    return None if document is None else StoredObject(document, after or write.old_is_whole)


def _overlaid(rows: Mapping[Key, Row], versions: Mapping[Key, Row | None]) -> Mapping[Key, Row]:
    differing = {key: row for key, row in versions.items() if rows.get(key) != row}
    return _Overlay(rows, differing) if differing else rows


class _Overlay(Mapping[Key, Row]):
    """A table's rows with some replaced, and those that are None left out. Nothing is copied."""

    def __init__(self, rows: Mapping[Key, Row], versions: dict[Key, Row | None]) -> None:
        self._rows = rows
        self._versions = versions

    def __getitem__(self, key: Key) -> Row:
        row = self._versions[key] if key in self._versions else self._rows[key]
        if row is None:
            raise KeyError(key)
        return row

    def __iter__(self) -> Iterator[Key]:
        yield from (key for key in self._rows if key not in self._versions)
        yield from (key for key, row in self._versions.items() if row is not None)

    def __len__(self) -> int:
        return len(self._rows) + sum((row is not None) - (key in self._rows) for key, row in self._versions.items())
