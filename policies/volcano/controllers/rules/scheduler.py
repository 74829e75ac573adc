"""Rules about the scheduler's ConfigMap."""

import re
from collections.abc import Iterator
from itertools import pairwise

from policies.engine import Problem, Problems, Rules, Unchecked
from policies.engine.inspection import missing_state
from policies.engine.text import quoted
from policies.volcano import go_yaml, scheduler_file
from policies.volcano.controllers.review import SchedulerReview
from policies.volcano.go_yaml import Scalar
from policies.volcano.hypernode.kinds import HYPERNODE
from policies.volcano.hypernode.tables import HYPERNODES
from policies.volcano.scheduler_file import DOCUMENT_KEYS, TIER_KEYS, TOPOLOGY_PLUGIN, TOPOLOGY_SWITCH, IgnoredKey
from policies.volcano.spelling import near_miss

RULES = Rules[SchedulerReview]()

_REJECTED = "the scheduler keeps its old settings, and after a restart takes its built-in ones"
_NUMBER_ENDINGS = ("weight", "Weight", "Seconds", "binpack.cpu", "binpack.memory", "overcommit-factor")
_STEPS_PER_COMPARISON = 50
_words = re.compile(r"[\w-]+").findall


def _actions(review: SchedulerReview) -> tuple[str, ...]:
    return (*scheduler_file.ACTIONS, *review.settings.actions)


def _near_miss(review: SchedulerReview, word: str, known: tuple[str, ...]) -> str | None:
    review.request.budget.spend(_STEPS_PER_COMPARISON * len(known))
    return None if word in known else near_miss(word, known)


def _unknown_actions(review: SchedulerReview) -> Iterator[tuple[str, str | None]]:
    """Each action that is not known, with what was meant if that is plain."""
    known = _actions(review)
    for action in dict.fromkeys(review.file.actions or ()):
        words = action.split()
        if len(words) > 1 and all(word in known for word in words):
            yield action, ", ".join(words)
        elif action not in known:
            yield action, _near_miss(review, action, known)


def _has_no_action(review: SchedulerReview) -> bool:
    return review.file.actions is not None and not any(review.file.actions)


def _meant_key(review: SchedulerReview, ignored: IgnoredKey) -> str | None:
    if ignored.known is DOCUMENT_KEYS and ignored.key == "tier":
        return "tiers"
    return _near_miss(review, ignored.key, ignored.known)


def _misspelt_actions_key(review: SchedulerReview) -> IgnoredKey | None:
    """The key that was meant to hold the actions, if the file has none for that reason."""
    keys = review.file.ignored_keys if _has_no_action(review) else ()
    return next((key for key in keys if key.known is DOCUMENT_KEYS and _meant_key(review, key) == "actions"), None)


@RULES.deny("volcano.scheduler-unreadable")
def unreadable(review: SchedulerReview) -> Iterator[Problem | Unchecked]:
    """The scheduler's file is not valid YAML or has a value of the wrong type, so the scheduler rejects all of it."""
    if review.file.too_large:
        yield Unchecked(f"the file has more than {go_yaml.MOST_VALUES:,} values or is nested too deeply")
    yield from review.load_errors(f"until it loads, {_REJECTED}")


@RULES.deny("volcano.scheduler-action")
def misspelt_action(review: SchedulerReview) -> Problems:
    """The scheduler's file has no action, or a misspelt one. Most releases then reject the whole file."""
    if _has_no_action(review):
        key = _misspelt_actions_key(review)
        remedy = f"rename the key {quoted(key.key)} to actions" if key else "add actions: enqueue, allocate, backfill"
        yield review.fault(f"there is no action, so the file is rejected or nothing is scheduled; {remedy}", "")
    for action, meant in _unknown_actions(review):
        if meant:
            message = f"{quoted(action)} is not an action, so most releases reject the file; write {quoted(meant)}"
            # Each missing comma is a fault of its own, so that an update may add one of them.
            words = action.split()
            for value in dict.fromkeys(pairwise(words)) if len(words) > 1 else [action]:
                yield review.fault(message, value, words[0])


@RULES.warn("volcano.scheduler-unknown-action")
def unknown_action(review: SchedulerReview) -> Problems:
    """The scheduler's file has an empty action, or one that no release has. A private build may have it."""
    for action, meant in () if _has_no_action(review) else _unknown_actions(review):
        if not action:
            yield Problem(review.field, "actions has an empty item, so most releases reject the file; remove the comma")
        elif not meant:
            what = "is a plugin, not an action" if action in scheduler_file.PLUGINS else "is not an action of Volcano's"
            message = f"{quoted(action)} {what}, so unless your build has it most releases reject the file"
            remedy = "remove it, or list it in families.volcano.actions"
            words = _words(action)
            if words and all(word in _actions(review) for word in words):
                remedy = f"write {quoted(', '.join(words))}"
            yield Problem(review.field, f"{message}; {remedy}")


@RULES.warn("volcano.scheduler-no-allocate")
def no_allocate(review: SchedulerReview) -> Problems:
    """The scheduler's actions lack `allocate`, so no Pod that requests anything is placed."""
    actions = review.file.actions
    # A private action may place Pods by itself.
    if actions and "allocate" not in actions and all(action in scheduler_file.ACTIONS for action in actions):
        yield Problem(review.field, "actions lacks allocate, so no Pod that requests anything is placed; add it")


