import base64
import json
import re
import socket
import ssl

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sandbox.replica import admission_review
from tests.objects import broken_rack, hypernode, rack, spine
from webhook import nesting
from webhook.server import bodies, wire


def answer(server, document, route="/validate", **request):
    reply = server.post(route, admission_review(document, **request))
    assert reply.status == 200, reply
    assert (reply.json["apiVersion"], reply.json["kind"]) == ("admission.k8s.io/v1", "AdmissionReview")
    return reply.json["response"]


def test_a_clean_object_gets_a_bare_yes(server):
    assert answer(server, rack("a"), uid="u1") == {"uid": "u1", "allowed": True}


def test_only_a_dry_run_gets_a_preview(server):
    (warning,) = answer(server, rack("a"), dryRun=True)["warnings"]
    assert warning.startswith("preview: ")
    assert "2 Nodes" in warning


def test_a_denial_is_a_403_with_every_finding(server):
    document = spine("second", "a", "second")
    status = answer(server, document, uid="denied-1")["status"]
    causes = status["details"]["causes"]
    assert status["code"] == 403
    assert {cause["field"][:15] for cause in causes} == {"spec.members[0]", "spec.members[1]"}
    assert all(cause["message"] in status["message"] and cause["reason"] in status["message"] for cause in causes)
    (line,) = [line for line in server.logs("denied") if line["uid"] == "denied-1"]
    assert (line["user"], line["object"], "hypernode.cycle" in line["rules"]) == ("admin", "second", True)


def test_a_collection_delete_is_judged_and_logged_by_its_old_object(server):
    response = answer(server, rack("a"), operation="DELETE", object=None, oldObject=rack("a"), name="", uid="many")
    assert not response["allowed"]
    assert [line["object"] for line in server.logs("denied") if line["uid"] == "many"] == ["a"]


def test_an_override_is_annotated_and_counted_but_not_on_a_dry_run(server):
    document = spine("loop", "loop", annotations={"kube-usher/override": "hypernode.cycle"})
    assert answer(server, document, dryRun=True)["allowed"]
    assert server.metric("usher_overrides_total") == 0
    assert answer(server, document)["auditAnnotations"] == {"overridden": "hypernode.cycle"}
    assert server.metric("usher_overrides_total", rule="hypernode.cycle") == len(server.logs("overridden")) == 1


def test_a_status_write_gets_the_true_count(server):
    written = rack("a") | {"status": {"nodeCount": 1}}
    response = answer(server, written, "/mutate", operation="UPDATE", oldObject=rack("a"), subResource="status")
    assert response["patchType"] == "JSONPatch"
    assert json.loads(base64.b64decode(response["patch"])) == [{"op": "add", "path": "/status/nodeCount", "value": 2}]


def test_findings_and_warnings_are_bounded(server):
    denied = answer(server, hypernode("x", 1, *({"type": f"Bad{i}"} for i in range(500))))
    assert len(denied["status"]["details"]["causes"]) == wire.MOST_FINDINGS
    warnings = answer(server, spine("x", *(f"missing-{i}" for i in range(500))), dryRun=True)["warnings"]
    assert sum(map(len, warnings)) < 4096
    assert warnings[-1].startswith("preview:")


