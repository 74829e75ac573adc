"""What `usher explain` shows, as data."""

from collections.abc import Sequence

from msgspec import Struct


class Grid(Struct):
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]


class Tree(Struct):
    label: str
    children: Sequence["Tree"] = ()


Block = str | Grid | Tree
