"""Child processes with a log file, and waiting for things."""

import os
import random
import signal
import socket
import subprocess
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")

_handed_out: set[int] = set()
_signals_received: set[int] = set()


def free_port() -> int:
    """A port below the ephemeral range, so that no outgoing connection takes it before its server starts."""
    while True:
        port = random.SystemRandom().randrange(15000, 32000)
        with socket.socket() as probe:
            try:
                probe.bind(("127.0.0.1", port))
            except OSError:
                continue
        if port not in _handed_out:
            _handed_out.add(port)
            return port


def isolated_environment() -> dict[str, str]:
    """Ours, without what could lead a child to the user's own cluster or through a proxy."""
    return {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("KUBE", "ETCD", "HELM_")) and not name.lower().endswith("_proxy")
    }


def defer_interrupts() -> None:
    """From now on Ctrl-C, SIGTERM and SIGHUP raise KeyboardInterrupt only in `run` and `wait_for`.

    Raised at any other moment, it could lose a child that has just started, or cut the cleaning short.
    """
    for ending in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(ending, lambda number, _: _signals_received.add(number))


def _stop_if_interrupted() -> None:
    if _signals_received:
        raise KeyboardInterrupt


def run(command: Sequence[object], stdin: str = "") -> subprocess.CompletedProcess[str]:
    """Run a short command to its end, and capture what it prints."""
    done = subprocess.run(
        [*map(str, command)], input=stdin, capture_output=True, text=True, env=isolated_environment(), check=False
    )
    _stop_if_interrupted()
    return done


def wait_for(condition: Callable[[], T], what: str = "a condition", seconds: float = 60) -> T:
    deadline = time.monotonic() + seconds
    while True:
        # This comes first, because Ctrl-C also ends a child that has not yet left our session.
        _stop_if_interrupted()
        if result := condition():
            return result
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {seconds:g} s for {what}")
        time.sleep(0.05)


class Process:
    def __init__(self, command: Sequence[object], log_file: Path) -> None:
        self.log_file = log_file
        with log_file.open("ab") as log:
            # In a session of its own, Ctrl-C reaches only us, and we stop the children in order.
            self.popen = subprocess.Popen(
                [str(part) for part in command],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                env=isolated_environment(),
                start_new_session=True,
            )

    def wait_until(self, ready: Callable[[], object]) -> None:
        def check() -> object:
            if self.popen.poll() is not None:
                raise RuntimeError(f"{self.log_file.stem} exited:\n{self.log_file.read_text()[-2000:]}")
            return ready()

        wait_for(check, f"{self.log_file.stem} to be ready", 120)

    def pause(self) -> None:
        self.popen.send_signal(signal.SIGSTOP)

    def resume(self) -> None:
        self.popen.send_signal(signal.SIGCONT)

    def kill(self) -> None:
        self.popen.kill()
        self.popen.wait()
