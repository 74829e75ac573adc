"""The tasks that run beside the reviews."""

import asyncio
from collections.abc import Callable, Coroutine


class BackgroundTasks:
    def __init__(self, on_failure: Callable[[], None]) -> None:
        self._on_failure = on_failure
        self._tasks: list[asyncio.Task[None]] = []

    def start(self, work: Coroutine[None, None, None]) -> "asyncio.Task[None]":
        task = asyncio.create_task(work)
        task.add_done_callback(self._notice_failure)
        self._tasks.append(task)
        return task

    async def end(self) -> None:
        """Cancel all and wait for them. If one has failed, its error is raised."""
        for task in self._tasks:
            # A second cancellation would interrupt the task that is handing back the Lease.
            if not task.cancelling():
                task.cancel()
        for outcome in await asyncio.gather(*self._tasks, return_exceptions=True):
            if isinstance(outcome, Exception):
                raise outcome

    def _notice_failure(self, task: "asyncio.Task[None]") -> None:
        if not task.cancelled() and task.exception():
            self._on_failure()
