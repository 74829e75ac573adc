"""The audit's results as PolicyReports: one for each namespace with findings, and one for the cluster."""

import time
from collections import Counter
from collections.abc import Sequence

from policies.engine import Kind
from policies.engine.findings import Finding
from policies.engine.manifest import Manifest
from policies.engine.views import Document
from webhook.cluster.api import Api
from webhook.cluster.discovery import Discovery
from webhook.cluster.errors import ClusterError
from webhook.cluster.pacing import log_failure
from webhook.cluster.resources import Resource, read_header

POLICY_REPORT = Kind("wgpolicyk8s.io", "PolicyReport", "policyreports", ("v1alpha2",), namespaced=True)
CLUSTER_POLICY_REPORT = Kind("wgpolicyk8s.io", "ClusterPolicyReport", "clusterpolicyreports", ("v1alpha2",))
REPORT_NAME = "usher"
# With messages of at most this length, a report stays far below etcd's 1.5 MiB. Its summary counts everything.
MOST_RESULTS = 200
_LONGEST_MESSAGE = 600
_MOST_NAMESPACES = 200
_SEVERITIES = {"fail": "high", "warn": "low"}


class _Report:
    def __init__(self) -> None:
        self.summary = Counter({"pass": 0, "fail": 0, "warn": 0})
        self.results: dict[str, list[Document]] = {"fail": [], "warn": []}

    def document(self, kind: Kind) -> Document:
        return {
            "apiVersion": kind.api_version(),
            "kind": kind.name,
            "metadata": {"name": REPORT_NAME, "labels": {"app.kubernetes.io/managed-by": "usher"}},
            "summary": dict(self.summary),
            "results": [*self.results["fail"], *self.results["warn"]][:MOST_RESULTS],
        }


class Reports:
    def __init__(self) -> None:
        self._by_namespace = {"": _Report()}
        # Findings by rule and severity.
        self.counts: Counter[tuple[str, str]] = Counter()

    def include(self, other: "Reports") -> None:
        self.counts += other.counts
        for namespace, theirs in other._by_namespace.items():
            ours = self._by_namespace.setdefault(namespace, _Report())
            ours.summary.update(theirs.summary)
            for outcome, results in theirs.results.items():
                ours.results[outcome] += results

    def add(self, manifest: Manifest, findings: Sequence[Finding]) -> None:
        namespace, name = manifest.key
        report = self._by_namespace.setdefault(namespace, _Report())
        report.summary["pass"] += not findings
        subject = {"apiVersion": manifest.document["apiVersion"], "kind": manifest.kind_name, "name": name}
        for finding in findings:
            outcome = "fail" if finding.severity == "deny" else "warn"
            report.summary[outcome] += 1
            self.counts[finding.rule, finding.severity] += 1
            if len(report.results[outcome]) < MOST_RESULTS:
                result = {
                    "source": "usher",
                    "policy": finding.rule,
                    "result": outcome,
                    "severity": _SEVERITIES[outcome],
                    "timestamp": {"seconds": int(time.time()), "nanos": 0},
                    "message": finding.message[:_LONGEST_MESSAGE],
                    "properties": {"field": finding.field[:_LONGEST_MESSAGE]},
                    "resources": [subject | ({"namespace": namespace} if namespace else {})],
                }
                report.results[outcome].append(result)

    async def publish(self, api: Api, discovery: Discovery) -> None:
        """Where the CRDs exist. Namespaces with most failures come first, and an outdated report is deleted."""
        cluster, namespaced = discovery.resource(CLUSTER_POLICY_REPORT), discovery.resource(POLICY_REPORT)
        if cluster:
            await _write(api, cluster, self._by_namespace[""])
        if namespaced:
            troubled = [name for name, report in self._by_namespace.items() if name and any(report.results.values())]
            worst = sorted(troubled, key=lambda name: -self._by_namespace[name].summary["fail"])[:_MOST_NAMESPACES]
            for namespace in worst:
                await _write(api, namespaced._replace(namespace=namespace), self._by_namespace[namespace])
            try:
                existing = await namespaced._replace(metadata_only=True).named(api, REPORT_NAME)
                for namespace in {read_header(item).key[0] for item in existing}.difference(worst):
                    await api.write("DELETE", namespaced._replace(namespace=namespace).path(REPORT_NAME))
            except ClusterError as error:
                log_failure(f"delete outdated {POLICY_REPORT.resource}", error)


async def _write(api: Api, resource: Resource, report: _Report) -> None:
    document = report.document(resource.kind)
    try:
        await api.write("PATCH", resource.path(REPORT_NAME), document, "application/apply-patch+yaml", force="true")
    except ClusterError as error:
        log_failure(f"write {resource.kind.resource}", error)
