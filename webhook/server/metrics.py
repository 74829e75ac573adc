"""Prometheus metrics. Every label value comes from a closed set: routes, declared kinds, rule ids."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache

from prometheus_client import REGISTRY, Counter, Histogram, disable_created_metrics
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

disable_created_metrics()  # type: ignore[no-untyped-call]

_REVIEWS = Counter("usher_reviews", "Reviews answered.", ["route", "kind", "result"])
_DURATION = Histogram(
    "usher_review_duration_seconds",
    "Time from a received body to its answer.",
    ["route"],
    buckets=(0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.01, 0.05, 0.25, 1, 5),
)
BAD_REQUESTS = Counter("usher_bad_requests", "Requests that were no AdmissionReview or were past a limit.")
FINDINGS = Counter("usher_findings", "Findings at admission.", ["rule", "severity"])
OVERRIDES = Counter("usher_overrides", "Writes admitted by the override annotation, dry runs aside.", ["rule"])
MUTATIONS = Counter("usher_mutations", "Patches returned.", ["mutation"])
POLICY_ERRORS = Counter("usher_policy_errors", "Exceptions raised by policies.")
RELOADS = Counter("usher_reloads", "Reloads of the configuration and users' policies.", ["result"])


@cache
def review_recorder(route: str, kind: str, result: str) -> Callable[[float], None]:
    """Records one review, given its duration. Looking labels up each time would cost more than most rules."""
    count, observe = _REVIEWS.labels(route, kind, result).inc, _DURATION.labels(route).observe

    def record(seconds: float) -> None:
        count()
        observe(seconds)

    return record


class _Read(Collector):
    def __init__(self, name: str, description: str, label: str, read: Callable[[], Mapping[str, float]]) -> None:
        self._name, self._description, self._label, self._read = name, description, label, read

    def collect(self) -> Iterable[GaugeMetricFamily]:
        family = GaugeMetricFamily(self._name, self._description, labels=[self._label])
        for value, number in self._read().items():
            family.add_metric([value], number)
        yield family


def gauge_by(name: str, description: str, label: str, read: Callable[[], Mapping[str, float]]) -> None:
    """Export a gauge that is read at each scrape."""
    REGISTRY.register(_Read(name, description, label, read))
