"""An update that mends one fault is not denied for those that it hid, as a flag with one dash hides its value."""

from collections.abc import Callable
from functools import wraps

from policies.engine import Problems
from policies.volcano.controllers.review import ManagerReview, as_uncovered

_Check = Callable[[ManagerReview], Problems]


def unless_uncovered(check: _Check) -> _Check:
    """For a rule that denies the value of a flag: it only warns if the update has just made that value readable."""

    @wraps(check)
    def rule(review: ManagerReview) -> Problems:
        for problem in check(review):
            yield as_uncovered(problem) if review.only_uncovers_values else problem

    return rule
