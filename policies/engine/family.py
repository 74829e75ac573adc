"""The one declaration from which dispatch, watches, webhook configurations, RBAC and the rule reference derive."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from msgspec import Struct

from policies.engine.change import Change
from policies.engine.kinds import Kind, ObjectId
from policies.engine.predictor import Predictor
from policies.engine.review import Review
from policies.engine.rules import Mutation, Rule, Rules
from policies.engine.settings import Settings
from policies.engine.state import Index, Table
from policies.engine.views import Document, Object

# The families that `--policy` and `--crds` add.
POLICY_FAMILY, SCHEMA_FAMILY = "policy", "schema"


class Policy(Struct, frozen=True, kw_only=True, eq=False):
    """How objects of some kinds are judged."""

    # With no kinds, the policy is offered every request, subresources too, and its review's `applies` decides.
    kinds: Sequence[Kind]
    view: type[Object]
    rule_sets: Sequence[Rules[Any]]
    review: type[Review[Any]] = Review
    # False keeps the kinds out of the webhook configurations: `check` and the audit still judge them.
    at_admission: bool = True
    # At admission the kinds are sent on CREATE only, and usher's own rules only warn.
    advisory: bool = False
    # False judges only the manifests that a command is given. Stored objects are not listed, and need no permission.
    audited: bool = True
    # For kinds that mostly belong to others: CEL that is true for all that `applies` might accept.
    # The API server evaluates it, and such an entry always fails open.
    match_condition: str = ""
    # A controller creates these objects at each start and tolerates only "already exists", so it must get that.
    spare_duplicates: bool = False
    # For a policy without kinds: the webhook `rules` that bring its requests to usher.
    resource_rules: Sequence[Document] = ()

    @property
    def rules(self) -> list[Rule]:
        return [rule for rule_set in self.rule_sets for rule in rule_set.rules]

    @property
    def mutations(self) -> list[Mutation]:
        return [mutation for rule_set in self.rule_sets for mutation in rule_set.mutations]


class Family(Struct, frozen=True, kw_only=True, eq=False):
    """Policies that are turned on and off together. The ids of their rules start with `name` and a dot."""

    name: str
    policies: Sequence[Policy]
    tables: Sequence[Table[Any]] = ()
    indexes: Sequence[type[Index]] = ()
    settings: type[Settings] = Settings
    predictors: Sequence[type[Predictor]] = ()
    # For `plan`: the stored objects whose findings a change may alter. Naming too many only costs time.
    # Without it, every object that the family judges counts whenever an object of one of its tables changes.
    dependents: Callable[[Change], Iterable[ObjectId]] | None = None
