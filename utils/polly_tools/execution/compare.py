"""Builds a program with and without the optimizer and compares outputs."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from pathlib import Path

from .. import polly
from ..process import Finished, first_difference, run
from ..programs import TESTS, Program

NATIVE = ("-O3", "-march=native")
BASELINE = ("-O3",)


class TestFailure(Exception):
    pass


@dataclass(frozen=True)
class Mode:
    target: tuple[str, ...]
    forced: bool
    options: tuple[str, ...] = ()
    # Each starts one run of the optimized program; the first, the plain one.
    launchers: tuple[tuple[str, ...], ...] = ((),)

    @property
    def optimizer_flags(self) -> tuple[str, ...]:
        # Counting changes the code, so the default mode goes without.
        forcing = (*polly.FORCE, *polly.REPORT_RUNS) if self.forced else ()
        return (*polly.OPTIMIZE, *forcing, *self.options)


@dataclass
class Executable:
    path: Path
    built: Finished
    runs: dict[tuple[str, ...], Finished] = field(default_factory=dict)

    @cached_property
    def remarks(self) -> list[polly.Remark]:
        return polly.read_remarks(self.path.with_suffix(".yaml"))

    def run(
        self, launcher: tuple[str, ...], arguments: tuple[str, ...]
    ) -> Finished:
        command = (*launcher, str(self.path), *arguments)
        if command not in self.runs:
            self.runs[command] = run(command)
        finished = self.runs[command]
        if not finished.ok:
            raise TestFailure(f"{self.built.command}\n{finished.explain()}")
        return finished


class Builds:
    """The executables of one program, each built when first needed."""

    def __init__(self, clang: str, program: Program, folder: Path) -> None:
        self._clang = clang
        self._program = program
        self._folder = folder
        self._built: dict[tuple[str, ...], Executable] = {}

    def plain(self, mode: Mode) -> Executable:
        return self._build(mode.target)

    def optimized(self, mode: Mode) -> Executable:
        return self._build((*mode.target, *mode.optimizer_flags))

    def _build(self, flags: tuple[str, ...]) -> Executable:
        if flags not in self._built:
            program = self._program
            self._folder.mkdir(parents=True, exist_ok=True)
            path = self._folder / f"build{len(self._built)}"
            command = [
                *program.clang_driver(self._clang),
                *flags,
                *polly.record_to(path.with_suffix(".yaml")),
                "-DRUN_ONCE",
                f"-I{TESTS}",
                *program.defines,
                *program.directive("FLAGS"),
                str(program.path),
            ]
            built = run([*command, "-o", path, "-lm", "-pthread"])
            self._built[flags] = Executable(path, built)
        executable = self._built[flags]
        if not executable.built.ok:
            raise TestFailure(executable.built.explain())
        return executable


def compare(
    builds: Builds, mode: Mode, argument_lists: list[tuple[str, ...]]
) -> list[list[polly.RunReport]]:
    """Raises unless the outputs agree; returns what the guards did in each run."""
    plain, optimized = builds.plain(mode), builds.optimized(mode)
    reports = []
    for arguments, launcher in product(argument_lists, mode.launchers):
        expected = plain.run(mode.launchers[0], arguments)
        actual = optimized.run(launcher, arguments)
        if actual.stdout != expected.stdout:
            # How plain code rounds a sum may depend on the vector length.
            expected = plain.run(launcher, arguments)
        if not expected.stdout:
            raise TestFailure(f"{expected.command}\nprints nothing to compare")
        if difference := first_difference(expected.stdout, actual.stdout):
            raise TestFailure(
                f"{optimized.built.command}\n{actual.command}\n{difference}"
            )
        reports.append(polly.parse_run_reports(actual.stderr))
    return reports
