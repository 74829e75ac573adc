"""An object that only the base has is deleted, unless the change only writes it in another way."""

from collections import defaultdict
from collections.abc import Collection

from policies.engine.assumptions import may_become
from policies.engine.manifest import Manifest


def perhaps_kept(
    base: Collection[Manifest], inputs: Collection[Manifest], kinds_of_new_templates: Collection[str]
) -> list[Manifest]:
    """Those of the base that the inputs lack, and that a new manifest or template could turn out to be."""
    in_base, in_inputs = {each.identity for each in base}, {each.identity for each in inputs}
    # A name with a placeholder could be any, so it is filed under None.
    added: defaultdict[tuple[str, str | None], list[Manifest]] = defaultdict(list)
    for manifest in inputs:
        if manifest.identity not in in_base:
            name = manifest.key[1]
            added[manifest.kind_name, None if "${" in name else name].append(manifest)

    def is_perhaps_kept(old: Manifest) -> bool:
        candidates = (*added[old.kind_name, old.key[1]], *added[old.kind_name, None])
        return old.kind_name in kinds_of_new_templates or any(_may_be(new, old) for new in candidates)

    return [each for each in base if each.key[1] and each.identity not in in_inputs and is_perhaps_kept(each)]


def _may_be(new: Manifest, old: Manifest) -> bool:
    (namespace, name), (old_namespace, old_name) = new.key, old.key
    # A kind that no family declares has no assumed namespace, but an empty one.
    is_open = new.namespace_assumed or not namespace
    return new.group == old.group and may_become(name, old_name) and (is_open or may_become(namespace, old_namespace))