@RULES.deny("volcano.scheduler-hierarchy")
def hierarchy(review: SchedulerReview) -> Problems:
    """`proportion` shares a tier with `drf` that has `enableHierarchy`, so the scheduler rejects the file."""
    for tier in review.file.conflicting_tiers:
        message = f"tiers[{tier}] has both proportion and drf with enableHierarchy, so {_REJECTED}; remove one"
        yield review.fault(message, "proportion", "enableHierarchy")


@RULES.warn("volcano.scheduler-plugin")
def misspelt_plugin(review: SchedulerReview) -> Problems:
    """A plugin's name is nearly that of a known one. The scheduler skips it."""
    for plugin in review.file.plugins:
        meant = _meant_plugin(review, plugin.name)
        if meant:
            message = f"{quoted(plugin.name)} is not a plugin of Volcano's, so it is skipped; write {meant}"
            yield Problem(review.field, f"{message}, or list it in families.volcano.plugins if your build has it")


def _meant_plugin(review: SchedulerReview, name: str) -> str | None:
    return _near_miss(review, name, (*scheduler_file.PLUGINS, *review.settings.plugins))


@RULES.warn("volcano.scheduler-lost-key")
def lost_key(review: SchedulerReview) -> Problems:
    """A key in the scheduler's file is misspelt, wrongly indented or repeated, so what it sets is lost."""
    reported = _misspelt_actions_key(review)
    unindented = [each.path for each in review.file.ignored_keys if each.known is TIER_KEYS and each.key == "name"]
    if unindented:
        message = f"{unindented[0]} has a name, so it is a plugin that is read as a tier and is not loaded"
        yield Problem(review.field, f"{message}; indent each plugin under plugins")
    for ignored in review.file.ignored_keys:
        subject = f"{ignored.path or 'the file'} has the key {quoted(ignored.key)}, which is ignored"
        meant = _meant_key(review, ignored)
        if meant and ignored is not reported:
            yield Problem(review.field, f"{subject}; write {meant}")
        elif "." in ignored.key and ignored.plugin in scheduler_file.PLUGINS:
            yield Problem(review.field, f"{subject}; indent it under arguments")
    for key, line in review.file.repeated_keys:
        remedy = "start each item of a list with a dash" if key in ("plugins", "name") else "keep one"
        yield Problem(review.field, f"line {line} repeats the key {quoted(key)}, so the earlier one is lost; {remedy}")


@RULES.warn("volcano.scheduler-conflict")
def conflict(review: SchedulerReview) -> Problems:
    """The scheduler's file has plugins or actions that Volcano's guides say not to combine."""
    if review.file.named("capacity") and review.file.named("proportion"):
        yield Problem(review.field, "capacity and proportion both decide what a queue gets, and conflict; keep one")
    actions = review.file.actions or ()
    by_gang = [action for action in ("gangpreempt", "gangreclaim") if action in actions]
    by_pod = [action for action in ("preempt", "reclaim") if action in actions]
    if by_gang and by_pod:
        message = f"{by_gang[0]} evicts whole gangs and {by_pod[0]} single Pods, and the two conflict; keep one kind"
        yield Problem(review.field, message)


@RULES.warn("volcano.scheduler-argument")
def argument_type(review: SchedulerReview) -> Problems:
    """A built-in plugin gets a string where it takes a number. It drops the value, or ends the scheduler's process."""
    for plugin in review.file.plugins:
        for name, node in plugin.arguments.items() if plugin.name in scheduler_file.PLUGINS else ():
            if name.endswith(_NUMBER_ENDINGS) and isinstance(node, Scalar) and isinstance(node.value, str):
                message = f"the argument {quoted(name)} of {plugin.name} (line {node.line}) is a string"
                consequence = "so it is dropped or ends the scheduler's process"
                yield Problem(review.field, f"{message}, {consequence}; write a number without quotes or a unit")


@RULES.warn("volcano.scheduler-no-topology")
def no_topology(review: SchedulerReview) -> Iterator[Problem | Unchecked]:
    """HyperNodes exist, and the scheduler's file does not turn on the plugin that enforces tier limits."""
    file = review.file
    if not file.loads or file.enforces_tier_limits or HYPERNODES not in review.state.tables.get(HYPERNODE, ()):
        return
    if _has_lost_the_topology_plugin(review):
        return
    if review.state.rows(HYPERNODES):
        cause = f"{TOPOLOGY_SWITCH} is off" if file.named(TOPOLOGY_PLUGIN) else f"the file lacks {TOPOLOGY_PLUGIN}"
        remedy = "remove that switch" if file.named(TOPOLOGY_PLUGIN) else "add that plugin to a tier"
        message = f"HyperNodes exist but {cause}, so from Volcano v1.14 no job's tier limit holds; {remedy}"
        yield Problem(review.field, message)
    elif not review.state.is_complete(HYPERNODE):
        yield Unchecked(missing_state([HYPERNODE]))


def _has_lost_the_topology_plugin(review: SchedulerReview) -> bool:
    """Whether the plugin is written, but misspelt or under a lost key. Another rule reports that cause."""
    file = review.file
    if file.named(TOPOLOGY_PLUGIN):
        return False
    if any(_meant_plugin(review, plugin.name) == TOPOLOGY_PLUGIN for plugin in file.plugins):
        return True
    is_written = any(TOPOLOGY_PLUGIN in line.partition("#")[0] for line in file.text.split("\n"))
    return is_written and any(lost_key(review))
