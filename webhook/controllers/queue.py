"""A work queue in which an item waits at most once."""

import asyncio
from collections.abc import Hashable
from typing import Generic, TypeVar

T = TypeVar("T", bound=Hashable)


class WorkQueue(Generic[T]):
    def __init__(self) -> None:
        self._order: asyncio.Queue[T] = asyncio.Queue()
        self._waiting: set[T] = set()
        self._delayed: dict[T, asyncio.TimerHandle] = {}

    def add(self, item: T) -> None:
        """An item that is delayed keeps its delay."""
        if item not in self._waiting and item not in self._delayed:
            self._waiting.add(item)
            self._order.put_nowait(item)

    def delay(self, item: T, seconds: float) -> None:
        if item in self._delayed:
            self._delayed[item].cancel()
        self._delayed[item] = asyncio.get_running_loop().call_later(seconds, self._release, item)

    def hasten(self, item: T) -> None:
        """End an item's delay, if it has one."""
        if item in self._delayed:
            self._delayed[item].cancel()
            self._release(item)

    async def get(self) -> T:
        while True:
            item = await self._order.get()
            self._waiting.remove(item)
            if item not in self._delayed:
                return item

    def _release(self, item: T) -> None:
        del self._delayed[item]
        self.add(item)
