"""A test for each benchmark and for each program under polly/test."""

from pathlib import Path

from .. import polly
from ..programs import BENCHMARKS, TESTS, Program, find_programs
from .compare import BASELINE, NATIVE, Builds, Mode, compare
from .expectations import Trial, check_expectations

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
    # Wrong results come first: a missed expectation must not hide one.
    trials = [
        Trial(mode, builds.optimized(mode), compare(builds, mode, argument_lists))
        for builds, argument_lists in _instances(clang, program, folder)
        for mode in modes
    ]
    check_expectations(program, [each for each in trials if each.mode.forced])


def _instances(
    clang: str, program: Program, folder: Path
) -> list[tuple[Builds, list[tuple[str, ...]]]]:
    """The ways to build the program, each with the arguments of its runs."""
    sizes = program.directive("SIZES")
    if program.has_constant_size:
        return [
            (Builds(clang, program.defining(f"-DSIZE={size}"), folder / size), [()])
            for size in sizes or CONSTANT_SIZES
        ]
    if not sizes and program.path.is_relative_to(BENCHMARKS):
        sizes = EDGE_SIZES
    return [(Builds(clang, program, folder), [(size,) for size in sizes] or [()])]
