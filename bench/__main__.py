import argparse
import os
import sys
import tempfile
from pathlib import Path

from bench import clusters, command_line, fleet_plans, jobs, latency, plans, reviews, topology
from bench.harness import OTHER_CORE, Bench
from sandbox.tools import MissingToolsError

SECTIONS = {
    section.__name__.replace("_", "-"): section
    for section in (
        reviews.stateless,
        reviews.racks,
        reviews.node_events,
        topology.stalls,
        topology.patterns,
        jobs.fit_test,
        clusters.placements,
        latency.under_churn,
        latency.dry_runs,
        command_line.check,
        command_line.repository,
        plans.topology_plans,
        fleet_plans.fleet_plans,
        clusters.memory,
        reviews.growth,
    )
}

parser = argparse.ArgumentParser(prog="bench", description="Prints each median with its range over the rounds.")
parser.add_argument("sections", nargs="*", help=f"any of {', '.join(SECTIONS)}; by default all")
names = parser.parse_args().sections or list(SECTIONS)
if unknown := set(names) - set(SECTIONS):
    parser.error(f"there is no section {min(unknown)}")
os.sched_setaffinity(0, {OTHER_CORE})
try:
    for name in names:
        print(f"\n{SECTIONS[name].__doc__}", flush=True)
        with tempfile.TemporaryDirectory(prefix="usher-bench-") as folder, Bench(Path(folder)) as bench:
            SECTIONS[name](bench)
except MissingToolsError as error:
    sys.exit(str(error))
