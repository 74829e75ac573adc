"""What the command line can only assume of a manifest: the values of `${VAR}` placeholders, and a missing namespace.

Neither may lead to a denial. The object is judged again with stand-ins, and only what holds for all of them is kept.
"""

import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import msgspec

from policies.engine.decoding import document_of
from policies.engine.findings import Problem, is_within
from policies.engine.request import Request
from policies.engine.rules import Found, Rule
from policies.engine.text import quoted
from policies.engine.views import Document, Json

# The forms of envsubst, Flux and Terraform. `$${VAR}` is their escape, and KubeFleet fills `${MEMBER-CLUSTER-NAME}`.
_PLACEHOLDER = re.compile(
    r"(?<!\$)\$\{ ?(?!(?i:member(?:[-_ ]|cluster)))[A-Za-z_]\w*(?:[-:=+?/#%^,.(\[ ][^}\n]{0,500})?\}"
)
_PLACEHOLDER_LINE = re.compile(rf"^[ \t]*{_PLACEHOLDER.pattern}[ \t]*\r?$", re.MULTILINE)
# A word, a number, and None, which leaves the key out, empties a line of its own, or else is a boolean.
_STAND_INS = ("a", "1", None)
_OTHER_NAMESPACE = "some-other-namespace"
_MOST_NAMESPACES_TRIED = 8

Rejudge = Callable[[Request], Found]
_Unchecked = list[tuple[str, str]]


class _Placeholder(NamedTuple):
    # With a dot before every key, also where findings write `labels[key]`.
    field: str
    text: str
    # It stands in a script or an embedded file, of which the rest can still be judged.
    embedded: bool


def without_placeholder_faults(request: Request, found: Found, rejudge: Rejudge, unchecked: _Unchecked) -> Found:
    found = list(_apart_from_unnamed(found, unchecked))
    placeholders = _placeholders(request)
    if not placeholders or not request.object:
        return found
    document = document_of(request.object)
    variants = [
        {_identity(*each) for each in rejudge(_with_object(request, _substituted(document, stand_in)))}
        for stand_in in _STAND_INS
    ]
    kept = []
    for rule, problem in found:
        culprit = next((each for each in placeholders if _decides(each, rule, problem)), None)
        if culprit is None and all(_identity(rule, problem) in variant for variant in variants):
            kept.append((rule, problem))
        else:
            unchecked.append((rule.id, _filled_later((culprit or placeholders[0]).text)))
    return kept


def _apart_from_unnamed(found: Found, unchecked: _Unchecked) -> Iterator[tuple[Rule, Problem]]:
    """Leave out the problems that rest on another object whose name is not known yet."""
    for rule, problem in found:
        match = _PLACEHOLDER.search(" ".join(map(str, problem.rests_on)))
        if match:
            unchecked.append((rule.id, _filled_later(match[0])))
        else:
            yield rule, problem


def _filled_later(placeholder: str) -> str:
    return f"the placeholder {_without_default(placeholder)} is filled in later"


def _without_default(placeholder: str) -> str:
    """`${TOKEN}` for `${TOKEN:=value}`, because a default may be a secret."""
    return re.sub(r"^(\$\{) ?([\w.]+).*", r"\1\2}", placeholder)


def with_stored_values(written: Any, base: Any, stored: Any) -> Any:
    """`written` with each placeholder that `base` has too replaced by the value that the cluster got for it."""
    if isinstance(written, str):
        return stored if written == base and stored is not None and _PLACEHOLDER.search(written) else written
    if isinstance(written, dict) and isinstance(base, dict) and isinstance(stored, dict):
        return {key: with_stored_values(value, base.get(key), stored.get(key)) for key, value in written.items()}
    if isinstance(written, list) and isinstance(base, list) and isinstance(stored, list) and len(base) == len(stored):
        # An item that has only moved is still the same item.
        positions = (base.index(item) if item in base else index for index, item in enumerate(written))
        return [
            with_stored_values(item, base[position], stored[position]) if position < len(base) else item
            for item, position in zip(written, positions, strict=True)
        ]
    return written


def may_become(written: str, name: str) -> bool:
    """Whether filling in the placeholders of a name or namespace could give that one."""
    first, *others = _PLACEHOLDER.split(written)
    return name.startswith(first) and name.endswith(others[-1]) if others else written == name


def placeholder_fields(request: Request) -> dict[str, str]:
    """The placeholders that stand for a whole value or a part of one line, by fields such as `spec.args.0`."""
    return {each.field: _without_default(each.text) for each in _placeholders(request) if not each.embedded}


