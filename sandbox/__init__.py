"""A throwaway control plane on loopback, for the demo, the live tests and the benchmark. It is not installed."""

from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
STAND_IN_CRDS = Path(__file__).with_name("crds.yaml")
