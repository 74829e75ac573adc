"""What the predictors say of one object as things stand, for `usher explain`."""

from collections.abc import Sequence

from msgspec import Struct

from policies.engine.budget import Budget
from policies.engine.change import Change
from policies.engine.decision import Crash
from policies.engine.engine import Engine
from policies.engine.explanation import Block
from policies.engine.forecasting import Forecast
from policies.engine.kinds import ObjectId
from policies.engine.predictions import Effect, Prediction
from policies.engine.state import State


class Standing(Struct, frozen=True):
    # The predictions of the object itself, and of the subjects that it governs, such as a policy's workloads.
    predictions: tuple[Prediction, ...]
    # The predictions of other subjects that have this object among their targets.
    target_of: tuple[Prediction, ...]
    blocks: tuple[Block, ...]
    crashes: tuple[Crash, ...]

    def __bool__(self) -> bool:
        return bool(self.predictions or self.target_of or self.blocks or self.crashes)


class Explainer:
    def __init__(self, engine: Engine, state: State, now: float, verbose: bool) -> None:
        no_change = Change((), state, engine.config, now, Budget(), verbose=verbose)
        every = Forecast(engine.families, no_change).predictors
        self._predictors = [predictor for predictor in every if state.is_complete(*predictor.needs)]

    def standing(self, identity: ObjectId, effects: Sequence[Effect] = ()) -> Standing:
        """`effects` are those of writing the object. What they predict replaces what the state shows today."""
        predictions: dict[tuple[ObjectId, str, str], Prediction] = {}
        blocks: list[Block] = []
        crashes: list[Crash] = []
        for predictor in self._predictors:
            try:
                predictions |= {_key(each): each for each in predictor.current(identity)}
                blocks += predictor.explain(identity)
            except Exception as error:
                crashes.append(Crash(f"{type(predictor).__name__}.explain", error))
        # The name alone does not show a target: a policy may well have the name of a cluster that its workloads go to.
        as_target = set(predictions)
        predictions |= {_key(effect.after): effect.after for effect in effects if effect.after}
        ranked = sorted(
            predictions.values(), key=lambda each: (each.subject != identity, each.when == "later", _key(each))
        )
        others = (each for each in ranked if each.subject != identity and _key(each) in as_target)
        reaching = {_key(each) for each in others if identity.name in each.targets}
        return Standing(
            predictions=tuple(each for each in ranked if _key(each) not in reaching),
            target_of=tuple(each for each in ranked if _key(each) in reaching),
            blocks=tuple(blocks),
            crashes=tuple(crashes),
        )


def _key(prediction: Prediction) -> tuple[ObjectId, str, str]:
    return prediction.subject, prediction.about, prediction.when
