"""Case files: admission requests with the verdict that each should get."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import msgspec
from msgspec import Struct, field

from policies.engine.batch import Judged, judge_together
from policies.engine.decision import Decision, Verdict
from policies.engine.engine import Engine
from policies.engine.manifest import Manifest
from policies.engine.text import did_you_mean, quoted
from policies.engine.views import Document
from webhook.cli.errors import CommandError
from webhook.cli.inputs.reading import Source, read_documents
from webhook.cli.inputs.walking import files_in

if TYPE_CHECKING:
    from policies.custom.crds import Crds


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
    # Where the expected verdict comes from, and the public report behind the case. Like `why`, they are for the reader.
    basis: str = ""
    report: str = ""
    needs_crds: bool = False
    state: list[Document] = field(default_factory=list)
    operation: Literal["CREATE", "UPDATE", "DELETE"] = "CREATE"
    object: Document
    old_object: Document | None = None
    expect: Expectation


def read_cases(paths: Iterable[Path]) -> list[tuple[Case, Source]]:
    """The cases in files and folders. In a folder, a document that is not a list, such as a policy, is passed over."""
    cases = []
    for path, named in files_in(paths):
        names: set[str] = set()
        for source in _entries(path, named):
            case = _case(source)
            if case.name in names:
                raise CommandError(f"{source.place('name')}: an earlier case is also named {quoted(case.name)}")
            names.add(case.name)
            cases.append((case, source))
    return cases


def _entries(path: Path, named: bool) -> Iterator[Source]:
    for source in read_documents(path):
        entries: Any = source.document
        if isinstance(entries, list):
            yield from (source.part(f"[{index}]", entry) for index, entry in enumerate(entries))
        elif named or (isinstance(entries, dict) and "expect" in entries):
            raise CommandError(f"{source.place()}: a case file is a list of cases, each with name, object and expect")


def _case(source: Source) -> Case:
    faults = list(_unknown_keys(source.document, Case, ""))
    if not faults:
        try:
            case = msgspec.convert(source.document, Case)
        except msgspec.ValidationError as error:
            raise CommandError(f"{source.place()}: not a valid case: {error}") from None
        faults = list(_contradictions(case))
    if faults:
        raise CommandError("\n".join(f"{source.place(path)}: {path}: {fault}" for path, fault in faults))
    return case


def _unknown_keys(document: Any, shape: type[Struct], prefix: str) -> Iterator[tuple[str, str]]:
    if isinstance(document, dict):
        known = [entry.encode_name for entry in msgspec.structs.fields(shape)]
        yield from ((prefix + key, f"unknown key{did_you_mean(key, known)}") for key in document if key not in known)
        if shape is Case:
            yield from _unknown_keys(document.get("expect"), Expectation, "expect.")


def _contradictions(case: Case) -> Iterator[tuple[str, str]]:
    """What would make a case test something other than it seems to."""
    objects = {"object": case.object, "oldObject": case.old_object}
    for path, document in (objects | {f"state[{i}]": other for i, other in enumerate(case.state)}).items():
        if document is not None and not (document.get("apiVersion") and document.get("kind")):
            yield path, "needs apiVersion and kind"
    if case.operation == "UPDATE" and case.old_object is None:
        yield "operation", "an UPDATE needs oldObject"
    if case.operation == "CREATE" and case.old_object is not None:
        yield "oldObject", "a CREATE has no old object; add operation: UPDATE"
    if case.expect.verdict == "allow" and (case.expect.rule or case.expect.field):
        yield "expect", "rule and field describe a finding, so the verdict must be warn or deny"


def failure_of(case: Case, engine: Engine, now: float, crds: "Crds | None" = None) -> str | None:
    """Run a case, and say why it does not hold."""
    for rule in (case.expect.rule, *(case.expect.rules or ())):
        if rule and rule not in engine.rule_ids:
            return f"there is no rule {quoted(rule)}{did_you_mean(rule, engine.rule_ids)}"
    judged = run_case(case, engine, now, crds)
    if case.operation == "UPDATE" and judged.request.operation != "UPDATE":
        return "object and oldObject must have the same kind, namespace and name"
    return mismatch(case.expect, judged.decision)


def run_case(case: Case, engine: Engine, now: float, crds: "Crds | None" = None) -> Judged:
    if crds:
        case = msgspec.structs.replace(
            case,
            state=[crds.with_defaults(document) for document in case.state],
            object=crds.with_defaults(case.object),
            old_object=case.old_object and crds.with_defaults(case.old_object),
        )
    subject = Manifest(case.object, engine)
    others = (Manifest(document, engine) for document in case.state)
    stored = [manifest for manifest in others if manifest.identity != subject.identity]
    if case.operation == "UPDATE":
        stored.append(Manifest(case.old_object or case.object, engine))
    written, deleted = ([], [subject]) if case.operation == "DELETE" else ([subject], [])
    return next(judge_together(engine, written, deleted, stored, complete=True, now=now))


def mismatch(expect: Expectation, decision: Decision) -> str | None:
    """How a decision differs from what the case expects."""
    facts = msgspec.json.decode(msgspec.json.encode(decision.facts))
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
