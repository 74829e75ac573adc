"""What the TLS Secret should hold next. A pure function of what it holds, the time, and what is trusted.

The Secret has four PEM entries: `ca.crt`, every CA to trust with the signing one first; `ca.key`, the key of that
first one; `tls.crt` and `tls.key`. A rotation takes three steps, so that every leaf in use is always trusted:
a new CA joins the bundle; once the API server has that bundle, it signs a new leaf; a day later the old CA goes.
"""

from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta

from cryptography import x509

from webhook.tls import issuing
from webhook.tls.files import CA, CERTIFICATE, KEY
from webhook.tls.issuing import Pair

CA_KEY = "ca.key"
_RENEW_AFTER = 2 / 3
_RETIRE_AFTER = timedelta(days=1)


def renewed(
    held: Mapping[str, bytes], hosts: Sequence[str], now: datetime, lifetime: timedelta, *, bundle_trusted: bool
) -> dict[str, bytes]:
    """`bundle_trusted` says that the API server has had the held bundle for long enough to use it."""
    bundle = [ca for ca in issuing.certificates_in(held.get(CA, b"")) if now < ca.not_valid_after_utc]
    ca = Pair.load(held.get(CA, b""), held.get(CA_KEY, b""))
    if ca is None or _is_due(ca.certificate, now):
        ca = issuing.issue_ca(now, lifetime * issuing.CA_LIFETIMES)
        bundle.insert(0, ca.certificate)
        bundle_trusted = False

    leaf = Pair.load(held.get(CERTIFICATE, b""), held.get(KEY, b""))
    if leaf is None or not _works(leaf.certificate, bundle, hosts, now):
        leaf = issuing.issue_leaf(ca, hosts, now, lifetime)
    elif not issuing.is_signed_by(leaf.certificate, ca.certificate):
        if bundle_trusted:
            leaf = issuing.issue_leaf(ca, hosts, now, lifetime)
    elif _is_due(leaf.certificate, now):
        leaf = issuing.issue_leaf(ca, hosts, now, lifetime)
    elif now - issuing.issued_at(leaf.certificate) > _RETIRE_AFTER:
        bundle = [ca.certificate]

    return {CA: issuing.pem(*bundle), CA_KEY: ca.key_pem, CERTIFICATE: issuing.pem(leaf.certificate), KEY: leaf.key_pem}


def _is_due(certificate: x509.Certificate, now: datetime) -> bool:
    start = issuing.issued_at(certificate)
    return now - start >= (certificate.not_valid_after_utc - start) * _RENEW_AFTER


def _works(leaf: x509.Certificate, bundle: Sequence[x509.Certificate], hosts: Sequence[str], now: datetime) -> bool:
    trusted = any(issuing.is_signed_by(leaf, ca) for ca in bundle)
    return trusted and now < leaf.not_valid_after_utc and issuing.covers(leaf, hosts)
