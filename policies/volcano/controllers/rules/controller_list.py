"""Rules about the items of `--controllers`."""

from collections.abc import Iterator

from policies.engine import Problem, Problems, Rules
from policies.volcano.controllers.model import controller_list
from policies.volcano.controllers.model.controller_list import WRAPPING, name_of, respelled
from policies.volcano.controllers.model.manager import Manager, Written
from policies.volcano.controllers.model.releases import label
from policies.volcano.controllers.review import ManagerReview
from policies.volcano.controllers.rules.repairs import unless_uncovered

RULES = Rules[ManagerReview]()


def _unrecognised(manager: Manager) -> Iterator[Written]:
    """The items that no release has, as they are written."""
    for item in manager.items:
        if item.text not in ("", "*") and name_of(item.text) not in manager.catalog.controllers:
            yield item


def _is_garbled(item: Written, manager: Manager) -> bool:
    return "," in item.text or respelled(item.text, manager.catalog.controllers) is not None


def _bare_name(item: str) -> str:
    return name_of(item.strip(WRAPPING)).strip(WRAPPING)


def _whole_list(manager: Manager, message: str) -> Problems:
    """One finding for a fault of the list as a whole. An update may drop or respell its items, but not add any."""
    known = manager.catalog.controllers
    for item in manager.items:
        for text in item.text.split(","):
            yield Problem(manager.list_field, message, _bare_name(controller_list.guess(text, known) or text))


@RULES.deny("volcano.list-syntax", upstream="start-up")
@unless_uncovered
def list_syntax(review: ManagerReview) -> Problems:
    """The value of `--controllers` is not valid CSV."""
    for manager in review.judged:
        for value, record in manager.records:
            if record is None:
                message = f"{manager.quote(*value)} is not valid CSV, so the process exits; {manager.remedy}"
                # The fault lies in the quotes, so it stays the same when a name is corrected.
                yield Problem(value.field, message, value.text.count('"'))


@RULES.deny("volcano.gate-conflict", upstream="start-up")
@unless_uncovered
def gate_conflict(review: ManagerReview) -> Problems:
    """`--controllers` names a controller twice, whatever the signs."""
    for manager in review.judged:
        for i in controller_list.repeats([item.text for item in manager.items]):
            name, field = name_of(manager.items[i].text), manager.items[i].field
            fault = f"{manager.quote(name, field)} is listed twice" if name else "there are two empty items"
            yield Problem(field, f"{fault}, so the process exits; {manager.remedy}", name)


@RULES.deny("volcano.star-in-list", upstream="start-up")
@unless_uncovered
def star_in_list(review: ManagerReview) -> Problems:
    """`--controllers` has `*` among other items, which v1.10 to v1.13 refuse."""
    for manager in review.judged:
        if controller_list.has_fatal_star([item.text for item in manager.items], manager.release):
            yield from _whole_list(manager, f"{manager.release} exits if * is not alone; {manager.remedy}")


@RULES.deny("volcano.nothing-starts")
@unless_uncovered
def nothing_starts(review: ManagerReview) -> Problems:
    """`--controllers` starts no controller, as with a list of only `-` items. The process stays up and idle."""
    for manager in review.judged:
        if manager.wanted is None or manager.wanted:
            continue
        wanted = [item for item in manager.items if item.text and not item.text.startswith("-")]
        may_start_more = not manager.release.known and any(
            item.text == "*" or not _is_garbled(item, manager) for item in wanted
        )
        message = f"the list starts no controller{' that usher knows' if may_start_more else ''}; {manager.remedy}"
        for problem in _whole_list(manager, message):
            problem.warn_only = may_start_more
            yield problem


@RULES.deny("volcano.garbled-controller")
@unless_uncovered
def garbled_controller(review: ManagerReview) -> Problems:
    """An item is a controller or `*` apart from case, spaces or quotes, or holds a comma. It is silently ignored."""
    for manager in review.judged:
        for item in _unrecognised(manager):
            if _is_garbled(item, manager):
                cause = "the quotes make it one item" if "," in item.text else "case, spaces and quotes count"
                message = f"{manager.quote(*item)} is ignored, as {cause}; {manager.remedy}"
                yield Problem(item.field, message, item.text)


@RULES.deny("volcano.unknown-controller")
@unless_uncovered
def unknown_controller(review: ManagerReview) -> Problems:
    """No release has a controller of this name, so it is silently ignored. On an unknown release this only warns."""
    for manager in review.judged:
        known = manager.release.known
        for item in _unrecognised(manager):
            if not _is_garbled(item, manager):
                outcome = "may be ignored; correct it, or add it to families.volcano in usher's configuration"
                if known:
                    outcome = f"is ignored; {manager.remedy}"
                message = f"{manager.quote(*item)} is not a known controller, so it {outcome}"
                yield Problem(item.field, message, _bare_name(item.text), warn_only=not known)


@RULES.warn("volcano.controller-too-new")
def controller_too_new(review: ManagerReview) -> Problems:
    """Only later releases have this controller, so it is ignored."""
    for manager in review.judged:
        for text, field in manager.items:
            name = name_of(text)
            if name in manager.catalog.controllers and name not in manager.release.controllers:
                first = label(manager.catalog.controllers[name])
                yield Problem(field, f"{manager.release} ignores {name}; remove it, or run {first} or later")


@RULES.warn("volcano.ignored-text")
def ignored_text(review: ManagerReview) -> Problems:
    """`--controllers` has an empty item, or text after a newline, which is lost."""
    for manager in review.judged:
        for value, record in manager.records:
            if record and record.rest.strip():
                lost = manager.quote(record.rest.strip(), value.field)
                yield Problem(value.field, f"{lost} comes after a newline, so it is lost; {manager.remedy}")
            elif record and "" in record.items:
                yield Problem(value.field, "an empty item is ignored, and a second one is fatal; remove it")


@RULES.warn("volcano.implicit-controller")
def implicit_controller(review: ManagerReview) -> Problems:
    """A controller that is off by default, such as sharding-controller, starts only through `*` or an empty list."""
    for manager in review.judged:
        items = manager.effective_list
        for name in sorted(manager.release.off_by_default.intersection(manager.listed or ())):
            if name not in items and f"+{name}" not in items:
                remedy = f"add -{name}, or +{name} to run it" if items else "remove the flag"
                message = f"{'*' if items else 'an empty list'} also starts {name}, which is off by default; {remedy}"
                yield Problem(manager.list_field, message)
