"""Guesses from its text alone whether a file that is not a valid manifest was meant for usher."""

import re
from collections import defaultdict

from policies.engine import Engine, Kind
from webhook.cli.snapshots import document as snapshots

KIND_LINE = re.compile(r"""\bkind["']?[ \t]*:[ \t]*["']?(\w+)""")


def is_custom_resource(kind: Kind) -> bool:
    """Unlike the Deployments and ConfigMaps that we also judge, all objects of such a kind concern us."""
    return "." in kind.group


def kinds_with_policies(engine: Engine) -> set[Kind]:
    """Unlike `Engine.judged_kinds`, it includes the kinds whose stored objects are not audited."""
    return {kind for policy in engine.policies for kind in policy.kinds}


class Relevance:
    """A kind's name is not enough. Other projects have a Job and a Cluster too, and few Deployments are ours."""

    def __init__(self, engine: Engine, *, of_state: bool = False) -> None:
        judged = kinds_with_policies(engine)
        # A built-in kind is ours only beside the name of one of our projects.
        self._built_in = {kind.name for kind in judged if not is_custom_resource(kind)}
        self._projects = [
            family.name for family in engine.families if any(each.match_condition for each in family.policies)
        ]
        self._groups: defaultdict[str, set[str]] = defaultdict(set)
        for kind in filter(is_custom_resource, judged):
            self._groups[kind.name].add(kind.group)
        # Verdicts rest on the state being complete, so there every kind that a table reads counts.
        for kind in engine.kinds.values() if of_state else ():
            self._groups[kind.name].add(kind.group)
        if of_state:
            self._groups[snapshots.KIND].add(snapshots.GROUP)

    def names_judged_kind(self, text: str) -> bool:
        return any(self.is_judged(kind, text) for kind in set(KIND_LINE.findall(text)))

    def names_judged_group(self, text: str) -> bool:
        return any(f"{group}/" in text for groups in self._groups.values() for group in groups if "." in group)

    def is_judged(self, kind: str, text: str) -> bool:
        if kind in self._groups and ("apiVersion" not in text or any(group in text for group in self._groups[kind])):
            return True
        return kind in self._built_in and any(project in text.lower() for project in self._projects)
