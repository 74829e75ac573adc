"""A small family, so that the tests of the commands do not depend on the built-in rules."""

from msgspec import field

from policies.engine import Edit, Family, Grid, Kind, Object, Policy, Problem, Ref, Review, Rules, Table, Tree, View

SHELF = Kind("example.com", "Shelf", "shelves", ("v1",), namespaced=True)


class Spec(View):
    books: tuple[str, ...] = ()
    stands_on: str = ""
    wood: str = ""
    complaint: str = ""
    crash: bool = False


class Shelf(Object):
    spec: Spec = field(default_factory=Spec)


SHELVES = Table(SHELF, Shelf, lambda shelf: shelf.spec)


class ShelfReview(Review[Shelf]):
    def others(self):
        return [(Ref(SHELF, key), spec) for key, spec in self.state.rows(SHELVES).items() if key != self.key]

    def facts(self):
        return {"wood": self.obj.spec.wood}

    def explain(self):
        yield f"made of {self.obj.spec.wood}"
        yield Grid("Books", ("Book", "Letters"), [(book, str(len(book))) for book in self.obj.spec.books])
        yield Tree(self.key[1], [Tree(book) for book in self.obj.spec.books])


RULES = Rules[ShelfReview]()


@RULES.deny("shelf.empty", upstream="schema")
def empty(review):
    """A shelf has no <books> | none at all."""
    if not review.obj.spec.books:
        yield Problem("spec.books", "add a book")


@RULES.deny("shelf.taken")
def taken(review):
    """A book is on another shelf."""
    for index, book in enumerate(review.obj.spec.books):
        for other, spec in review.others():
            if book in spec.books:
                yield Problem(f"spec.books[{index}]", f"{other} has it", book, (other,))


@RULES.deny("shelf.in-use", on=("DELETE",))
def in_use(review):
    """Another shelf stands on it."""
    for other, spec in review.others():
        if spec.stands_on == review.key[1]:
            yield Problem("metadata.name", f"{other} stands on it", rests_on=(other,))


@RULES.warn("shelf.floating", needs=[SHELF])
def floating(review):
    """It stands on a shelf that does not exist."""
    if review.obj.spec.stands_on not in ("", *(other.key[1] for other, _ in review.others())):
        yield Problem("spec.standsOn", "there is no such shelf")


@RULES.deny("shelf.complaint")
def complaint(review):
    """It repeats the user's text."""
    if review.obj.spec.complaint:
        yield Problem("spec.complaint", review.obj.spec.complaint)


@RULES.deny("shelf.buggy")
def buggy(review):
    """It has a bug."""
    if review.obj.spec.crash:
        raise KeyError("oops")
    return ()


@RULES.mutation("shelf.default-wood")
def default_wood(review):
    """An absent wood becomes oak."""
    if not review.obj.spec.wood:
        yield Edit(("spec", "wood"), "oak")


FAMILY = Family(
    name="shelf", policies=[Policy(kinds=[SHELF], view=Shelf, review=ShelfReview, rule_sets=[RULES])], tables=[SHELVES]
)


def shelf(name, *books, namespace=None, annotations=None, **spec):
    metadata = {"name": name, "namespace": namespace, "annotations": annotations}
    metadata = {key: value for key, value in metadata.items() if value}
    return {"apiVersion": "example.com/v1", "kind": "Shelf", "metadata": metadata, "spec": {"books": [*books], **spec}}
