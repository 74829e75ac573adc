"""The details of a decision beyond its verdict: facts, preview, effects and explanation."""

from collections.abc import Callable, Collection, Iterable
from typing import Any, TypeVar

import msgspec

from policies.engine.assumptions import placeholder_doubt
from policies.engine.budget import OverBudgetError
from policies.engine.decision import Crash, Decision, Detail
from policies.engine.forecasting import Forecast
from policies.engine.inspection import Inspection
from policies.engine.kinds import ObjectId
from policies.engine.phrasing import preview_of
from policies.engine.review import Review

T = TypeVar("T")


def with_details(
    decision: Decision, details: Collection[Detail], inspection: Inspection, forecast: Forecast | None
) -> Decision:
    request, crashes = inspection.request, list(decision.crashes)
    identity = ObjectId(request.group, request.kind, request.namespace, decision.name)

    def from_reviews(method: str, read: Callable[[Review[Any]], Iterable[T]]) -> list[T]:
        parts: list[T] = []
        for review in inspection.reviews:
            try:
                parts += read(review)
            except OverBudgetError:
                continue
            except Exception as error:
                crashes.append(Crash(f"{type(review).__name__}.{method}", error))
        return parts

    filled: dict[str, Any] = {}
    if "facts" in details and not placeholder_doubt(request):
        filled["facts"] = dict(from_reviews("facts", lambda review: review.facts().items()))
    if "explanation" in details:
        filled["explanation"] = tuple(from_reviews("explain", lambda review: review.explain()))
    effects = []
    if forecast:
        effects = forecast.caused_by(identity)
        crashes += (crash for crash in forecast.crashes_for(identity) if crash not in crashes)
    if "effects" in details:
        filled["effects"] = tuple(effects)
    if "preview" in details and request.operation == "DELETE":
        filled["preview"] = preview_of([effect for effect in effects if effect.moves], identity)
    elif "preview" in details:
        shown = [effect for effect in effects if effect.moves or effect.when == "now"]
        remarks = from_reviews("preview", lambda review: [review.preview() or ""])
        filled["preview"] = "; ".join(filter(None, [preview_of(shown, identity), *remarks]))
    return msgspec.structs.replace(decision, crashes=tuple(crashes), **filled)
