"""Our readings against those of Go and apimachinery."""

from fractions import Fraction

import msgspec
import pytest

from policies.kube import quantity
from policies.kube.labels import LabelSelector
from tests.support import vectors


@pytest.mark.parametrize("row", vectors("quantity"), ids=lambda row: repr(row["text"]))
def test_quantity(row):
    assert quantity.parse(row["text"]) == (Fraction(row["value"]) * quantity.UNIT if row["valid"] else None)


@pytest.mark.parametrize("row", vectors("label-selector"))
def test_label_selector(row):
    selector = msgspec.convert(row["selector"], LabelSelector | None)
    assert (selector is None or selector.is_valid) == row["valid"]
    if row["valid"]:
        label_sets = list(enumerate(row["labelSets"]))
        assert [i for i, labels in label_sets if selector and selector.matches(labels)] == row["matches"]
        assert [i for i, labels in label_sets if selector and not selector.mismatch(labels)] == row["matches"]
