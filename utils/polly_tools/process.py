"""Runs a command under a time limit and measures what it used."""

import itertools
import math
import os
import shlex
import signal
import subprocess
import tempfile
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

# Only there to end a hang: far above any honest run on a loaded machine.
HANG_SECONDS = 300.0


@dataclass(frozen=True)
class Finished:
    command: str
    status: int
    timed_out: bool
    stdout: str
    stderr: str
    cpu_seconds: float
    peak_kib: int

    @property
    def ok(self) -> bool:
        return self.status == 0

    @property
    def ending(self) -> str:
        if self.timed_out:
            return "did not finish"
        if self.status < 0:
            return f"died of {signal.Signals(-self.status).name}"
        return f"exited with status {self.status}"

    def explain(self) -> str:
        return f"{self.command}\n{self.ending}\n{self.stderr[-3000:]}".strip()


def run(
    command: Sequence[str | Path],
    limit: float = HANG_SECONDS,
    environment: Mapping[str, str] | None = None,
    cwd: str | Path | None = None,
) -> Finished:
    words = [str(word) for word in command]
    timed_out = threading.Event()
    with (
        tempfile.TemporaryFile("w+", errors="replace") as stdout,
        tempfile.TemporaryFile("w+", errors="replace") as stderr,
    ):
        child = subprocess.Popen(
            words,
            stdin=subprocess.DEVNULL,
            stdout=stdout,
            stderr=stderr,
            cwd=cwd,
            env={**os.environ, **(environment or {})},
        )

        def give_up() -> None:
            timed_out.set()
            # Popen.kill may reap the child, and wait4 would lose its usage.
            os.kill(child.pid, signal.SIGKILL)

        watchdog = threading.Timer(limit, give_up)
        watchdog.start()
        try:
            _, status, usage = os.wait4(child.pid, 0)
        finally:
            watchdog.cancel()
        child.returncode = os.waitstatus_to_exitcode(status)
        stdout.seek(0)
        stderr.seek(0)
        return Finished(
            command=shlex.join(words),
            status=child.returncode,
            timed_out=timed_out.is_set(),
            stdout=stdout.read(),
            stderr=stderr.read(),
            cpu_seconds=usage.ru_utime + usage.ru_stime,
            peak_kib=usage.ru_maxrss,
        )


def with_cpu_limit(seconds: float, *command: str | Path) -> list[str | Path]:
    """Unlike the clock, CPU time does not depend on the machine's load."""
    return ["prlimit", f"--cpu={math.ceil(seconds)}:", "--core=0", *command]


def first_difference(plain: str, optimized: str) -> str | None:
    """Describes where two outputs part, if they do."""
    pairs = itertools.zip_longest(plain.split("\n"), optimized.split("\n"))
    for number, (wanted, got) in enumerate(pairs, 1):
        if wanted != got:
            return f"line {number} differs\n  plain:     {wanted}\n  optimized: {got}"
    return None
