"""What only a real process shows: pipes, signals, terminals and imports."""

import json
import os
import pty
import shlex
import signal
import subprocess
import sys
from contextlib import suppress

import pytest
import yaml

from tests.support import ROOT
from webhook import __version__

USHER = [sys.executable, "-m", "webhook"]
LOOP = {
    "apiVersion": "topology.volcano.sh/v1alpha1",
    "kind": "HyperNode",
    "metadata": {"name": "loop"},
    "spec": {"tier": 2, "members": [{"type": "HyperNode", "selector": {"exactMatch": {"name": "loop"}}}]},
}


def run(command, **options):
    return subprocess.run(command, text=True, check=False, **{"capture_output": True} | options)


def after(preparation):
    return [sys.executable, "-c", f"{preparation}\nfrom webhook.cli.main import main; main()"]


def on_a_terminal(command, stream, **variables):
    """What a command writes to a terminal on that stream."""
    reader, terminal = pty.openpty()
    streams = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, stream: terminal}
    written = b""
    with subprocess.Popen(command, env=os.environ | {"TERM": "xterm", "NO_COLOR": ""} | variables, **streams):
        os.close(terminal)
        with os.fdopen(reader, "rb", buffering=0) as screen, suppress(OSError):
            while chunk := screen.read(4096):
                written += chunk
    return written.decode()


def test_version():
    assert run([*USHER, "--version"]).stdout == f"usher {__version__}\n"


def test_check_imports_nothing_heavy(write):
    done = run([sys.executable, "-X", "importtime", "-m", "webhook", "check", write("in.yaml", LOOP)])
    imported = {line.rpartition("|")[2].strip().partition(".")[0] for line in done.stderr.splitlines()}
    heavy = {"aiohttp", "asyncio", "cel_expr_python", "cryptography", "jsonschema", "kubernetes_asyncio", "rich"}
    assert imported & {"yaml", *heavy} == {"yaml"}


def test_a_closed_pipe_is_neither_a_traceback_nor_a_verdict(write):
    reader, writer = os.pipe()
    os.close(reader)
    done = run([*USHER, "check", write("in.yaml", LOOP)], capture_output=False, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, "")


def test_ctrl_c_is_neither_a_traceback_nor_a_verdict():
    # A test run in the background inherits an ignored SIGINT.
    command = after("import signal; signal.signal(signal.SIGINT, signal.default_int_handler)")
    with subprocess.Popen([*command, "check", "-"], stdin=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        # More than a pipe holds, so this returns only once usher is reading.
        process.stdin.write(b"#" * 2**21)
        process.stdin.flush()
        process.send_signal(signal.SIGINT)
        _, said = process.communicate()
    assert (process.returncode, said) == (130, b"")


def test_a_bug_of_ours_is_not_a_denial():
    done = run([*after("from webhook.cli.inputs import reading; reading.parse = None"), "check", "-"], input="")
    assert done.returncode == 2
    assert "TypeError" in done.stderr


@pytest.mark.parametrize("command", ["check", "explain"])
def test_colour_is_for_a_terminal_that_wants_it(write, command):
    arguments = [*USHER, command, write("in.yaml", LOOP)]
    assert "\x1b[31m" in on_a_terminal(arguments, "stdout")
    assert "\x1b" not in on_a_terminal(arguments, "stdout", NO_COLOR="1")
    assert "\x1b" not in run(arguments).stdout


def test_a_long_run_shows_progress_on_a_terminal_only(write):
    arguments = [
        *after("from webhook.cli.output import terminal; terminal.PATIENCE = -1"),
        "check",
        write("a.yaml", LOOP, LOOP),
    ]
    assert "Judging" in on_a_terminal(arguments, "stderr")
    assert "Judging" not in run(arguments).stderr


def test_an_ascii_terminal_gets_escapes():
    document = json.dumps(LOOP | {"metadata": {"name": "☃"}})
    done = run([*USHER, "explain", "-"], input=document, env=os.environ | {"PYTHONIOENCODING": "latin-1"})
    assert r"HyperNode \u2603" in done.stdout


def test_the_pre_commit_hook_judges_the_repository(usher, write):
    [hook] = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    write("racks/loop.yaml", LOOP)
    write("values.yaml", {"replicas": 2})
    done = usher(*shlex.split(hook["entry"])[1:], *hook["args"])
    assert done.exit_code == 1
    assert "hypernode.cycle" in done.stdout
