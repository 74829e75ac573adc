"""All that a program may rely on, as lines of text. To record a release, run this file in a checkout of it."""

import inspect
import json
import re
from pathlib import Path

import click
import yaml

import policies.engine
from policies.builtin import FAMILIES
from policies.engine.engine import Engine
from webhook.cli.main import usher

ROOT = Path(policies.engine.__file__).parents[2]


def _parameters(name, function):
    """A positional parameter must keep its place, and a keyword its name."""
    try:
        parameters = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return
    for place, parameter in enumerate(parameters):
        yield f"{name}({parameter.name}{'' if parameter.kind is parameter.KEYWORD_ONLY else f' at {place}'})"


def python_names():
    for name in policies.engine.__all__:
        value = getattr(policies.engine, name)
        yield name
        if inspect.isclass(value) and value.__module__.startswith("policies"):
            yield from _parameters(name, value)
            own = (each for each in value.__mro__ if each.__module__.startswith("policies"))
            for member in {member for each in own for member in vars(each) if not member.startswith("_")}:
                yield f"{name}.{member}"
                if inspect.isfunction(getattr(value, member)):
                    yield from _parameters(f"{name}.{member}", getattr(value, member))


def options():
    context = click.Context(usher)
    for name in usher.list_commands(context):
        for parameter in usher.get_command(context, name).params:
            for option in parameter.opts if isinstance(parameter, click.Option) else ():
                yield f"{name} {option}"
                yield from (f"{name} {option} {choice}" for choice in getattr(parameter.type, "choices", ()))


def rules_and_mutations():
    engine = Engine(FAMILIES)
    return [*engine.rule_ids, *(mutation.id for policy in engine.policies for mutation in policy.mutations)]


def metrics():
    """Some exist only in a replica that watches a cluster, so their names are read from the source."""
    sources = (path.read_text() for path in (ROOT / "webhook").rglob("*.py"))
    return [name for source in sources for name in re.findall(r'"(usher_[a-z_]+?)(?:_total)?"', source)]


def keys_in(value, path=""):
    if isinstance(value, dict):
        for key, inner in value.items():
            yield f"{path}.{key}"
            yield from keys_in(inner, f"{path}.{key}")
    elif isinstance(value, list):
        for inner in value:
            yield from keys_in(inner, f"{path}[]")


def chart_values():
    return keys_in(yaml.safe_load((ROOT / "charts" / "usher" / "values.yaml").read_text()))


PARTS = (python_names, options, rules_and_mutations, metrics, chart_values)

if __name__ == "__main__":
    print(json.dumps({part.__name__: sorted(set(part())) for part in PARTS}, indent=0))
