"""The interface that policy families are written against, ours and other packages' alike."""

from policies.engine.explanation import Block, Grid, Tree
from policies.engine.family import Family, Policy, Settings
from policies.engine.findings import Problem, Problems, Unchecked
from policies.engine.kinds import Key, Kind, Ref
from policies.engine.patch import Edit
from policies.engine.review import Facts, Review, lazy
from policies.engine.rules import Rules
from policies.engine.state import Index, State, Table
from policies.engine.views import Metadata, Object, View

__all__ = [
    "Block",
    "Edit",
    "Facts",
    "Family",
    "Grid",
    "Index",
    "Key",
    "Kind",
    "Metadata",
    "Object",
    "Policy",
    "Problem",
    "Problems",
    "Ref",
    "Review",
    "Rules",
    "Settings",
    "State",
    "Table",
    "Tree",
    "Unchecked",
    "View",
    "lazy",
]
