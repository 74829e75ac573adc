import msgspec
import pytest

from tests.support import ENGINE, NOW, ROOT, documents_in
from webhook.cli.cases import Case, mismatch, run_case

CASES = [
    pytest.param(case, id=f"{path.stem}/{case.name}")
    for path in sorted((ROOT / "tests" / "cases").glob("*.yaml"))
    for case in msgspec.convert(documents_in(path)[0], list[Case])
    if not case.needs_crds
]


@pytest.mark.parametrize("case", CASES)
def test_case_holds(case):
    assert mismatch(case.expect, run_case(case, ENGINE, NOW).decision) is None
