"""What `usher explain` says of a NodeClass, a NodePool and a NodeClaim."""

from collections.abc import Iterator

from policies.engine import Block, Grid, Ref, State
from policies.engine.budget import Budget
from policies.engine.text import counted, listed, printable, quoted
from policies.karpenter.kinds import CLASS_USER_KINDS, NODE_CLAIM, NODE_POOL
from policies.karpenter.model.budgets import ParsedBudget, parse_budgets
from policies.karpenter.model.drift import PoolSetup
from policies.karpenter.model.usage import drained_with_pool
from policies.karpenter.tables import ClaimRow, ClassRow, NodeLinks, stored_pool

_MOST_NAMED = 5


def of_class(ref: Ref, row: ClassRow | None, state: State, verbose: bool) -> Iterator[Block]:
    links = state.index(NodeLinks)
    pools, claims = links.pools_of(ref), links.claims_of(ref)
    users = {
        NODE_POOL: [(name, pool.live) for name, pool in pools.items()],
        NODE_CLAIM: [(name, claim.live) for claim, names in claims.items() for name in names],
    }
    rows = []
    for kind, found in users.items():
        for phase, wanted in (("live", True), ("terminating", False)):
            names = sorted(name for name, live in found if live == wanted)
            if names:
                rows.append((kind.name, phase, str(len(names)), _names(names, verbose)))
    if rows:
        yield Grid(f"Users of {ref}", ("Kind", "State", "Count", "Names"), rows)
    setups = {name: PoolSetup(pool, row, Budget()) for name, pool in sorted(pools.items()) if pool.live}
    at_stake = [
        (name, str(len(setup.not_due(links.claims_in(name)))), setup.pace(state).text)
        for name, setup in setups.items()
        if links.claims_in(name)
    ]
    if at_stake and row and row.live:
        yield Grid("What an edit that drifts its nodes would replace", ("NodePool", "Nodes", "Pace"), at_stake)
    if not state.is_complete(*CLASS_USER_KINDS):
        yield f"Without the cluster's NodePools and NodeClaims, not every user of {ref} is known."
    elif not rows:
        yield f"No NodePool or NodeClaim refers to {ref}."


def of_pool(name: str, setup: PoolSetup, state: State, verbose: bool) -> Iterator[Block]:
    due: dict[str, list[str]] = {}
    for claim, names in state.index(NodeLinks).claims_in(name).items():
        reason = setup.why_due(claim)
        if reason:
            due.setdefault(reason, []).extend(names)
    if due:
        reasons = [(why, str(len(names)), _names(sorted(names), verbose)) for why, names in sorted(due.items())]
        yield Grid("NodeClaims that are due to go already", ("Why", "Count", "Names"), reasons)
    if setup.spec.replicas is not None:
        yield f"The pool is static, with {counted(setup.spec.replicas, 'replica')}."
    yield printable(f"The pace at which drifted nodes are replaced: {setup.pace(state).text}.")
    budgets = parse_budgets(setup.spec.disruption.budgets, Budget())
    if budgets:
        rows = [(each.written.nodes, ", ".join(each.reasons) or "none", _when_active(each)) for each in budgets]
        yield Grid("Disruption budgets; the smallest active one wins", ("Nodes", "Reasons", "Active"), rows)
    owned = len(drained_with_pool(name, setup.pool, state))
    if owned:
        yield f"Deleting the pool would drain {counted(owned, 'node')} at once, whatever the budgets."
    elif not state.is_complete(NODE_CLAIM):
        yield "Without the cluster's NodeClaims, its nodes are not known."


def of_claim(claim: ClaimRow, state: State) -> Iterator[Block]:
    pool = stored_pool(claim.pool, state)
    if pool is None:
        if not claim.pool:
            yield "The claim has no label karpenter.sh/nodepool, so it never drifts."
        elif state.is_complete(NODE_POOL):
            yield f"There is no NodePool {quoted(claim.pool)}, so the claim never drifts."
        else:
            yield "Without the cluster's NodePools, it is not known whether the claim has drifted."
        return
    setup = PoolSetup.with_stored_class(pool, state, Budget())
    reason = setup.why_due(claim)
    if reason is None:
        yield f"The claim is up to date with NodePool {quoted(claim.pool)} and its class."
    else:
        yield printable(f"The claim of NodePool {quoted(claim.pool)} is due to go: {reason}.")
    if reason and claim.live:
        yield printable(f"The pace at which its pool replaces nodes: {setup.pace(state).text}.")


def _names(names: list[str], verbose: bool) -> str:
    return listed(names, _MOST_NAMED, whole=verbose)


def _when_active(budget: ParsedBudget) -> str:
    if budget.schedule_faults:
        return "the schedule does not parse"
    if budget.is_permanent:
        return "always, because the schedule never fires" if budget.never_fires else "always"
    return f"for {budget.written.duration} from {budget.written.schedule} (UTC)" if budget.is_window else "never"
