import time
from pathlib import Path

import yaml

from policies.builtin import FAMILIES
from policies.engine import Engine

cluster, rack = (yaml.safe_load(Path(f"examples/demo/{name}.yaml").read_text()) for name in ("cluster", "rack"))
engine = Engine(FAMILIES, {"guard": {"nodesLost": 1}})
decision = engine.validate(engine.request(rack, time=time.time()), engine.state_of(cluster["items"]))
print(decision.verdict, [str(finding) for finding in decision.findings])
for prediction in decision.predictions:
    print(prediction.subject, prediction.about, sorted(prediction.targets))
