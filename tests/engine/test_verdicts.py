import msgspec
import pytest

from policies.engine import Family, Policy, Problem, Ref, Rules
from policies.engine.object_rules import MOST_VALUES
from policies.engine.request import User
from tests.engine.toy import CART, FRUIT, RULES, Cart, cart, shop
from tests.support import engine_with, found, judge, request_for, state_with

OVERRIDE, UNTIL = "kube-usher/override", "kube-usher/override-until"
OTHER = Ref(CART, ("", "other"))


def engine(config=None, **options):
    return engine_with(config, [shop(**options)])


def verdict(document, config=None, **options):
    return judge(document, engine=engine(config), **options).verdict


def test_a_denial_is_not_repeated_as_a_warning_of_the_same_words():
    rules = Rules()
    rules.deny("shop.any")(lambda review: [Problem("spec.items", "is not empty", i) for i in review.obj.spec.items])
    only = engine_with(families=[Family(name="shop", policies=[Policy(kinds=[CART], view=Cart, rule_sets=[rules])])])
    assert found(judge(cart("old", "new"), old=cart("old"), engine=only)) == [("deny", "shop.any", "spec.items")]


def test_all_findings_come_together_with_denials_first():
    decision = judge(cart("fresh", "rotten1", "rotten2"), engine=engine())
    assert [(finding.rule, finding.field) for finding in decision.findings] == [
        ("shop.rotten", "spec.items[1]"),
        ("shop.rotten", "spec.items[2]"),
        ("shop.missing", "spec.items[0]"),
    ]
    assert decision.facts == {"count": 3}


@pytest.mark.parametrize(
    ("modes", "item", "expected"),
    [
        pytest.param({"*": "warn"}, "rotten", "warn", id="a glob"),
        pytest.param({"shop.rotten": False}, "rotten", "allow", id="a bare off"),
        pytest.param({"shop.rotten": "deny", "*": "off"}, "rotten", "deny", id="an id beats a glob"),
        pytest.param({"shop.r*": "warn", "shop.*": "off"}, "rotten", "warn", id="the longer glob first"),
        pytest.param({"shop.*": "off", "shop.r*": "warn"}, "rotten", "warn", id="the longer glob last"),
        pytest.param({"shop.missing": "deny"}, "fresh", "deny", id="a raised warning"),
        pytest.param({"*": "deny"}, "rotten-maybe", "warn", id="a problem that only warns"),
    ],
)
def test_the_most_specific_mode_wins(modes, item, expected):
    assert verdict(cart(item), {"rules": modes}) == expected


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        pytest.param(cart("rotten1"), cart("rotten1"), "warn", id="unchanged"),
        pytest.param(cart("rotten1"), cart("apple", "rotten1"), "warn", id="moved in its list"),
        pytest.param(cart("rotten1", "rotten2"), cart("rotten2"), "warn", id="one of two mended"),
        pytest.param(cart("rotten1"), cart("rotten1", "rotten2"), "deny", id="another added"),
        pytest.param(cart("rotten1"), cart("rotten2"), "deny", id="replaced by another"),
        pytest.param(cart("rotten1"), cart("rotten1", "rotten1"), "deny", id="repeated"),
        pytest.param(cart("rotten1"), cart("apple"), "allow", id="mended"),
        pytest.param(cart(size=2), cart(size=1), "deny", id="a rule about the change"),
        pytest.param(cart(size="big"), cart("apple", size="big"), "warn", id="a wrong type that stays"),
    ],
)
def test_an_update_is_denied_only_for_what_it_adds(old, new, expected):
    assert verdict(new, old=old) == expected


