"""Reads request bodies, within limits on their size, their time and their sum."""

import asyncio

from aiohttp import web

# An UPDATE carries two objects of up to 3 MiB each.
MOST_BODY_BYTES = 8 << 20
MOST_BYTES_IN_FLIGHT = 4 * MOST_BODY_BYTES
# The API server sends a body at once, and waits for an answer for less than this.
BODY_SECONDS = 10


class BodyError(Exception):
    def __init__(self, status: int, reason: str) -> None:
        super().__init__(reason)
        self.status = status


class Bodies:
    """Holds the bodies that are still arriving."""

    def __init__(self) -> None:
        # By the deadline of each, with the oldest first.
        self._arriving: dict[asyncio.Timeout, bytearray] = {}
        self.bytes_in_flight = 0

    async def read(self, request: web.BaseRequest) -> bytes:
        """Raises BodyError."""
        _check_size(request.content_length or 0)
        # Nearly every body arrives together with its headers.
        if request.content.is_eof():
            return request.content.read_nowait()
        if request.headers.get("Expect") == "100-continue":
            await request.writer.write(b"HTTP/1.1 100 Continue\r\n\r\n")
        deadline = asyncio.timeout(BODY_SECONDS)
        try:
            async with deadline:
                return await self._collect(request, deadline)
        except TimeoutError:
            if deadline in self._arriving:
                raise BodyError(408, f"the body did not arrive within {BODY_SECONDS} s") from None
            raise _crowded_out() from None
        except (ConnectionError, web.RequestPayloadError):
            raise BodyError(400, "the body is incomplete") from None
        finally:
            self._forget(deadline)

    async def _collect(self, request: web.BaseRequest, deadline: asyncio.Timeout) -> bytes:
        body = self._arriving[deadline] = bytearray()
        async for chunk in request.content.iter_any():
            if deadline not in self._arriving:
                break
            _check_size(len(body) + len(chunk))
            body += chunk
            self.bytes_in_flight += len(chunk)
            self._make_room()
        if deadline not in self._arriving:
            raise _crowded_out()
        return bytes(body)

    def _make_room(self) -> None:
        """Give up on the oldest bodies. Refusing the newest would let stalled callers shut out all others."""
        while self.bytes_in_flight > MOST_BYTES_IN_FLIGHT:
            oldest = next(deadline for deadline, body in self._arriving.items() if body)
            self._forget(oldest)
            if not oldest.expired():
                oldest.reschedule(0)

    def _forget(self, deadline: asyncio.Timeout) -> None:
        body = self._arriving.pop(deadline, bytearray())
        self.bytes_in_flight -= len(body)
        body.clear()


def _check_size(size: int) -> None:
    if size > MOST_BODY_BYTES:
        raise BodyError(413, f"the body is larger than {MOST_BODY_BYTES >> 20} MiB")


def _crowded_out() -> BodyError:
    return BodyError(503, f"more than {MOST_BYTES_IN_FLIGHT >> 20} MiB of bodies are arriving at once; try again")
