"""The server's TLS context, which follows the files in the certificate folder."""

import asyncio
import ssl
from pathlib import Path

import structlog

from webhook.tls import files, issuing

log = structlog.get_logger()

_POLL_SECONDS = 1


class CertificateError(Exception):
    pass


class ServingCertificate:
    """With `client_ca`, only clients with a certificate from that CA are served."""

    def __init__(self, folder: Path, client_ca: Path | None = None) -> None:
        self._folder = folder
        self._client_ca = client_ca
        self._seen: list[bytes] | None = None
        self._current: ssl.SSLContext | None = None
        # When the certificate in use and its CA end, in seconds since the epoch.
        self.expiry: dict[str, float] = {}
        self.context = self._new_context()
        self.context.sni_callback = self._choose

    @property
    def is_loaded(self) -> bool:
        return self._current is not None

    def load(self) -> None:
        """Serve what the files hold, if they changed. A pair that is half written leaves the old one in use."""
        paths = [self._folder / files.CERTIFICATE, self._folder / files.KEY, self._folder / files.CA, self._client_ca]
        try:
            contents = [path.read_bytes() if path and path.exists() else b"" for path in paths]
            if contents == self._seen:
                return
            self._seen = contents
            context = self._new_context()
            # The empty password keeps OpenSSL from prompting for one.
            context.load_cert_chain(self._folder / files.CERTIFICATE, self._folder / files.KEY, password=b"")
            if self._client_ca:
                context.load_verify_locations(self._client_ca)
        except OSError as error:
            names = f"{files.CERTIFICATE} and {files.KEY} in {self._folder}"
            if self._client_ca:
                names += f" with {self._client_ca}"
            raise CertificateError(f"cannot serve {names}: {error}") from None
        self._current = context
        self.expiry = _expiry(contents[0], contents[2])
        log.info("serving a certificate", folder=str(self._folder))

    async def follow(self) -> None:
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            try:
                self.load()
            except CertificateError as error:
                if self.is_loaded:
                    log.warning("keeping the old certificate", reason=str(error))

    def _new_context(self) -> ssl.SSLContext:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.minimum_version = ssl.TLSVersion.TLSv1_2
        if self._client_ca:
            context.verify_mode = ssl.CERT_REQUIRED
        return context

    def _choose(self, connection: ssl.SSLObject | ssl.SSLSocket, *_: object) -> None:
        """OpenSSL calls this in every handshake, with or without a server name."""
        if self._current:
            connection.context = self._current


def _expiry(chain: bytes, bundle: bytes) -> dict[str, float]:
    certificates = issuing.certificates_in(chain)
    if not certificates:
        return {}
    signers = [ca for ca in issuing.certificates_in(bundle) if issuing.is_signed_by(certificates[-1], ca)]
    named = {"leaf": certificates[0]} | ({"ca": signers[0]} if signers else {})
    return {name: certificate.not_valid_after_utc.timestamp() for name, certificate in named.items()}
