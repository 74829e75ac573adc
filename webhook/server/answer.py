"""The HTTP responses of the review routes."""

import asyncio

from aiohttp import HttpVersion11, web
from aiohttp.abc import AbstractStreamWriter

_MESSAGE = b"HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n%b"


class _Prebuilt(web.StreamResponse):
    """The usual answer. Having aiohttp work out its two headers costs as much as all the rules of a policy.

    It is sent in the loop's next turn. Reviews that arrive together are then judged together, which is a tenth
    cheaper than with a system call between each two.
    """

    keep_alive = True

    def __init__(self, body: bytes, transport: asyncio.Transport) -> None:
        self._message = _MESSAGE % (len(body), body)
        self._transport = transport

    async def prepare(self, request: web.BaseRequest) -> AbstractStreamWriter | None:
        return None

    async def write_eof(self, data: bytes = b"") -> None:
        asyncio.get_running_loop().call_soon(self._send)

    def _send(self) -> None:
        if not self._transport.is_closing():
            self._transport.write(self._message)


class Response(web.Response):
    """Any other response. It waits a turn too, or it could overtake an earlier answer on its connection."""

    async def prepare(self, request: web.BaseRequest) -> AbstractStreamWriter | None:
        await asyncio.sleep(0)
        return await super().prepare(request)


def json_response(request: web.BaseRequest, body: bytes, *, close: bool) -> web.StreamResponse:
    transport = request.transport
    reusable = request.keep_alive and request.version == HttpVersion11 and not close
    if transport and reusable and not request.protocol.writing_paused:
        return _Prebuilt(body, transport)
    response = Response(body=body, content_type="application/json")
    response.force_close()
    return response
