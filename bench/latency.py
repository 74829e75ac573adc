"""What callers wait for."""

import base64
import itertools
import json
import ssl
import statistics
import time
from contextlib import closing
from http.client import HTTPSConnection

from bench import fleets
from bench.clusters import control_plane, create_all, patching, path_of
from bench.harness import ROUNDS, Bench, on_server_core, ratios, report
from policies.builtin import FAMILIES
from policies.engine.views import Document
from sandbox.control_plane import ControlPlane
from sandbox.processes import wait_for
from sandbox.replica import Replica
from webhook import registration
from webhook.tls import files

_RATE = 500
_WINDOW_SECONDS = 20
_NODE_EVENTS_PER_SECOND = 50
_DRY_RUNS = 300


def under_churn(bench: Bench) -> None:
    """The 99th percentile at 500 leaf reviews a second, at 5,000 Nodes"""
    plane = control_plane(bench)
    create_all(plane, [*(fleets.node(number, with_status=True) for number in range(5000)), *fleets.hypernodes(5000)])

    def relabel(turn: int) -> tuple[str, Document]:
        return path_of(fleets.node(turn * 37 % 5000)), {"metadata": {"labels": {"example.com/touched": str(turn)}}}

    quiet, busy = [], []
    for attempt in range(3):
        usher = bench.usher("--kubeconfig", plane.kubeconfig, f"--name=quiet-{attempt}", "--audit-interval=0")
        wait_for(lambda: plane.request("GET", path_of(fleets.leaf("0312"))).json.get("status"), "the counts")
        quiet.append(_percentile_99(usher))
        usher.process.kill()

        usher = bench.usher("--kubeconfig", plane.kubeconfig, f"--name=busy-{attempt}", "--audit-interval=3")
        # Its watches then resume from versions that the new API server has no history for, and it must list again.
        usher.process.pause()
        for restart in range(2):
            plane.request("PATCH", *relabel(10**6 + 2 * attempt + restart))
            plane.apiserver.kill()
            plane.start_apiserver()
        with patching(plane, _NODE_EVENTS_PER_SECOND, relabel):
            usher.process.resume()
            busy.append(_percentile_99(usher))
        if not (usher.logs("audited") and "nodes" in [line["resource"] for line in usher.logs("watch expired")]):
            raise RuntimeError("the window held no relist or no audit")
        usher.process.kill()
    report("quiet", quiet, "ms")
    report("with 50 Node events a second, a relist and an audit every 3 s", busy, "ms")
    report("busy against quiet", ratios(busy, quiet), most=3)


def _percentile_99(usher: Replica) -> float:
    """Each wait counts from when the review was due, so that one stall counts for all the reviews behind it."""
    template = json.dumps(fleets.leaf_review("^gpu-r@R@-(n[0-9]+|x@N@)$"))
    tls = ssl.create_default_context(cafile=usher.cert_dir / files.CA)
    waits = []
    # The other core is the control plane's, and there the caller would measure its own wait for the CPU.
    with on_server_core(), closing(HTTPSConnection("127.0.0.1", usher.port, context=tls)) as connection:
        connection.connect()
        started = time.perf_counter() + 0.5
        for turn in range(_RATE * _WINDOW_SECONDS):
            body = template.replace("@N@", str(turn)).replace("@R@", f"{turn % 313:04}").encode()
            due = started + turn / _RATE
            time.sleep(max(0, due - time.perf_counter()))
            connection.request("POST", "/validate", body)
            answer = connection.getresponse().read()
            waits.append(time.perf_counter() - due)
            if json.loads(answer)["response"] != {"uid": str(turn), "allowed": True}:
                raise RuntimeError(answer)
    return statistics.quantiles(waits, n=100)[-1] * 1000


