"""Guesses from its text alone whether a file that is not a valid manifest was meant for usher."""

import re
from collections import defaultdict

from policies.engine.engine import Engine

_KIND_LINE = re.compile(r"""\bkind["']?[ \t]*:[ \t]*["']?(\w+)""")


class Relevance:
    """A kind's name is not enough. Other projects have a Job and a Cluster too, and few Deployments are ours."""

    def __init__(self, engine: Engine, *, of_state: bool = False) -> None:
        # By the name of a kind: its groups, or for a kind that mostly belongs to others the families that judge it.
        self._groups: defaultdict[str, set[str]] = defaultdict(set)
        self._families: defaultdict[str, set[str]] = defaultdict(set)
        for family in engine.families:
            for policy in family.policies:
                for kind in policy.kinds:
                    if policy.match_condition:
                        self._families[kind.name].add(family.name)
                    else:
                        self._groups[kind.name].add(kind.group)
        # Verdicts rest on the state being complete, so there every kind that a table reads counts.
        for kind in engine.kinds.values() if of_state else ():
            self._groups[kind.name].add(kind.group)

    def names_judged_kind(self, text: str) -> bool:
        return any(self.is_judged(kind, text) for kind in set(_KIND_LINE.findall(text)))

    def is_judged(self, kind: str, text: str) -> bool:
        if kind in self._groups and ("apiVersion" not in text or any(group in text for group in self._groups[kind])):
            return True
        return any(family in text.lower() for family in self._families.get(kind, ()))
