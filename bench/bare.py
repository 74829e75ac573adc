"""The yardstick: aiohttp with uvloop and msgspec that admits everything. Usage: PORT CERT_DIR"""

import ssl
import sys

import msgspec
import uvloop
from aiohttp import web


class Request(msgspec.Struct):
    uid: str


class Review(msgspec.Struct):
    request: Request


_decode = msgspec.json.Decoder(Review).decode


async def admit(request: web.Request) -> web.Response:
    response = {"uid": _decode(await request.read()).request.uid, "allowed": True}
    answer = {"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "response": response}
    return web.Response(body=msgspec.json.encode(answer), content_type="application/json")


if __name__ == "__main__":
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(f"{sys.argv[2]}/tls.crt", f"{sys.argv[2]}/tls.key")
    app = web.Application()
    app.add_routes([web.post("/validate", admit), web.post("/mutate", admit)])
    web.run_app(
        app, host="127.0.0.1", port=int(sys.argv[1]), ssl_context=tls, access_log=None, loop=uvloop.new_event_loop()
    )