def placeholder_doubt(request: Request) -> str:
    """Why facts and predictions of this object are not certain, if a placeholder makes them so."""
    old = bytes(request.old_object or b"")
    for each in _placeholders(request):
        # A shell variable that the stored script has too is not going to be filled in.
        is_shell_variable = each.embedded and (not old or each.text.encode() in old)
        if not is_shell_variable and not is_within(each.field, "metadata.annotations"):
            return f"{request.id} holds the placeholder {_without_default(each.text)}"
    return ""


def without_namespace_faults(request: Request, found: Found, rejudge: Rejudge, unchecked: _Unchecked) -> Found:
    """The deployer may supply any namespace, most likely one that the object itself mentions."""
    if not any(rule.default == "deny" for rule, _ in found):
        return found
    document = document_of(request.object or request.old_object or b"{}")
    mentioned = sorted(set(_namespaces_in(document)) - {request.namespace})[:_MOST_NAMESPACES_TRIED]
    variants = [
        {(rule.id, problem.field) for rule, problem in rejudge(_moved(request, namespace))}
        for namespace in (*mentioned, _OTHER_NAMESPACE)
    ]
    kept = []
    for rule, problem in found:
        if rule.default != "deny" or all((rule.id, problem.field) in variant for variant in variants):
            kept.append((rule, problem))
        else:
            unchecked.append((rule.id, assumed_namespace(request)))
    return kept


def assumed_namespace(request: Request) -> str:
    return f"the namespace {quoted(request.namespace)} is only assumed; give it with --namespace"


def _placeholders(request: Request) -> list[_Placeholder]:
    if request.origin != "check" or not request.object or b"${" not in bytes(request.object):
        return []
    return list(_placeholders_in(document_of(request.object), ""))


def _placeholders_in(value: Any, field: str) -> Iterator[_Placeholder]:
    if isinstance(value, str):
        if match := _PLACEHOLDER.search(value):
            embedded = "\n" in value.strip() or value.startswith("#!") or field.endswith(".userData")
            yield _Placeholder(field, match[0], embedded)
    elif isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            path = f"{field}.{key}" if field else str(key)
            yield from _placeholders_in(key, path)
            yield from _placeholders_in(inner, path)


def _decides(placeholder: _Placeholder, rule: Rule, problem: Problem) -> bool:
    """Whether the real value could mend the problem, though no stand-in does."""
    if placeholder.embedded:
        return False
    # Under its real name, the object may be the very one that it seems to clash with.
    if problem.rests_on and placeholder.field in ("metadata.name", "metadata.namespace"):
        return True
    field = problem.field.replace("[", ".").replace("]", "")
    if is_within(field, placeholder.field) or placeholder.text in problem.message:
        return True
    # No stand-in matches anything in the cluster, or equals the stored value.
    compares = rule.default == "warn" or rule.needs or problem.rests_on or "CREATE" not in rule.on
    return bool(compares) and is_within(placeholder.field, field)


def _substituted(value: Any, stand_in: str | None) -> Any:
    if isinstance(value, str):
        text = _PLACEHOLDER_LINE.sub("", value) if stand_in is None and "\n" in value else value
        return _PLACEHOLDER.sub(stand_in or "true", text)
    if isinstance(value, list):
        return [_substituted(item, stand_in) for item in value]
    if isinstance(value, dict):
        return {
            _substituted(key, stand_in): _substituted(item, stand_in)
            for key, item in value.items()
            if stand_in or not (isinstance(item, str) and _PLACEHOLDER.fullmatch(item))
        }
    return value


def _identity(rule: Rule, problem: Problem) -> tuple[str, str, str]:
    # A column in an embedded file shifts with the length of the stand-in.
    return rule.id, problem.field, re.sub(r"\d+", "", problem.message)


def _with_object(request: Request, document: Document) -> Request:
    return msgspec.structs.replace(request, object=msgspec.json.encode(document))


def _namespaces_in(value: Any) -> Iterator[str]:
    if isinstance(value, dict) and isinstance(value.get("namespace"), str) and value["namespace"]:
        yield value["namespace"]
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _namespaces_in(inner)


def _moved(request: Request, namespace: str) -> Request:
    def rewritten(text: Json | None) -> bytes | None:
        if text is None:
            return None
        document = document_of(text)
        if isinstance(document.get("metadata"), dict):
            document["metadata"]["namespace"] = namespace
        return msgspec.json.encode(document)

    # A stored object that really is in the assumed namespace would not be there in another one.
    is_new_there = request.operation == "UPDATE" and not request.old_namespace_assumed
    return msgspec.structs.replace(
        request,
        namespace=namespace,
        operation="CREATE" if is_new_there else request.operation,
        object=rewritten(request.object),
        old_object=None if is_new_there else rewritten(request.old_object),
    )