@pytest.mark.parametrize(
    ("annotations", "expected"),
    [
        pytest.param({OVERRIDE: "shop.taken, shop.rotten"}, [("warn", "shop.rotten")], id="one of several"),
        pytest.param({OVERRIDE: "shop.taken"}, [("deny", "shop.rotten")], id="another rule"),
        pytest.param({OVERRIDE: "shop.roten"}, [("deny", "shop.rotten"), ("warn", "object.override")], id="misspelt"),
        pytest.param(
            {OVERRIDE: "shop.rotten", UNTIL: "2027-01-15T08:00:01Z"}, [("warn", "shop.rotten")], id="not yet ended"
        ),
        pytest.param(
            {OVERRIDE: "shop.rotten", UNTIL: "2027-01-15T08:30:00+01:00"},
            [("deny", "shop.rotten")],
            id="ended in another zone",
        ),
        pytest.param(
            {OVERRIDE: "shop.rotten", UNTIL: "tomorrow"},
            [("deny", "shop.rotten"), ("warn", "object.override")],
            id="an invalid end",
        ),
    ],
)
def test_an_override_lowers_the_rules_that_it_names_until_it_ends(annotations, expected):
    decision = judge(cart("rotten", annotations=annotations), engine=engine())
    assert [(severity, rule) for severity, rule, _ in found(decision)] == expected
    assert list(decision.overridden) == ([] if decision.denied else ["shop.rotten"])


@pytest.mark.parametrize(
    ("groups", "denied"),
    [pytest.param(("sre", "staff"), False, id="a member"), pytest.param(("staff",), True, id="not a member")],
)
def test_overrides_can_be_limited_to_groups(groups, denied):
    limited = engine({"overrides": {"groups": ["sre"]}})
    request = request_for(
        cart("rotten", annotations={OVERRIDE: "shop.rotten"}), engine=limited, user=User(groups=groups)
    )
    assert limited.validate(request, state_with([], limited)).denied == denied


def test_absence_counts_only_on_complete_state_but_presence_always():
    decision = judge(cart("fresh"), [cart("fresh", name="other")], complete=False, engine=engine())
    assert found(decision) == [("deny", "shop.taken", "spec.items[0]")]
    assert [rule for rule, _ in decision.unchecked] == ["shop.missing"]


@pytest.mark.parametrize(
    ("stale", "confirmed", "item", "denied"),
    [
        pytest.param(set(), None, "apple", True, id="a current cache"),
        pytest.param(set(), {OTHER}, "apple", True, id="confirmed"),
        pytest.param(set(), set(), "apple", False, id="not confirmed"),
        pytest.param({CART}, None, "apple", False, id="its kind is stale"),
        pytest.param({FRUIT}, None, "apple", True, id="another kind is stale"),
        pytest.param({FRUIT}, None, "fresh", False, id="a needed kind is stale"),
        pytest.param({CART, FRUIT}, set(), "rotten", True, id="it needs no state"),
    ],
)
def test_no_denial_rests_on_stale_or_unconfirmed_state(stale, confirmed, item, denied):
    strict = engine({"rules": {"shop.missing": "deny"}})
    state = state_with([cart("apple", name="other")], strict)
    state.stale |= stale
    decision = strict.validate(request_for(cart(item), engine=strict), state, confirmed)
    assert (decision.denied, len(decision.findings)) == (denied, 1)


@pytest.mark.parametrize(
    ("stored", "confirmed", "denied"),
    [
        pytest.param([], None, True, id="new"),
        pytest.param([cart("x")], None, False, id="already stored"),
        pytest.param([], (), False, id="not known to be new"),
    ],
)
def test_a_duplicate_create_is_left_to_the_api_server(stored, confirmed, denied):
    sparing = engine(spare_duplicates=True)
    decision = sparing.validate(request_for(cart("rotten"), engine=sparing), state_with(stored, sparing), confirmed)
    assert decision.denied == denied
    assert list(decision.rests_on) == [Ref(CART, ("", "mine"))] * denied


def test_every_wrong_type_is_a_finding_and_the_rest_is_still_judged():
    decision = judge(cart(5, "rotten", size="big", prices={"a": "1", "b": None, "c": 2.0}), engine=engine())
    assert found(decision) == [
        ("deny", "object.field-type", "spec.items[0]"),
        ("deny", "object.field-type", "spec.prices[a]"),
        ("deny", "object.field-type", "spec.size"),
        ("deny", "shop.rotten", "spec.items[1]"),
    ]


