import time

from policies.builtin import FAMILIES
from policies.custom.admission import policy_family
from policies.custom.crds import Crds
from tests.custom.policy_cases import NAMESPACES, PARAMETERS, binding
from tests.support import engine_with, judge, request_for


def policy_engine(*documents, config=None, families=FAMILIES, clock=time.thread_time):
    return engine_with(config, [*families, policy_family(documents, clock, families)])


def decide(engine, document, **options):
    """Validate on an empty state, by default at admission."""
    decision = engine.validate(request_for(document, engine=engine, **options), engine.new_state(), details=())
    assert decision.crashes == ()
    return decision


def outcome(decision):
    return "unchecked" if decision.unchecked and not decision.findings else decision.verdict


def judge_policy_case(case):
    engine = policy_engine(case.policy, binding("Deny", paramRef=case.param_ref))
    return judge(case.object, [*NAMESPACES, *PARAMETERS], case.old, case.delete, engine=engine)


def schema_engine(*definitions, clock=time.thread_time):
    return engine_with(families=[Crds(definitions, clock).family])
