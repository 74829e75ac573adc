"""Finds the parameter objects of a binding.

It follows CollectParams in k8s.io/apiserver/pkg/admission/plugin/policy/generic/policy_dispatcher.go.
"""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from policies.custom.admission.documents import ParamKind, ParamRef
from policies.custom.admission.target import is_built_in_and_namespaced
from policies.engine import Object, ObjectId, State
from policies.engine.decoding import view_of
from policies.engine.state import StoredObject
from policies.engine.views import Document


class Parameter(NamedTuple):
    id: ObjectId
    labels: dict[str, str]
    stored: StoredObject


def parameter_from(stored: StoredObject) -> Parameter:
    document = stored.document
    metadata = view_of({"metadata": document.get("metadata")}, Object).metadata
    return Parameter(ObjectId(*kind_of(document), metadata.namespace, metadata.name), metadata.labels, stored)


def kind_of(document: Document) -> tuple[str, str]:
    """The group and the kind."""
    return str(document.get("apiVersion")).rpartition("/")[0], str(document.get("kind"))


class ParameterSource:
    """The objects of one `paramKind`: those beside the policy, and then those in the command line's state."""

    def __init__(self, kind: ParamKind, documents: Iterable[Document]) -> None:
        self.kind = kind
        own = (document for document in documents if kind_of(document) == (kind.group, kind.kind))
        self.in_files = [parameter_from(StoredObject(document)) for document in own]

    def find(self, reference: ParamRef, namespace: str, state: State) -> list[Parameter]:
        """An object without a namespace is found from every namespace. Of two with one name, the first counts."""
        by_name: dict[str, Parameter] = {}
        in_files = sorted(self.in_files, key=lambda parameter: not parameter.id.namespace)
        for parameter in (*in_files, *self._in_state(reference, namespace, state)):
            if parameter.id.namespace in ("", namespace):
                by_name.setdefault(parameter.id.name, parameter)
        if reference.selector is not None:
            return [parameter for parameter in by_name.values() if reference.selector.matches(parameter.labels)]
        return [by_name[reference.name]] if reference.name in by_name else []

    def is_complete(self, state: State) -> bool:
        """Whether absence means something. The server has only the files, and trusts them if they hold the kind."""
        return bool(self.in_files) if state.objects is None else state.has_every_object

    def is_namespaced(self, state: State) -> bool:
        """Whether the kind has namespaces. For a custom kind, only its objects can show that."""
        stored = state.objects_of(self.kind.group, self.kind.kind)
        ids = [*(parameter.id for parameter in self.in_files), *islice(stored, 1)]
        return is_built_in_and_namespaced(self.kind.group, self.kind.kind) or any(each.namespace for each in ids)

    def _in_state(self, reference: ParamRef, namespace: str, state: State) -> Iterator[Parameter]:
        objects = state.objects_of(self.kind.group, self.kind.kind)
        if reference.selector is None:
            ids = [ObjectId(self.kind.group, self.kind.kind, each, reference.name) for each in (namespace, "")]
        else:
            ids = [each for each in objects if each.namespace in (namespace, "")]
        return (parameter_from(objects[identity]) for identity in ids if identity in objects)
