"""Callers that stop in the middle of a body."""

import asyncio
import json

import pytest
from aiohttp import test_utils

from sandbox.replica import admission_review
from tests.objects import rack
from tests.support import ENGINE, state_with
from webhook.server import bodies
from webhook.server.admission import Admission


@pytest.fixture
async def half_sent():
    """Opens a connection and sends all of a review but its last byte."""
    writers = []

    async def send(padding):
        body = json.dumps(admission_review(rack("a"))).encode() + b" " * padding
        reader, writer = await asyncio.open_connection(server.host, server.port)
        writers.append(writer)
        writer.write(b"POST /validate HTTP/1.1\r\nHost: usher\r\nContent-Length: %d\r\n\r\n%b" % (len(body) + 1, body))
        await writer.drain()
        return reader, writer

    async with test_utils.RawTestServer(Admission(ENGINE, state_with([])).handle) as server:
        yield send
        for writer in writers:
            writer.close()


async def head_of_answer(reader):
    return await asyncio.wait_for(reader.readuntil(b"\r\n\r\n"), bodies.BODY_SECONDS + 30)


async def test_a_body_has_a_deadline(half_sent, monkeypatch):
    monkeypatch.setattr(bodies, "BODY_SECONDS", 0.05)
    reader, _ = await half_sent(0)
    head = await head_of_answer(reader)
    assert (head.split()[1], b"Connection: close" in head) == (b"408", True)


async def test_past_the_bytes_in_flight_the_oldest_bodies_make_room(half_sent, monkeypatch):
    monkeypatch.setattr(bodies, "BODY_SECONDS", 300)
    size = bodies.MOST_BODY_BYTES - 1000
    fitting = bodies.MOST_BYTES_IN_FLIGHT // size
    connections = [await half_sent(size) for _ in range(fitting + 2)]
    for reader, _ in connections[:2]:
        head = await head_of_answer(reader)
        assert (head.split()[1], b"Retry-After" in head) == (b"503", True)
    for reader, writer in connections[2:]:
        writer.write(b" ")
        assert (await head_of_answer(reader)).split()[1] == b"200"


async def test_bodies_that_are_done_or_abandoned_take_no_room(half_sent):
    for turn in range(10):
        reader, writer = await half_sent(bodies.MOST_BODY_BYTES - 1000)
        if turn % 2:
            writer.write(b" ")
            assert (await head_of_answer(reader)).split()[1] == b"200"
        writer.close()
