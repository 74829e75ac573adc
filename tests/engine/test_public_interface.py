import runpy

from policies.engine import Family, Object, Policy, Prediction, Review, Target
from tests.changes import moves, plan_of
from tests.engine.deliveries import DELIVERY, DEPOTS, DEPOTS_TODAY, delivery, depot
from tests.support import ROOT, engine_with, judge


def test_the_example_judges_and_the_docs_show_it(monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    runpy.run_path("examples/judge.py")
    printed = capsys.readouterr().out
    assert printed == "allow []\nHyperNode rack-a nodes ['gpu-a1', 'gpu-a2']\n"
    page = (ROOT / "docs" / "library.md").read_text()
    assert (ROOT / "examples" / "judge.py").read_text() in page
    assert printed in page


class NearbyReview(Review):
    def predictions(self):
        zone = self.document["spec"]["zone"]
        depots = {name: Target() for (_, name), each in self.state.rows(DEPOTS).items() if each == zone}
        yield Prediction(subject=self.request.id, api_version="post.example/v1", about="depots", targets=depots)


PLUGIN = Family(
    name="nearby", policies=[Policy(kinds=[DELIVERY], view=Object, review=NearbyReview, rule_sets=[])], tables=[DEPOTS]
)
ENGINE = engine_with(families=[PLUGIN])
STATE = [*DEPOTS_TODAY, delivery("south")]


def test_a_plugins_predictions_reach_previews_and_plans():
    assert "loses s1" in judge(delivery("north"), DEPOTS_TODAY, old=delivery("south"), engine=ENGINE).preview
    assert moves(plan_of(STATE, [delivery("west")], engine=ENGINE)) == {"Delivery/post/mail": (["s1"], [])}


def test_a_plugins_unchanged_object_follows_a_change_to_its_tables():
    (effect,) = plan_of(STATE, [depot("s2", "south")], engine=ENGINE).effects
    assert (effect.gained, [cause.name for cause in effect.causes]) == (("s2",), ["s2"])
