import pytest

from tests.support import ENGINE, NOW, ROOT, UPSTREAM, needs_upstream
from webhook.cli.inputs.cases import failure_of, read_cases
from webhook.cli.inputs.extensions import load_crds
from webhook.cli.inputs.loading import load_engine

CASES = [
    pytest.param(case, id=f"{path.stem}/{case.name}")
    for path in sorted((ROOT / "tests" / "cases").glob("*.yaml"))
    for case, _ in read_cases([path])
]


@pytest.mark.parametrize("case", [param for param in CASES if not param.values[0].needs_crds])
def test_case_holds(case):
    assert failure_of(case, ENGINE, NOW) is None


@pytest.fixture(scope="module")
def real_crds():
    crds = load_crds([UPSTREAM / "crds"])
    return load_engine(None, (), crds), crds


@needs_upstream
@pytest.mark.parametrize("case", [param for param in CASES if param.values[0].needs_crds])
def test_case_holds_with_the_real_crds(case, real_crds):
    engine, crds = real_crds
    assert failure_of(case, engine, NOW, crds) is None
