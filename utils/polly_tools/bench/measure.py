"""Builds the benchmarks, then times each with its runs interleaved."""

import sys
from dataclasses import dataclass, field
from pathlib import Path

from ..cli import in_parallel
from ..process import run
from ..programs import Program
from .compilers import Build, Compiler, Failure, build, checked, environment_for

ROUNDS = 3
# Noise matters less to a long run, so slow builds sit out the later rounds.
ENOUGH_SECONDS = 1.0


@dataclass
class Measurement:
    executable: Path
    build: Build
    rounds_like_plain: bool
    seconds: list[float] = field(default_factory=list)
    peak_kib: int = 0
    hashes: set[str] = field(default_factory=set)


@dataclass
class Result:
    """One benchmark; the dictionaries are keyed by compiler name."""

    program: Program
    measurements: dict[str, Measurement] = field(default_factory=dict)
    failures: dict[str, str] = field(default_factory=dict)
    identical: dict[str, bool] = field(default_factory=dict)

    def speedup(self, compiler: str, over: str = "plain") -> float | None:
        if not {compiler, over} <= self.measurements.keys():
            return None
        base, other = self.measurements[over], self.measurements[compiler]
        return min(base.seconds) / min(other.seconds)


def build_all(
    programs: list[Program],
    compilers: list[Compiler],
    size: int | None,
    scratch: Path,
) -> list[Result]:
    """Builds on every core, before anything is timed."""
    results = [Result(program) for program in programs]

    def try_build(job: tuple[Result, Compiler]) -> Measurement | Failure:
        result, compiler = job
        try:
            executable, made = build(compiler, result.program, size, scratch)
        except Failure as failure:
            return failure
        return Measurement(executable, made, compiler.rounds_like_plain)

    jobs = [
        (result, compiler)
        for result in results
        for compiler in compilers
        if compiler.applies_to(result.program)
    ]
    print(f"Building {len(jobs)} executables...", file=sys.stderr)
    for (result, compiler), built in zip(jobs, in_parallel(try_build, jobs)):
        if isinstance(built, Failure):
            result.failures[compiler.name] = str(built)
        else:
            result.measurements[compiler.name] = built
    return results


def time_runs(result: Result, size: int | None) -> None:
    constant = size is None or result.program.has_constant_size
    arguments = [] if constant else [str(size)]
    for _ in range(ROUNDS):
        for name, measurement in list(result.measurements.items()):
            try:
                if sum(measurement.seconds) < ENOUGH_SECONDS:
                    _run_once(name, measurement, arguments)
            except Failure as failure:
                result.failures[name] = str(failure)
                del result.measurements[name]

    plain = result.measurements.get("plain")
    for name, other in result.measurements.items():
        if plain and other.rounds_like_plain:
            result.identical[name] = len(plain.hashes | other.hashes) == 1


def _run_once(name: str, measurement: Measurement, arguments: list[str]) -> None:
    command = [str(measurement.executable), *arguments]
    finished = checked(run(command, environment=environment_for(name)))
    measurement.seconds.append(float(finished.stderr.partition("\n")[0]))
    measurement.peak_kib = max(measurement.peak_kib, finished.peak_kib)
    measurement.hashes.add(finished.stdout.strip())
