"""A command line as `parseOne` in Go's standard flag/flag.go reads it. pflag differs in most of this."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from policies.kube.deployments import Argument

_integer = re.compile(r"[+-]?(?:0[xX](?:_?[0-9a-fA-F])+|0[bB](?:_?[01])+|0[oO]?(?:_?[0-7])+|0|[1-9](?:_?[0-9])*)")


class Flag(NamedTuple):
    name: str
    # None is a value that the object does not show.
    value: str | None
    # The arguments that hold the name and the value. They are the same one in `--name=value`.
    named_in: Argument
    valued_in: Argument


class ParsedFlags(NamedTuple):
    # In order. A later flag replaces an earlier one of the same name.
    flags: Sequence[Flag] = ()
    # The process exits on an argument such as `---name`, and on a last flag that lacks its value.
    malformed: Sequence[Argument] = ()
    valueless: Flag | None = None
    # From the first argument that is not a flag, or from `--`: the program never sees these as flags.
    rest: Sequence[Argument] = ()
    # An argument that the object does not show could be any flag, so no value is sure.
    is_open: bool = False


def parse(arguments: Sequence[Argument], takes_value: Mapping[str, bool]) -> ParsedFlags:
    """A flag that `takes_value` does not list is taken to have a value if the next argument is not a flag."""
    flags: list[Flag] = []
    malformed: list[Argument] = []
    position = 0
    while position < len(arguments):
        argument = arguments[position]
        if not argument.known and "$(" in argument.text.partition("=")[0]:
            return ParsedFlags(flags, malformed, is_open=True)
        if not looks_like_flag(argument.text):
            return ParsedFlags(flags, malformed, rest=arguments[position:])
        position += 1
        name, equals, value = argument.text[1:].removeprefix("-").partition("=")
        if not name or name.startswith("-"):
            # Go exits here. Reading on lets the rules judge the other flags too.
            malformed.append(argument)
            continue
        following = arguments[position] if position < len(arguments) else None
        if equals:
            flags.append(Flag(name, value if argument.known else None, argument, argument))
        elif not takes_value.get(name, following is not None and not following.text.startswith("-")):
            flags.append(Flag(name, "true", argument, argument))
        elif following is None:
            return ParsedFlags(flags, malformed, valueless=Flag(name, None, argument, argument))
        else:
            flags.append(Flag(name, following.text if following.known else None, argument, following))
            position += 1
    return ParsedFlags(flags, malformed)


def looks_like_flag(text: str) -> bool:
    return text.startswith("-") and text not in ("-", "--")


def is_integer(text: str) -> bool:
    """Whether a text has the form that an integer flag takes: a Go literal in any base."""
    return _integer.fullmatch(text) is not None
