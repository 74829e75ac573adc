"""Servers on one core, load on the other, and figures with their spread."""

import itertools
import json
import os
import socket
import statistics
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

from policies.engine.views import Document
from sandbox import tools
from sandbox.processes import Process, free_port
from sandbox.replica import Replica
from webhook.tls import files

HERE = Path(__file__).parent
SERVER_CORE, OTHER_CORE = sorted(os.sched_getaffinity(0))[:2]
CONNECTIONS = 16
ROUNDS = 5
_ROUND_SECONDS = 3
_serials = itertools.count(10**8, 10**8)


class Load(NamedTuple):
    process: Process
    url: str
    review: Document
    racks: int = 1


@contextmanager
def on_server_core() -> Iterator[None]:
    """What starts or runs in this block has the servers' core. Everything else has the other one."""
    os.sched_setaffinity(0, {SERVER_CORE})
    try:
        yield
    finally:
        os.sched_setaffinity(0, {OTHER_CORE})


class Bench(ExitStack):
    """Holds the servers of one section, and stops them at its end."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.folder = folder
        files.write_new(folder, ["127.0.0.1"])

    def usher(self, *arguments: object) -> Replica:
        with on_server_core():
            replica = Replica(self.folder, *arguments)
        return self.enter_context(replica)

    def usher_on(self, state: Sequence[Document]) -> Replica:
        file = self.folder / "state.json"
        file.write_text(json.dumps({"apiVersion": "v1", "kind": "List", "items": state}))
        return self.usher("--state", file)

    def bare(self) -> tuple[Process, str]:
        port = free_port()
        return self._start("bare", port, [sys.executable, "-m", "bench.bare", port, self.folder])

    def opa(self) -> tuple[Process, str]:
        port = free_port()
        tls = [
            f"--tls-cert-file={self.folder / files.CERTIFICATE}",
            f"--tls-private-key-file={self.folder / files.KEY}",
        ]
        options = ["--server", f"--addr=https://127.0.0.1:{port}", "--log-level=error", "--skip-version-check", *tls]
        return self._start("opa", port, [*tools.require("opa"), "run", *options, HERE / "placement.rego"])

    def send(self, load: Load, seconds: int) -> int:
        """Load a server for a time, check every answer, and return their number."""
        template = self.folder / "template.json"
        template.write_text(json.dumps(load.review, separators=(",", ":")))
        options = ["-t1", f"-c{CONNECTIONS}", f"-d{seconds}s", "--timeout=30s", f"--script={HERE / 'load.lua'}"]
        command = [*tools.require("wrk"), *options, load.url, "--", str(template), str(next(_serials)), str(load.racks)]
        output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
        answered, wrong = map(int, output.rpartition("RESULT")[2].split())
        if wrong or not answered:
            raise RuntimeError(f"{wrong} of {answered} answers from {load.url} were wrong")
        return answered

    def compare(self, loads: Mapping[str, Load]) -> dict[str, list[float]]:
        """Microseconds of server CPU per review, for each round. The servers take turns, so that noise hits all."""
        costs: dict[str, list[float]] = {name: [] for name in loads}
        for load in loads.values():
            self.send(load, 1)
        for _, (name, load) in itertools.product(range(ROUNDS), loads.items()):
            before = cpu_seconds(load.process)
            answered = self.send(load, _ROUND_SECONDS)
            costs[name].append((cpu_seconds(load.process) - before) / answered * 1e6)
        for name, values in costs.items():
            report(f"{name}: CPU per review", values, "us")
        return costs

    def _start(self, name: str, port: int, command: Sequence[object]) -> tuple[Process, str]:
        with on_server_core():
            process = Process(command, self.folder / f"{name}.log")
        self.callback(process.kill)
        process.wait_until(lambda: _listens(port))
        return process, f"https://127.0.0.1:{port}"


def reviews_to(replica: Replica, review: Document, racks: int = 1) -> Load:
    return Load(replica.process, f"https://127.0.0.1:{replica.port}/validate", review, racks)


def cpu_seconds(process: Process) -> float:
    fields = Path(f"/proc/{process.popen.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def resident_megabytes(process: Process) -> float:
    pages = int(Path(f"/proc/{process.popen.pid}/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") / 1e6


def ratios(numerators: Sequence[float], denominators: Sequence[float]) -> list[float]:
    return [top / bottom for top, bottom in zip(numerators, denominators, strict=True)]


def report(
    what: str, values: Sequence[float], unit: str = "x", *, least: float | None = None, most: float | None = None
) -> None:
    """One line: the median, the range, and whether the median meets its target."""
    middle = statistics.median(values)
    digits = 0 if middle >= 20 else 2
    spread = f"({min(values):.{digits}f} to {max(values):.{digits}f})" if len(values) > 1 else ""
    target = ""
    if least is not None:
        target = f"at least {least:g}: {'met' if middle >= least else 'MISSED'}"
    if most is not None:
        target = f"at most {most:.3g}: {'met' if middle <= most else 'MISSED'}"
    print(f"  {what:<68}{middle:>8.{digits}f} {unit:<3}{spread:<20}{target}".rstrip(), flush=True)


def _listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
