"""What one compile takes."""

import functools
import shutil
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .process import Finished, run

# A thousand nests take minutes.
_HANG_SECONDS = 3600


@dataclass(frozen=True)
class Reading:
    finished: Finished
    # None on a machine that does not count them.
    instructions: int | None

    @property
    def effort(self) -> float:
        """Unlike seconds, instructions do not vary with the machine's load."""
        return self.instructions or self.finished.cpu_seconds


def parse_count(report: str) -> int | None:
    """Reads `perf stat -x,`. A CPU with two kinds of cores has a line for each."""
    counts = [line.partition(",")[0] for line in report.splitlines()]
    return sum(int(each) for each in counts if each.isdigit()) or None


def _count(command: Sequence[str | Path], folder: Path | None) -> Reading:
    with tempfile.NamedTemporaryFile("r") as report:
        perf = ["perf", "stat", "-x,", "-e", "instructions:u", "-o", report.name]
        finished = run([*perf, "--", *command], _HANG_SECONDS, cwd=folder)
        return Reading(finished, parse_count(report.read()))


@functools.cache
def counts_instructions() -> bool:
    return bool(shutil.which("perf") and _count(["true"], None).instructions)


def read(command: Sequence[str | Path], folder: Path) -> Reading:
    if counts_instructions():
        return _count(command, folder)
    return Reading(run(command, _HANG_SECONDS, cwd=folder), None)
