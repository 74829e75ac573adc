"""An update is denied only for what it adds. Kubernetes calls this ratcheting."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any

import msgspec

from policies.engine.budget import Budget
from policies.engine.decoding import decode, document_of
from policies.engine.dispatch import Checklist
from policies.engine.findings import Problem
from policies.engine.inspection import Inspection
from policies.engine.lazy import lazy
from policies.engine.rules import Found, Rule
from policies.engine.settings import Mode
from policies.engine.views import Object

_fingerprint = msgspec.json.Encoder(order="deterministic", enc_hook=repr).encode
# One step of a field path: `[index or key]`, or a name between dots.
_STEP = re.compile(r"\[([^\]]*)\]|([^.\[]+)")
_ABSENT: Any = object()


class Ratchet:
    """Compares the faults of an update with those of the stored object."""

    def __init__(
        self, inspection: Inspection, checklists: Iterable[Checklist], found: Found, mode: Callable[[Rule], Mode]
    ) -> None:
        request = self._request = inspection.request
        # An update that changes nothing shows the stored faults, since rules about a change find nothing in one.
        unchanged = msgspec.structs.replace(
            request, object=request.old_object, too_deep=False, budget=Budget(request.budget.limit)
        )
        old = Inspection(unchanged, inspection.state, inspection.config)
        stored = old.inspect(_only_denying(checklist, mode) for checklist in checklists)
        self._stored = _faults(stored)
        self._unfinished = old.unfinished
        serious = _faults([(rule, problem) for rule, problem in stored if rule.default == "deny"])
        self._mends_a_fault = bool(serious - _faults(found))

    def forgives(self, rule: Rule, problem: Problem) -> bool:
        """Each stored fault forgives one new finding, so adding a second one just like it is still denied."""
        ratchets = problem.ratchets == "always" or (problem.ratchets == "in-a-repair" and self._mends_a_fault)
        if not ((rule.ratchets and ratchets) or self._is_terminating):
            return False
        fault = rule.id, _fingerprint(problem.value)
        if self._stored[fault] > 0:
            self._stored[fault] -= 1
            return True
        return rule.id in self._unfinished or self._was_hidden(problem)

    def _was_hidden(self, problem: Problem) -> bool:
        """One fault can hide another. If the first is mended and the second's field is untouched, it is not new."""
        if not self._mends_a_fault or not problem.field:
            return False
        old, new = (_value_at(document, problem.field) for document in self._documents)
        return old is not _ABSENT and bool(old == new)

    @lazy
    def _documents(self) -> list[Any]:
        return [document_of(text or b"{}") for text in (self._request.old_object, self._request.object)]

    @lazy
    def _is_terminating(self) -> bool:
        """No rule may keep a deleted object from losing its finalizers."""
        return decode(self._request.old_object or b"{}", Object)[0].metadata.deletion_timestamp is not None


def _only_denying(checklist: Checklist, mode: Callable[[Rule], Mode]) -> Checklist:
    """A warning needs no forgiving, and the rules that only warn are the costly ones."""
    groups = (
        (when, [rule for rule in rules if "deny" in (rule.default, mode(rule))]) for when, rules in checklist.rules
    )
    return msgspec.structs.replace(checklist, rules=[(when, rules) for when, rules in groups if rules])


def _faults(found: Found) -> Counter[tuple[str, bytes]]:
    return Counter((rule.id, _fingerprint(problem.value)) for rule, problem in found if not problem.warn_only)


def _value_at(value: Any, field: str) -> Any:
    for bracketed, name in _STEP.findall(field):
        if isinstance(value, list) and bracketed.isdecimal() and int(bracketed) < len(value):
            value = value[int(bracketed)]
        elif isinstance(value, dict):
            value = value.get(bracketed or name, _ABSENT)
        else:
            return _ABSENT
    return value
