"""Runs one script of a training in a process group that ends with it, and with `nova`."""

import contextlib
import os
import select
import signal
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

_LOOK_SECONDS = 0.1


class FailedError(Exception):
    """The training cannot go on. The message names the cause."""


def run(
    script: Path,
    arguments: Sequence[str],
    environment: Mapping[str, str],
    work: Path,
    look: Callable[[], None] = lambda: None,
) -> None:
    """Call look now and then while the script runs in work, with its output in log.txt there."""
    log = work / "log.txt"
    with log.open("wb") as output:
        process = subprocess.Popen(
            [sys.executable, "-I", "-u", Path(__file__).with_name("launch.py"), script, *arguments],
            env={**os.environ, **environment},
            cwd=work,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    try:
        while process.poll() is None:
            # Nothing is ever sent to this input, so it is readable only once it has closed.
            if select.select([sys.stdin], [], [], _LOOK_SECONDS)[0]:
                raise FailedError("it was told to stop")
            look()
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
    if process.returncode < 0:
        raise FailedError(
            f"{script.name} was ended by signal {-process.returncode}; the host may lack memory"
        )
    if process.returncode > 0:
        raise FailedError(f"{script.name} failed: {complaint(work)}")


def complaint(work: Path) -> str:
    """The last error that the last script printed, or else its last line."""
    lines = (work / "log.txt").read_text("utf-8", "replace").strip().splitlines()
    errors = [line for line in lines if "Error: " in line]
    return (errors or lines or ["it gave no reason"])[-1].strip()[:400]
