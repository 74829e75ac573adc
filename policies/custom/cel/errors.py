"""How an expression fails. The CEL package reports errors as text, and only this module reads that."""

import re
from collections.abc import Collection

from policies.engine.text import quoted

# Fixed in the CEL package.
MOST_ITERATIONS = 10_000
# The errors of our own functions come back as text too, and these opening words identify them.
INVALID_ARGUMENT = "an argument is not "

_status = re.compile(r"^[A-Z_]+: | \[[A-Z_]+\]$")
_complaints = re.compile(r"ERROR: <input>:-?\d+:-?\d+: (.*?)(?: \(in container ''\))?(?: \[\w+\])?$", re.M).findall
# Kubernetes compares numbers of different types. The package does too, but its type checker does not know.
_mixes_numbers = re.compile(r".* '_[<>]=?_' applied to '\((u?int|double), (u?int|double)\)'").fullmatch
_internal_name = re.compile(r"(?<=')(?:usher_|(variables)_)")
_missing_key = re.compile(r'Key not found in map : "?(.*?)"?', re.DOTALL).fullmatch
_is_about_a_value = re.compile(
    f"{INVALID_ARGUMENT}|Index error|divide by zero|modulus by zero|integer overflow"
    "|cannot convert string to (int|uint|double)"
).match
_selects_optionally = re.compile(r"No matching overloads found : _(\?\._|\[\?_\])").match
# The package puts the values that it quotes after its own words.
_leading_words = re.compile("[A-Za-z -]*").match


class CompileError(Exception):
    pass


class EvaluationError(Exception):
    """Its message repeats no value, since that may be a credential or come from another namespace."""


class InvalidValueError(EvaluationError):
    """The data is at fault, so the API server would fail in the same way."""


class MissingKeyError(InvalidValueError):
    """`key` is empty unless the expression itself spells it out."""

    def __init__(self, key: str) -> None:
        super().__init__(f"no such key {quoted(key)}" if key else "no such key")
        self.key = key


class LimitError(EvaluationError):
    """An expression ran into a bound of ours, which says nothing of what it would have given."""


class UnsupportedError(EvaluationError):
    """Kubernetes can evaluate this, and the CEL package cannot."""


def compile_error(report: str) -> CompileError | None:
    """None if Kubernetes would accept all that the package complains of."""
    if "recursion limit" in report:
        return CompileError(
            "nests deeper than the 32 levels that usher can parse, with one for each variable that it uses; "
            "split it, or group a long chain with brackets"
        )
    for complaint in _complaints(report) or [_status.sub("", report)]:
        if not _mixes_numbers(complaint):
            return CompileError(_internal_name.sub(lambda match: f"{match[1]}." if match[1] else "", complaint))
    return None


def evaluation_error(report: str, words: Collection[str]) -> EvaluationError:
    """`words` are those of the expression. A missing key is named only if it is among them, and so is not data."""
    if "Iteration budget" in report:
        return LimitError(f"its loops take more than {MOST_ITERATIONS:,} turns")
    reason = _status.sub("", report)
    if missing := _missing_key(reason):
        return MissingKeyError(missing[1] if missing[1] in words else "")
    if reason.startswith("Non-CEL value type"):
        return UnsupportedError("usher cannot give a time as the result of sum, min, max, distinct or transformMap")
    if _selects_optionally(reason):
        return UnsupportedError("usher cannot apply .? to a value that is not a map")
    if reason.startswith("No matching overloads"):
        # It names a function and types only.
        return EvaluationError(reason[:120])
    if not reason.startswith(INVALID_ARGUMENT):
        leading = _leading_words(reason)
        reason = (leading and leading[0].strip()) or "a function failed"
    return InvalidValueError(reason) if _is_about_a_value(reason) else EvaluationError(reason)
