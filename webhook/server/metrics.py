"""Prometheus metrics. Every label value comes from a closed set: routes, declared kinds, rule ids."""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from itertools import accumulate

from prometheus_client import REGISTRY, Counter, Gauge, Metric, disable_created_metrics
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily
from prometheus_client.registry import Collector
from prometheus_client.utils import floatToGoString

disable_created_metrics()  # type: ignore[no-untyped-call]

BAD_REQUESTS = Counter("usher_bad_requests", "Requests that were not an AdmissionReview, or were past a limit.")
FINDINGS = Counter("usher_findings", "Findings at admission.", ["rule", "severity"])
OVERRIDES = Counter("usher_overrides", "Writes admitted by the override annotation, dry runs aside.", ["rule"])
WOULD_DENY = Counter("usher_would_deny", "Denials that a mode or an exception lowered to a warning.", ["rule"])
MUTATIONS = Counter("usher_mutations", "Patches returned.", ["mutation"])
POLICY_ERRORS = Counter("usher_policy_errors", "Exceptions raised by policies.")
RELOAD_FAILED = Gauge("usher_reload_failed", "1 while the configuration or policy files are broken.")


class _Reviews(Collector):
    """Counts and times reviews in plain numbers. The library's locks would add a tenth to what a review costs."""

    _BOUNDS = (0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.01, 0.05, 0.25, 1.0, 5.0, math.inf)

    def __init__(self) -> None:
        self._counts: defaultdict[tuple[str, str, str], int] = defaultdict(int)
        self._buckets = {route: [0] * len(self._BOUNDS) for route in ("mutate", "validate")}
        self._seconds = dict.fromkeys(self._buckets, 0.0)

    def record(self, route: str, kind: str, result: str, seconds: float) -> None:
        self._counts[route, kind, result] += 1
        self._buckets[route][bisect_left(self._BOUNDS, seconds)] += 1
        self._seconds[route] += seconds

    def collect(self) -> Iterable[Metric]:
        counts = CounterMetricFamily("usher_reviews", "Reviews answered.", labels=["route", "kind", "result"])
        for labels, count in self._counts.items():
            counts.add_metric(labels, count)
        description = "Time from a decoded review to its answer."
        durations = HistogramMetricFamily("usher_review_duration_seconds", description, labels=["route"])
        for route, buckets in self._buckets.items():
            cumulative = zip(map(floatToGoString, self._BOUNDS), accumulate(buckets), strict=True)
            durations.add_metric([route], list(cumulative), self._seconds[route])
        return counts, durations


REVIEWS = _Reviews()
REGISTRY.register(REVIEWS)


class _ScrapedGauge(Collector):
    def __init__(self, name: str, description: str, label: str, read: Callable[[], Mapping[str, float]]) -> None:
        self._name, self._description, self._label, self._read = name, description, label, read

    def collect(self) -> Iterable[GaugeMetricFamily]:
        family = GaugeMetricFamily(self._name, self._description, labels=[self._label])
        for value, number in self._read().items():
            family.add_metric([value], number)
        yield family


def gauge_by(name: str, description: str, label: str, read: Callable[[], Mapping[str, float]]) -> None:
    """Export a gauge that is read at each scrape."""
    REGISTRY.register(_ScrapedGauge(name, description, label, read))
