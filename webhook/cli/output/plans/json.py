"""A plan for programs. Nothing is shortened. Keys may be added, but none is removed or renamed."""

import msgspec

from policies.engine.kinds import ObjectId
from policies.engine.phrasing import effect_as_json
from policies.engine.planning import Dependent
from policies.engine.views import Document
from webhook.cli.output.formats.json import dumps, results_of
from webhook.cli.output.plans.report import PlanReport


def render(planned: PlanReport) -> str:
    plan = planned.plan
    return dumps(
        {
            "results": results_of(planned.report),
            "effects": [effect_as_json(effect) | {"denied": planned.is_denied(effect)} for effect in plan.effects],
            "dependents": [_dependent(dependent) for dependent in plan.dependents],
            "withoutEffect": _paths(plan.without_effect),
            "unmodelled": _paths(plan.unmodelled),
            "unpredicted": [{"reason": reason, "objects": _paths(each)} for reason, each in plan.unpredicted.items()],
            "notPlanned": planned.report.unbuilt,
            "errors": planned.errors,
        }
    )


def _paths(objects: tuple[ObjectId, ...]) -> list[str]:
    return sorted(each.path for each in objects)


def _dependent(dependent: Dependent) -> Document:
    manifest = dependent.manifest
    return {
        "apiVersion": manifest.document["apiVersion"],
        "kind": manifest.kind_name,
        "namespace": manifest.key[0],
        "name": manifest.key[1],
        "new": [msgspec.structs.asdict(finding) for finding in dependent.new],
        "resolved": [msgspec.structs.asdict(finding) for finding in dependent.resolved],
    }
