"""A test for each benchmark and for each program under polly/test."""

from dataclasses import replace
from pathlib import Path

from .. import polly
from ..programs import BENCHMARKS, TESTS, Program, find_programs
from .compare import (
    BASELINE,
    NATIVE,
    Builds,
    Mode,
    Region,
    compare,
    expect_optimized,
    expect_outcomes,
    expect_threads,
)

EDGE_SIZES = ["0", "1", "2", "7", "37", "101"]
# Each constant size costs a compilation.
CONSTANT_SIZES = ["2", "37"]
MODES = [
    Mode(target, forced)
    for target in (NATIVE, BASELINE)
    for forced in (False, True)
]
THREAD_COUNTS = tuple(("env", f"OMP_NUM_THREADS={n}") for n in (1, 2, 3, 16))


def native_modes(program: Program) -> list[Mode]:
    # Some pitfalls call a tiny nest millions of times.
    forced = program.suite != "pitfalls"
    return [*MODES, Mode(NATIVE, forced, polly.PARALLEL, THREAD_COUNTS)]


def all_programs() -> list[Program]:
    return find_programs(TESTS) + find_programs(BENCHMARKS)


def check_program(
    clang: str, program: Program, modes: list[Mode], folder: Path
) -> None:
    sizes = program.directive("SIZES")
    if program.has_constant_size:
        for size in sizes or CONSTANT_SIZES:
            sized = replace(
                program, defines=(*program.defines, f"-DSIZE={size}")
            )
            _check(Builds(clang, sized, folder / size), program, modes, [])
    else:
        if not sizes and program.path.is_relative_to(BENCHMARKS):
            sizes = EDGE_SIZES
        _check(Builds(clang, program, folder), program, modes, sizes)


def _check(
    builds: Builds, program: Program, modes: list[Mode], sizes: list[str]
) -> None:
    argument_lists: list[tuple[str, ...]] = [(size,) for size in sizes]
    lines = range(1, len(program.text.splitlines()) + 1)
    whole_file = Region(program.path.name, lines)
    # Wrong results come first: a missed expectation must not hide one.
    reports = [compare(builds, mode, argument_lists or [()]) for mode in modes]
    wanted = program.directive("EXPECT-RUNS")
    for mode, reported in zip(modes, reports):
        if wanted and mode.forced:
            executable = builds.optimized(mode)
            expect_optimized(executable, whole_file)
            expect_outcomes(executable, reported, whole_file, wanted)
            if mode.options == polly.PARALLEL and program.suite == "threads":
                expect_threads(executable)
