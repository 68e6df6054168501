"""One side of the comparison: a compiler with its flags, and what it cost."""

import csv
import shlex
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from .. import polly
from ..process import Finished, run

_STEP_LIMIT_SECONDS = 4 * 3600


class BuildFailure(Exception):
    pass


@dataclass
class Build:
    clang: str
    flags: Sequence[str]
    folder: Path
    # Of the product alone, without its configuration and tests.
    compile_seconds: float = 0.0
    code_bytes: int = 0
    remarks: list[polly.Remark] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.folder.mkdir(parents=True)
        # libtool would take -Rpass for a search path, so the flags stand in a file.
        (self.folder / "flags.cfg").write_text(shlex.join(self.flags))

    @property
    def compiler(self) -> list[str]:
        return [self.clang, f"--config={self.folder / 'flags.cfg'}"]

    def attempt(self, *command: str | Path, **environment: str) -> Finished:
        return run(command, _STEP_LIMIT_SECONDS, environment, self.folder)

    def step(self, *command: str | Path, **environment: str) -> Finished:
        finished = self.attempt(*command, **environment)
        if not finished.ok:
            raise BuildFailure(finished.explain())
        return finished

    def measured_step(self, *command: str | Path) -> None:
        """Counts the time and the remarks of each compilation that it starts."""
        log = self.folder / "times.csv"
        log.write_text("")
        finished = self.step(
            *command, CC_PRINT_PROC_STAT="1", CC_PRINT_PROC_STAT_FILE=str(log)
        )
        self.remarks += polly.parse_remarks(finished.stderr)
        # Program, output, CPU and user microseconds, peak memory.
        for _, output, microseconds, *_ in csv.reader(log.read_text().splitlines()):
            if output.endswith(".o"):
                self.compile_seconds += int(microseconds) / 1e6

    def count_code(self, files: Iterable[str | Path]) -> None:
        totals = self.step("size", "--totals", *files).stdout.splitlines()[-1]
        self.code_bytes += int(totals.split()[0])
