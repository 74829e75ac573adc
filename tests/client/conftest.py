"""A stub API server with TLS, and a proxy that leads to it, both on loopback."""

import asyncio
import datetime
import ipaddress
import json
import os
import ssl

import pytest
from aiohttp import web
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec


@pytest.fixture(autouse=True)
def own_environment(tmp_path, monkeypatch):
    """No test may find the user's own cluster, proxy or passwords."""
    for name in list(os.environ):
        if name.startswith("KUBE") or name.lower().endswith("_proxy") or name == "NETRC":
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path))


def write_old_certificates(folder):
    """A CA and a certificate that it signed, without key identifiers, as older clusters have them."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.datetime.now(datetime.UTC)
    hosts = [x509.IPAddress(ipaddress.ip_address("127.0.0.1")), x509.DNSName("api.test")]
    day = datetime.timedelta(days=1)
    for name, extension in (("ca", x509.BasicConstraints(True, None)), ("tls", x509.SubjectAlternativeName(hosts))):
        issuer, subject = (x509.Name.from_rfc4514_string(f"CN={common}") for common in ("ca", name))
        builder = x509.CertificateBuilder(
            issuer, subject, key.public_key(), x509.random_serial_number(), now - day, now + day
        )
        certificate = builder.add_extension(extension, critical=True).sign(key, hashes.SHA256())
        (folder / f"{name}.crt").write_bytes(certificate.public_bytes(serialization.Encoding.PEM))
    form = (serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    (folder / "tls.key").write_bytes(key.private_bytes(*form))


class Stub:
    def __init__(self, folder):
        self.folder = folder
        self.port = 0
        # The headers of each request, and the certificate that came with it.
        self.seen = []
        self.certificates = []
        # The status and headers of the next answers. After them it answers 200.
        self.answers = []

    async def handle(self, request):
        self.seen.append(request.headers)
        self.certificates.append(request.get_extra_info("peercert"))
        status, headers = self.answers.pop(0) if self.answers else (200, {})
        return web.json_response({"path": request.path}, status=status, headers=headers)

    def kubeconfig(self, name="main", *, current=None, user=None, cluster=None):
        """A file with one context. Its server's path is the context's name, which each answer repeats."""
        server = {"server": f"https://127.0.0.1:{self.port}/{name}", "certificate-authority": "ca.crt"}
        document = {
            "current-context": name if current is None else current,
            "contexts": [{"name": name, "context": {"cluster": name, "user": name}}],
            "clusters": [{"name": name, "cluster": server | (cluster or {})}],
            "users": [{"name": name, "user": user or {"token": "secret"}}],
        }
        path = self.folder / f"{name}.yaml"
        path.write_text(json.dumps(document))
        return path


@pytest.fixture
async def stub(tmp_path):
    write_old_certificates(tmp_path)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "tls.crt", tmp_path / "tls.key")
    tls.load_verify_locations(tmp_path / "ca.crt")
    tls.verify_mode = ssl.CERT_OPTIONAL
    stub = Stub(tmp_path)
    runner = web.ServerRunner(web.Server(stub.handle))
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0, ssl_context=tls).start()
    stub.port = runner.addresses[0][1]
    yield stub
    await runner.cleanup()


class Proxy:
    """Whatever host it is asked for, it tunnels to the stub."""

    def __init__(self, stub):
        self._stub = stub
        self.address = ""
        self.requests = []
        self.refuses = False

    async def handle(self, reader, writer):
        self.requests.append((await reader.readuntil(b"\r\n\r\n")).decode())
        if self.refuses:
            writer.write(b"HTTP/1.1 407 Proxy Authentication Required\r\nContent-Length: 0\r\n\r\n")
            writer.close()
            return
        from_stub, to_stub = await asyncio.open_connection("127.0.0.1", self._stub.port)
        writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
        await asyncio.gather(_copy(reader, to_stub), _copy(from_stub, writer), return_exceptions=True)


async def _copy(reader, writer):
    try:
        while chunk := await reader.read(65536):
            writer.write(chunk)
    finally:
        writer.close()


@pytest.fixture
async def proxy(stub):
    proxy = Proxy(stub)
    server = await asyncio.start_server(proxy.handle, "127.0.0.1", 0)
    proxy.address = f"127.0.0.1:{server.sockets[0].getsockname()[1]}"
    yield proxy
    server.close()
