"""Case files: admission requests with the verdict that each should get."""

from typing import Any, Literal

from msgspec import Struct, field

from policies.engine.batch import Judged, Manifest, judge_together
from policies.engine.decision import Decision, Verdict
from policies.engine.engine import Engine
from policies.engine.views import Document


class Expectation(Struct, forbid_unknown_fields=True):
    # `allow` is admitted, whatever the warnings.
    verdict: Verdict
    # A finding of the verdict's severity has a path that starts with `field`, and comes from `rule`.
    field: str = ""
    rule: str = ""
    # If given, exactly these rules report.
    rules: list[str] | None = None
    facts: dict[str, Any] = {}


class Case(Struct, rename="camel", kw_only=True):
    name: str
    why: str = ""
    needs_crds: bool = False
    state: list[Document] = field(default_factory=list)
    operation: Literal["CREATE", "UPDATE", "DELETE"] = "CREATE"
    object: Document
    old_object: Document | None = None
    expect: Expectation


def run_case(case: Case, engine: Engine, now: float) -> Judged:
    subject = Manifest(case.object, engine)
    stored = [
        manifest for document in case.state if (manifest := Manifest(document, engine)).identity != subject.identity
    ]
    if case.operation == "UPDATE":
        stored.append(Manifest(case.old_object or case.object, engine))
    written, deleted = ([], [subject]) if case.operation == "DELETE" else ([subject], [])
    return next(judge_together(engine, written, deleted, stored, complete=True, now=now))


def mismatch(expect: Expectation, decision: Decision) -> str | None:
    """How a decision differs from what the case expects."""
    facts = decision.facts()
    if decision.crashes:
        return f"{decision.crashes[0].where} failed: {decision.crashes[0].error!r}"
    found = "; ".join(f"{finding.severity} {finding}" for finding in decision.findings) or "no findings"
    if decision.verdict not in (("allow", "warn") if expect.verdict == "allow" else (expect.verdict,)):
        return f"expected {expect.verdict}, got {decision.verdict}: {found}"
    if expect.verdict != "allow" and not any(
        finding.severity == expect.verdict
        and finding.field.startswith(expect.field)
        and expect.rule in ("", finding.rule)
        for finding in decision.findings
    ):
        return f"no {expect.verdict} from {expect.rule or 'any rule'} at {expect.field or 'any field'}: {found}"
    if expect.rules is not None and set(expect.rules) != {finding.rule for finding in decision.findings}:
        return f"expected exactly the rules {expect.rules}: {found}"
    for name, value in expect.facts.items():
        if facts.get(name) != value:
            return f"{name} is {facts.get(name)!r}, expected {value!r}"
    return None