def dry_runs(bench: Bench) -> None:
    """A dry-run create of the PropagationPolicy through the API server, mutating and validating"""
    plane = control_plane(bench)
    usher = bench.usher("--kubeconfig", plane.kubeconfig, "--audit-interval=0")
    _register(plane, "usher", f"https://127.0.0.1:{usher.port}", (usher.cert_dir / files.CA).read_bytes())
    _register(plane, "bare", bench.bare()[1], (bench.folder / files.CA).read_bytes())
    _bind_built_in_policy(plane)
    template, serials = json.dumps(fleets.policy_review()["request"]["object"]), itertools.count()
    connection = bench.enter_context(closing(plane.connect()))

    def create(judge: str, text: str = template) -> float | None:
        document = json.loads(text.replace("@N@", str(next(serials))))
        document["metadata"]["labels"]["judge"] = judge
        started = time.perf_counter()
        reply = plane.request("POST", f"{path_of(document, named=False)}?dryRun=All", document, connection)
        return (time.perf_counter() - started) * 1000 if reply.ok else None

    faulty = template.replace('"region"', '"planet"')
    wait_for(lambda: not (create("usher", faulty) or create("built-in", faulty)), "both to refuse a faulty policy")
    names = {"none": "no webhook", "bare": "bare server", "usher": "usher", "built-in": "ValidatingAdmissionPolicy"}
    medians: dict[str, list[float]] = {judge: [] for judge in names}
    for _ in range(ROUNDS):
        turns = [{judge: create(judge) for judge in names} for _ in range(_DRY_RUNS)]
        if not all(all(turn.values()) for turn in turns):
            raise RuntimeError("a valid policy was refused")
        for judge in names:
            medians[judge].append(statistics.median(turn[judge] or 0 for turn in turns))
    for judge, name in names.items():
        report(f"{name}: median", medians[judge], "ms")
    report("usher against the bare server", ratios(medians["usher"], medians["bare"]), most=1.15)


def _register(plane: ControlPlane, judge: str, url: str, ca: bytes) -> None:
    """For the objects labelled with the judge's name, so that all can take turns on one API server."""
    karmada = [family for family in FAMILIES if family.name == "karmada"]
    configurations = registration.configurations(
        karmada, judge, url, base64.b64encode(ca).decode(), "Fail", ["kube-system"]
    )
    for configuration in configurations:
        for webhook in configuration["webhooks"]:
            webhook["objectSelector"] = {"matchLabels": {"judge": judge}}
    _apply(plane, *configurations)


def _bind_built_in_policy(plane: ControlPlane) -> None:
    """The four checks of placement.rego."""
    affinity = "object.spec.placement.clusterAffinity"
    labels = f"{affinity}.labelSelector.matchExpressions"
    checks = [
        f"{labels}.all(e, e.operator in ['In', 'NotIn', 'Exists', 'DoesNotExist'])",
        f"{labels}.all(e, e.key.matches('^([a-z0-9.-]+/)?[A-Za-z0-9][-A-Za-z0-9_.]*$'))",
        f"{affinity}.fieldSelector.matchExpressions.all(e, e.key in ['region', 'zone', 'provider'])",
        "object.spec.placement.spreadConstraints.all(c, c.maxGroups >= c.minGroups)",
    ]
    rule = {"apiGroups": ["*"], "apiVersions": ["*"], "operations": ["CREATE"], "resources": ["propagationpolicies"]}
    constraints = {"resourceRules": [rule], "objectSelector": {"matchLabels": {"judge": "built-in"}}}
    header = {"apiVersion": "admissionregistration.k8s.io/v1", "metadata": {"name": "built-in"}}
    policy = {"matchConstraints": constraints, "validations": [{"expression": check} for check in checks]}
    binding = {"policyName": "built-in", "validationActions": ["Deny"]}
    _apply(
        plane,
        header | {"kind": "ValidatingAdmissionPolicy", "spec": policy},
        header | {"kind": "ValidatingAdmissionPolicyBinding", "spec": binding},
    )


def _apply(plane: ControlPlane, *documents: Document) -> None:
    plane.kubectl("apply", "-f", "-", stdin="".join(map(json.dumps, documents)))