def test_a_review_of_seven_mebibytes_passes(server):
    large = rack("a", annotations={"padding": "x" * (7 * 2**20 // 2)})
    assert answer(server, large, operation="UPDATE", oldObject=large)["allowed"]


def test_neither_objects_nor_unknown_kinds_reach_logs_or_labels(server):
    answer(server, broken_rack("b", annotations={"token": "hunter2"}), userInfo={"username": 'x"\n{"event": "forged"}'})
    answer(server, {"apiVersion": "x/v1", "kind": "Hunter2", "metadata": {}})
    assert "hunter2" not in (server.process.log_file.read_text() + server.get("/metrics").text).lower()
    assert "no label value" not in server.process.log_file.read_text()
    assert server.logs("forged") == []
    assert server.metric("usher_reviews_total", kind="other") == 1


GOOD = admission_review(rack("a"))


BAD_BODIES = {
    "empty": (b"", 400, "truncated"),
    "YAML": (b"apiVersion: v1", 400, "malformed"),
    "a list": (b"[]", 400, "object"),
    "an old version": (GOOD | {"apiVersion": "admission.k8s.io/v1beta1"}, 400, "apiVersion"),
    "no request": (GOOD | {"request": None}, 400, "request"),
    "a number as uid": (admission_review(rack("a"), uid=7), 400, "uid"),
    "an unknown operation": (admission_review(rack("a"), operation="PATCH"), 400, "operation"),
    "a list as object": (admission_review(rack("a"), object=[]), 400, "request.object"),
    "an update without the old object": (admission_review(rack("a"), operation="UPDATE"), 400, "request.oldObject"),
    "invalid UTF-8": (json.dumps(GOOD).encode().replace(b'"Node"', b'"\xff"'), 400, "utf-8"),
    "half a surrogate pair": (json.dumps(GOOD).encode().replace(b'"Node"', b'"\\ud800"'), 400, "AdmissionReview"),
    "only brackets": (b"[" * 100_000, 400, "AdmissionReview"),
    "too large": (b" " * (bodies.MOST_BODY_BYTES + 1), 413, "8 MiB"),
}


@pytest.mark.parametrize(("body", "status", "reason"), BAD_BODIES.values(), ids=BAD_BODIES)
@pytest.mark.parametrize("route", ["/validate", "/mutate"])
def test_what_is_not_a_review_gets_a_4xx_that_says_why(server, route, body, status, reason):
    reply = server.post(route, body)
    assert (reply.status, reason in reply.text) == (status, True), reply


def test_a_number_beyond_floats_is_a_wrong_type(server):
    reply = server.post("/validate", json.dumps(GOOD).encode().replace(b'"tier": 1', b'"tier": 1e999'))
    assert reply.json["response"]["status"]["details"]["causes"][0]["field"] == "spec.tier"


def test_other_routes_are_not_found(server):
    assert (server.post("/metrics", GOOD).status, server.get("/healthz").status) == (404, 200)


@given(st.integers(nesting.MOST_NESTING - 2, nesting.MOST_NESTING + 2), st.lists(st.text('[]{}"\\x'), min_size=1))
def test_brackets_in_strings_do_not_count_as_nesting(depth, texts):
    value = 0
    for level in range(depth):
        text = texts[level % len(texts)]
        value = {text: value} if level % 2 else [text, value, text]
    assert nesting.nests_too_deeply(json.dumps(value).encode()) == (depth > nesting.MOST_NESTING)


def test_answers_on_one_connection_keep_their_order(server):
    def message(body, header=""):
        text = json.dumps(body)
        return f"POST /validate HTTP/1.1\r\nHost: usher\r\n{header}Content-Length: {len(text)}\r\n\r\n{text}"

    tls = ssl.create_default_context(cafile=server.cert_dir / "ca.crt")
    with tls.wrap_socket(socket.create_connection(("127.0.0.1", server.port)), server_hostname="127.0.0.1") as stream:
        stream.sendall((message(GOOD) + message([]) + message(GOOD) + message(GOOD, "Connection: close\r\n")).encode())
        assert re.findall(rb"HTTP/1.1 (\d+)", stream.makefile("rb").read()) == [b"200", b"400", b"200", b"200"]


def test_reviews_are_timed(server):
    answer(server, rack("a"))
    reviews = server.metric("usher_reviews_total", route="validate")
    assert reviews == server.metric("usher_review_duration_seconds_bucket", route="validate", le="+Inf") > 0
    assert server.metric("usher_review_duration_seconds_sum", route="validate") > 0


@pytest.mark.parametrize(
    ("operation", "old", "new", "allowed"),
    [
        pytest.param("CREATE", 0, 100_000, False, id="far too deep"),
        pytest.param("CREATE", 0, 190, True, id="within the limit"),
        pytest.param("UPDATE", 0, 300, False, id="made too deep"),
        pytest.param("UPDATE", 900, 900, True, id="already too deep"),
        pytest.param("DELETE", 9000, 0, True, id="deleted"),
    ],
)
def test_a_write_that_nests_too_deeply_is_denied_not_waved_through(server, operation, old, new, allowed):
    review = admission_review(rack("z") | {"extra": "NEW"}, operation=operation, oldObject=rack("z") | {"extra": "OLD"})
    body = (
        json.dumps(review).replace('"NEW"', "[" * new + '"]"' + "]" * new).replace('"OLD"', "[" * old + "0" + "]" * old)
    )
    response = server.post("/validate", body.encode()).json["response"]
    assert (response["allowed"], "object.too-large" in json.dumps(response)) == (allowed, not allowed)
