"""The public interface: for programs that judge objects, and for policy families, ours and other packages' alike."""

from policies.engine.decision import Decision
from policies.engine.engine import Engine
from policies.engine.explanation import Block, Grid, Tree
from policies.engine.family import Family, Policy
from policies.engine.findings import Finding, Problem, Problems, Unchecked
from policies.engine.kinds import Key, Kind, ObjectId, Ref
from policies.engine.lazy import lazy
from policies.engine.patch import Edit
from policies.engine.predictions import Effect, Prediction, Target
from policies.engine.request import Request
from policies.engine.review import Facts, Review
from policies.engine.rules import Rules
from policies.engine.settings import Settings
from policies.engine.state import Index, State, Table
from policies.engine.views import Metadata, Object, View

__all__ = [
    "Block",
    "Decision",
    "Edit",
    "Effect",
    "Engine",
    "Facts",
    "Family",
    "Finding",
    "Grid",
    "Index",
    "Key",
    "Kind",
    "Metadata",
    "Object",
    "ObjectId",
    "Policy",
    "Prediction",
    "Problem",
    "Problems",
    "Ref",
    "Request",
    "Review",
    "Rules",
    "Settings",
    "State",
    "Table",
    "Target",
    "Tree",
    "Unchecked",
    "View",
    "lazy",
]
