from datetime import UTC, datetime, timedelta

import pytest
from cryptography import x509
from cryptography.x509.verification import PolicyBuilder, Store, VerificationError

from webhook.tls import issuing
from webhook.tls.renewal import renewed

HOST = "usher.usher-system.svc"
START = datetime(2030, 1, 1, tzinfo=UTC)


def step(held, now=START, hosts=(HOST,), trusted=True):
    return renewed(held, hosts, now, issuing.LEAF_LIFETIME, bundle_trusted=trusted)


def verifies(serving, trusting, now=START, host=HOST):
    store = Store(x509.load_pem_x509_certificates(trusting["ca.crt"]))
    verifier = PolicyBuilder().store(store).time(now).build_server_verifier(x509.DNSName(host))
    try:
        verifier.verify(x509.load_pem_x509_certificate(serving["tls.crt"]), [])
    except VerificationError:
        return False
    return True


def test_over_twelve_years_replicas_and_api_server_may_be_a_step_apart():
    held = step({})
    cas, leaves = set(), set()
    for day in range(0, 12 * 365, 10):
        now = START + timedelta(days=day)
        before, held = held, step(held, now)
        assert verifies(before, held, now)
        assert verifies(held, before, now + timedelta(days=90))
        assert len(issuing.certificates_in(held["ca.crt"])) <= 2
        cas.add(held["ca.key"])
        leaves.add(held["tls.key"])
    assert len(cas) == 4
    assert 18 <= len(leaves) <= 22


def test_nothing_changes_until_something_is_due():
    held = step({})
    assert step(held, START + timedelta(days=200)) == held


def test_the_leaf_waits_until_the_new_ca_is_trusted():
    first = step({})
    both = step(first | {"ca.key": b""})
    assert (both["tls.crt"], len(issuing.certificates_in(both["ca.crt"]))) == (first["tls.crt"], 2)
    assert step(both, trusted=False) == both
    assert not verifies(step(both), first)


@pytest.mark.parametrize("entry", ["ca.crt", "ca.key", "tls.crt", "tls.key"])
def test_a_damaged_entry_is_mended(entry):
    held = step(step({}) | {entry: b"-----BEGIN"})
    assert verifies(held, held)
    assert issuing.Pair.load(held["tls.crt"], held["tls.key"])


def test_a_cluster_that_slept_past_every_expiry_recovers_at_once():
    later = START + timedelta(days=4000)
    held = step(step({}), later, trusted=False)
    assert verifies(held, held, later)


def test_a_new_host_gets_a_new_leaf_from_the_same_ca():
    first = step({})
    assert verifies(step(first, hosts=(HOST, "usher.example.com")), first, host="usher.example.com")
