"""A small family that uses every part of the engine, so that its tests depend on no real rule."""

from msgspec import field

from policies.engine import Edit, Family, Kind, Object, Policy, Problem, Ref, Review, Rules, Settings, Table, View

CART = Kind("shop.example", "Cart", "carts", ("v1",))
FRUIT = Kind("shop.example", "Fruit", "fruits", ("v1",))


class Spec(View):
    items: tuple[str, ...] = ()
    size: int = 0
    prices: dict[str, int] = {}


class Cart(Object):
    spec: Spec = field(default_factory=Spec)


class ShopSettings(Settings):
    largest: int = 10


CARTS = Table(CART, Cart, lambda cart: cart.spec.items or None)
FRUITS = Table(FRUIT, Object, lambda fruit: True)
RULES = Rules()


class CartReview(Review):
    def applies(self):
        return "foreign" not in self.obj.metadata.labels

    def facts(self):
        return {"count": len(self.obj.spec.items)}


def _items(review):
    return ((f"spec.items[{i}]", item) for i, item in enumerate(review.obj.spec.items))


@RULES.deny("shop.rotten")
def rotten(review):
    for path, item in _items(review):
        if item.startswith("rotten") or not item:
            yield Problem(path, f"{item} is rotten", item, warn_only=item.endswith("maybe"))


@RULES.deny("shop.taken")
def taken(review):
    for path, item in _items(review):
        for key, items in review.state.rows(CARTS).items():
            if key != review.key and item in items:
                yield Problem(path, "is in another cart", item, (Ref(CART, key),))


@RULES.warn("shop.missing", needs=[FRUIT])
def missing(review):
    for path, item in _items(review):
        if item.startswith("fresh") and ("", item) not in review.state.rows(FRUITS):
            yield Problem(path, "is not in stock", item)


@RULES.deny("shop.shrinks", on=("UPDATE",))
def shrinks(review):
    if review.obj.spec.size < review.old.spec.size:
        yield Problem("spec.size", "may not shrink")


@RULES.deny("shop.too-many", limit=True)
def too_many(review):
    if len(review.obj.spec.items) > review.config.settings(ShopSettings).largest:
        yield Problem("spec.items", "too many")


@RULES.warn("shop.buggy")
def buggy(review):
    if "bug" in review.obj.spec.items:
        raise KeyError("bug")
    yield from ()


@RULES.mutation("shop.stamp")
def stamp(review):
    yield Edit(("metadata", "annotations", "shop.example/stamp"), "yes")


def shop(**options):
    policy = Policy(kinds=[CART], view=Cart, review=CartReview, rule_sets=[RULES], **options)
    return Family(name="shop", policies=[policy], tables=[CARTS, FRUITS], settings=ShopSettings)


def cart(*items, name="mine", annotations=None, **spec):
    metadata = {"name": name} | ({"annotations": annotations} if annotations else {})
    return {"apiVersion": "shop.example/v1", "kind": "Cart", "metadata": metadata, "spec": {"items": [*items], **spec}}
