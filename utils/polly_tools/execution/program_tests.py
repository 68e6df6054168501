"""A test for each benchmark and for each program under polly/test."""

from dataclasses import replace
from pathlib import Path

from .. import polly
from ..programs import BENCHMARKS, TESTS, Program, find_programs
from .compare import BASELINE, NATIVE, Builds, Mode, compare
from .emulation import TARGETS
from .expectations import Region, Trial, check_expectations, kernels_of

EDGE_SIZES = ["0", "1", "2", "7", "37", "101"]
# Each constant size costs a compilation.
CONSTANT_SIZES = ["2", "37"]
MODES = [
    Mode(target, forced)
    for target in (NATIVE, BASELINE)
    for forced in (False, True)
]
THREAD_COUNTS = tuple(("env", f"OMP_NUM_THREADS={n}") for n in (1, 2, 3, 16))


def native_modes(program: Program, is_brief: bool) -> list[Mode]:
    # Some pitfalls call a tiny nest millions of times.
    threads = Mode(NATIVE, program.suite != "pitfalls", polly.PARALLEL, THREAD_COUNTS)
    if not is_brief or program.suite in ("guards", "threads"):
        return [*MODES, threads]
    is_benchmark = program.path.is_relative_to(BENCHMARKS)
    return [
        mode
        for mode in MODES
        if mode.target == NATIVE or (mode.forced and not is_benchmark)
    ]


def all_programs() -> list[Program]:
    return find_programs(TESTS) + find_programs(BENCHMARKS)


def check_program(
    clang: str, program: Program, modes: list[Mode], folder: Path
) -> None:
    region = kernels_of(program)
    # Wrong results come first: a missed expectation must not hide one.
    for builds, argument_lists in _instances(clang, program, folder):
        trials = [_try(builds, mode, argument_lists, region) for mode in modes]
    # Of a constant size, these are the last: a small nest is unrolled.
    check_expectations(program, [each for each in trials if each.mode.forced])


def _try(
    builds: Builds, mode: Mode, argument_lists: list[tuple[str, ...]], region: Region
) -> Trial:
    """Where fusing decides the bits, as on RISC-V, the optimizer declines a sum.
    Then the program is also tested without fusing, so that its new code runs."""
    runs = compare(builds, mode, argument_lists)
    executable = builds.optimized(mode)
    is_declined = any(each.name == "UnfusedSum" for each in executable.remarks)
    # No remark tells why the variant of a nest was declined.
    if mode in TARGETS.values():
        is_declined |= "fast" not in Trial(mode, executable, runs).outcomes(region)
    if mode.forced and is_declined:
        unfused = replace(mode, target=(*mode.target, "-ffp-contract=off"))
        runs += compare(builds, unfused, argument_lists)
    return Trial(mode, executable, runs)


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