def test_null_reads_as_absent():
    assert verdict(cart() | {"spec": {"items": None, "size": None}}) == "allow"


def test_an_object_that_is_not_ours_gets_nothing():
    foreign = cart("rotten", size="big") | {"metadata": {"name": "x", "labels": {"foreign": ""}}}
    decision = judge(foreign, engine=engine())
    assert (decision.judged, decision.findings) == (False, ())


def test_a_version_that_we_do_not_know_is_not_judged():
    assert not judge(cart("rotten") | {"apiVersion": "shop.example/v2"}, engine=engine()).judged


def test_a_bug_in_one_rule_does_not_stop_the_others():
    decision = engine().validate(request_for(cart("bug", "rotten"), engine=engine()), state_with([], engine()))
    assert decision.denied
    assert [crash.where for crash in decision.crashes] == ["shop.buggy"]


def test_past_a_limit_nothing_else_runs():
    decision = judge(cart("rotten", "b", "c"), engine=engine({"families": {"shop": {"largest": 2}}}))
    assert (found(decision), decision.facts) == ([("deny", "shop.too-many", "spec.items")], {})


@pytest.mark.parametrize("item", ["a", 1])
def test_an_object_with_too_many_values_is_refused_but_can_be_deleted(item):
    huge = cart(*[item] * (MOST_VALUES + 1))
    assert found(judge(huge, engine=engine())) == [("deny", "object.too-large", "")]
    assert verdict(huge, delete=True) == "allow"


def test_users_text_cannot_break_a_line():
    (finding,) = judge(cart("rotten\n\x1b[31m"), engine=engine()).findings
    assert finding.message == "rotten\\n\\x1b[31m is rotten"


@pytest.mark.parametrize(
    ("metadata", "expected"),
    [
        pytest.param({}, "deny", id="live"),
        pytest.param({"deletionTimestamp": "2027-01-01T00:00:00Z"}, "warn", id="terminating"),
    ],
)
def test_even_an_unforgiving_rule_lets_a_terminating_object_go(metadata, expected):
    strict = Rules(msgspec.structs.replace(rule, ratchets=False) for rule in RULES.rules)
    family = shop()
    family = msgspec.structs.replace(family, policies=[msgspec.structs.replace(family.policies[0], rule_sets=[strict])])
    stored = cart("rotten") | {"metadata": {"name": "mine", **metadata}}
    assert judge(stored, old=stored, engine=engine_with(None, [family])).verdict == expected


@pytest.mark.parametrize(
    ("own", "other"), [pytest.param("${NAME}", "other", id="its own"), pytest.param("own", "${NAME}", id="the other's")]
)
def test_a_name_that_is_a_placeholder_clashes_with_nothing(own, other):
    written, stored = (cart("apple") | {"metadata": {"name": name}} for name in (own, other))
    decision = judge(written, [stored], engine=engine())
    assert (decision.findings, [rule for rule, _ in decision.unchecked]) == ((), ["shop.taken"])


@pytest.mark.parametrize(
    ("size", "expected"),
    [
        pytest.param("${SIZE:=1}", "allow", id="Flux with a default"),
        pytest.param("${module.cart.size}", "allow", id="a Terraform reference"),
        pytest.param("${ var.size }", "allow", id="with spaces"),
        pytest.param("${length(items)}", "allow", id="a Terraform function"),
        pytest.param("$${SIZE}", "deny", id="escaped"),
        pytest.param("${MEMBER-CLUSTER-NAME}", "deny", id="a KubeFleet variable"),
        pytest.param("${MemberClusterName}", "deny", id="a misspelt KubeFleet variable"),
        pytest.param("${MEMBER CLUSTER NAME}", "deny", id="a KubeFleet variable with spaces"),
    ],
)
def test_what_counts_as_a_placeholder(size, expected):
    assert verdict(cart(size=size)) == expected


def test_the_default_of_a_placeholder_is_not_repeated():
    [(_, reason)] = judge(cart(size="${SIZE:=hunter2}"), engine=engine()).unchecked
    assert "${SIZE}" in reason
    assert "hunter2" not in reason
