"""Upkeep of the nested dictionaries in which indexes group their rows."""

from typing import Any, TypeVar

Group = TypeVar("Group")
Member = TypeVar("Member")


def remove_from_group(groups: dict[Group, dict[Member, Any]], group: Group, member: Member) -> None:
    """A group that becomes empty is removed too, so that an index does not grow as objects come and go."""
    del groups[group][member]
    if not groups[group]:
        del groups[group]
