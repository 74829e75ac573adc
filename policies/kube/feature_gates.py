"""The items of a `--feature-gates` value, as `Set` in component-base's featuregate/feature_gate.go splits it."""

from collections.abc import Iterator

from policies.kube.golang import trim_space

_OFF_WORDS = ("off", "no", "n", "false", "f", "0", "disable", "disabled")


def split(text: str) -> Iterator[tuple[str, str, str | None]]:
    """Each item as written, its name, and its value, which is None without `=`."""
    for item in filter(None, text.split(",")):
        name, equals, value = item.partition("=")
        yield item, trim_space(name), trim_space(value) if equals else None


def means_on(word: str) -> bool:
    """What the author of a value that Go does not read as a boolean most likely wanted."""
    return word.lower() not in _OFF_WORDS
