"""Rewrites an expression where the CEL package lacks something that Kubernetes has, or would run without a bound."""

from policies.custom.cel.tokens import LOOPS, Tokens

# A function that fails once the time for loops is spent, and is false until then.
METER = "usher_meter"
# Functions of ours that rewritten expressions call.
DISTINCT = "usher_distinct"
MERGED = "usher_merged"
NAMED_FORMAT = "usher_named"
VALIDATE = "usher_validate"

# The variables of a policy that can be null.
_NULLABLE = ("object", "oldObject", "params", "namespaceObject")
# The macros that bind a name to one value.
_BINDING_MACROS = ("bind", "optMap", "optFlatMap", "sortBy")
_PRESENT_VALUES = ".filter(usher_item, usher_item.hasValue()).map(usher_item, usher_item.value())"


def bound_name(variable: str) -> str:
    """What `variables.name` becomes. Each variable is bound by itself, so that CEL evaluates it only if needed."""
    return f"variables_{variable}"


def rewritten(tokens: Tokens, *, metered: bool) -> str:
    """With `metered`, each turn of a loop asks the meter first."""
    texts = list(tokens.texts)
    for i in tokens.free_names():
        _rewrite_name(tokens, i, texts)
    for i in range(len(texts)):
        if tokens.is_method_call(i):
            _rewrite_call(tokens, i, texts)
    for i in range(len(texts)):
        if tokens.spell(i, "has", "(") and tokens[i - 1] != ".":
            _rewrite_has(tokens, i, texts)
    if metered:
        for i, text in enumerate(tokens.texts):
            names = tokens.declared_by(i)
            if text in LOOPS and names:
                comma = i + 1 + 2 * len(names)
                texts[comma] = f", {METER}() ? {METER}() : {texts[comma][1:]}"
    pieces, position = [], 0
    for (start, end), text in zip(tokens.spans, texts, strict=True):
        pieces += [tokens.expression[position:start], text]
        position = end
    if metered and any(name in tokens.texts for name in _BINDING_MACROS):
        # After a loop that ends early, the CEL package gives the next bound name that loop's last item. Within the
        # value of a binding it does not, so the whole expression becomes one.
        return f"cel.bind(usher_result, {''.join(pieces)}, usher_result)"
    return "".join(pieces)


def _rewrite_name(tokens: Tokens, i: int, texts: list[str]) -> None:
    name = tokens[i]
    field, last = tokens.selected_from(i)
    tests_presence = tokens[i + 2] == "?" or (tokens.spell(i - 2, "has", "(") and tokens[last + 1] == ")")
    if name == "variables" and field.isidentifier():
        if tests_presence:
            # A declared variable is always present, but Kubernetes evaluates it to find that out.
            texts[i] = f"{{'{field}': {bound_name(field)}}}"
        else:
            texts[i : last + 1] = [bound_name(field), *[""] * (last - i)]
    elif name in _NULLABLE and field and tokens[i + 2] == "?":
        # In Kubernetes null has no fields. In the CEL package it is an error to ask.
        texts[i] = f"({name} == null ? dyn({{}}) : {name})"


def _rewrite_has(tokens: Tokens, i: int, texts: list[str]) -> None:
    """In Kubernetes, null and scalars have no fields. In the CEL package it is an error to ask."""
    closers = tokens.separators(i + 1)
    if len(closers) != 1 or tokens[closers[0] - 2] != ".":
        return
    parent = slice(i + 2, closers[0] - 2)
    # The parent is read twice, which is cheap only for a plain path.
    if all(text.isidentifier() or text == "." for text in tokens.texts[parent]):
        texts[i] = f"(type(dyn({' '.join(texts[parent])})) in [map, type(optional.none())] && has"
        texts[closers[0]] += ")"


def _rewrite_call(tokens: Tokens, i: int, texts: list[str]) -> None:
    name, separators = tokens[i], tokens.separators(i + 1)
    if not separators:
        return
    names, closer = tokens.declared_by(i), separators[-1]
    if name == "distinct":
        # The package's own is quadratic on a list of objects, and nothing could interrupt it.
        texts[i] = DISTINCT
    elif name == "exists_one" and len(names) == 2:
        texts[i] = "existsOne"
    elif name in ("transformMap", "transformMapEntry") and len(names) == 2:
        # The package parses these and cannot run them. They become a list of small maps, which is then merged.
        texts[i] = "transformList"
        if name == "transformMap":
            texts[separators[-2]] += f" {{{names[0]}: "
            texts[closer] = "})"
        texts[closer] += f".{MERGED}()"
    elif name == "validate" or tokens.spell(i - 2, "format", ".", "named"):
        texts[i] = VALIDATE if name == "validate" else NAMED_FORMAT
        texts[closer] += "[?0]"
    elif name == "unwrapOpt" and closer == i + 2:
        texts[i - 1 : closer + 1] = [_PRESENT_VALUES, "", "", ""]
    elif tokens.spell(i - 2, "optional", ".", "unwrap"):
        texts[i - 2 : i + 1] = ["", "", ""]
        texts[closer] += _PRESENT_VALUES
