import asyncio

import pytest
from structlog.testing import capture_logs


@pytest.fixture
async def start():
    """Runs a coroutine in the background until the test ends. If it fails, so does the test."""
    tasks = []

    def run(coroutine):
        tasks.append(asyncio.create_task(coroutine))
        return tasks[-1]

    yield run
    for task in tasks:
        task.cancel()
    outcomes = await asyncio.gather(*tasks, return_exceptions=True)
    assert [outcome for outcome in outcomes if isinstance(outcome, Exception)] == []


@pytest.fixture
def logs():
    """Gives the log lines so far whose event has some words in it."""
    with capture_logs() as lines:
        yield lambda words: [line for line in lines if words in line["event"]]
