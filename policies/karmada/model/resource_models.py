"""A Cluster's resource models as Karmada stores them (`apis/cluster/mutation/mutation.go`)."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from operator import attrgetter

from msgspec import Struct, structs

from policies.karmada.model import resources
from policies.karmada.views.cluster import Model, Range
from policies.kube.quantity import MAX_INT64

UNBOUNDED = str(MAX_INT64)


_DEFAULT_CPU = ("0", "1", "2", "4", "8", "16", "32", "64", "128", UNBOUNDED)
_DEFAULT_MEMORY = ("0", "4Gi", "16Gi", "32Gi", "64Gi", "128Gi", "256Gi", "512Gi", "1Ti", UNBOUNDED)
DEFAULT_MODELS = tuple(
    Model(grade, (Range("cpu", *cpu), Range("memory", *memory)))
    for grade, (cpu, memory) in enumerate(zip(pairwise(_DEFAULT_CPU), pairwise(_DEFAULT_MEMORY), strict=True))
)


def standardised(models: Sequence[Model]) -> list[Model]:
    """Sorted by grade, from 0 and without an upper end, whatever was written there."""
    result = sorted(models, key=attrgetter("grade"))
    if result:
        result[0] = _with_bound(result[0], min="0")
        result[-1] = _with_bound(result[-1], max=UNBOUNDED)
    return result


def _with_bound(model: Model, **bound: str) -> Model:
    return Model(model.grade, tuple(structs.replace(each, **bound) for each in model.ranges))


class Grades(Struct, frozen=True, eq=False):
    """What a node of each grade is sure to have free. Clusters with equal models share one instance."""

    minimums: dict[int, dict[str, int]]
    resources: frozenset[str]


@lru_cache(maxsize=1024)
def grades_of(models: tuple[Model, ...]) -> Grades:
    minimums = {
        model.grade: {each.name: resources.in_units(each.name, resources.read(each.min) or 0) for each in model.ranges}
        for model in standardised(models)
    }
    return Grades(minimums, frozenset(name for amounts in minimums.values() for name in amounts))
