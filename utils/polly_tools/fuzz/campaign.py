"""What utils/tool fuzz and utils/tool csmith share: options, flags and the log."""

import argparse
import textwrap
from pathlib import Path
from random import Random

from .. import ROOT, polly
from ..cli import UsageError, add_clang_option, whole_number
from ..execution import emulation
from ..execution.compare import Mode
from ..process import run
from .judge import Case, Judge, Verdict

_PROGRESS_INTERVAL = 50
# Debian keeps the kernel's headers for both widths in the 64-bit folder.
_32_BITS = ["-m32", "-idirafter/usr/include/x86_64-linux-gnu"]


def _emulated(mode: Mode) -> list[list[str]]:
    # In a static program, the C library would use the fuzzer's allocator too.
    flags = [flag for flag in mode.target if flag not in ("-O3", "-static")]
    # At -O0, Arm's other instruction selector does not fuse multiply-adds.
    return [[*flags, "-fno-global-isel"]]


TARGETS = {
    # Nothing beyond the host's instruction set, since the programs must run.
    "x86-64": [
        *[["-march=native"]] * 3,
        *[["-march=x86-64"]] * 2,
        ["-march=x86-64-v2"],
        *[["-march=native", "-mno-avx512f"]] * 2,
        ["-march=native", "-mno-fma"],
        ["-march=native", "-mtune=skylake"],
        ["-march=native", "-mprefer-vector-width=128"],
    ],
    "i686": [[*_32_BITS, "-march=native"], [*_32_BITS, "-msse2"]],
    **{name: _emulated(mode) for name, mode in emulation.TARGETS.items()},
}
_SCHEDULES = ["static", "dynamic", "guided", "runtime"]
_OCCASIONAL_FLAGS = [
    "-g",
    "-fwrapv",
    "-fno-strict-aliasing",
    "-fno-math-errno",
    "-ffp-contract=off",
]


def draw_flags(random: Random, target: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """For both compilations, and LLVM's options for the optimized one."""
    flags = [random.choice(["-O2", "-O3", "-O3"]), *random.choice(TARGETS[target])]
    flags += [flag for flag in _OCCASIONAL_FLAGS if random.random() < 0.08]
    optimizer_flags = []
    if random.random() < 0.85:
        optimizer_flags.append("-polly-process-unprofitable")
        if random.random() < 0.75:
            optimizer_flags.append(f"-polly-plan-seed={random.randint(1, 9999)}")
    if random.random() < 0.06:
        optimizer_flags.append(f"-polly-budget={int(10 ** random.uniform(2, 6))}")
    if random.random() < 0.04:
        optimizer_flags.append("-polly-heap-scratch=false")
    if random.random() < 0.2 and target == "x86-64":
        optimizer_flags.append("-polly-parallel")
        if random.random() < 0.3:
            kind, chunk = random.choice(_SCHEDULES), random.randint(1, 5)
            optimizer_flags.append(f"-polly-scheduling={kind}")
            optimizer_flags.append(f"-polly-scheduling-chunksize={chunk}")
    return tuple(flags), tuple(optimizer_flags)


def _launchers(clang: str, target: str) -> tuple[tuple[str, ...], ...]:
    if (mode := emulation.TARGETS.get(target)) is None:
        return ((),)
    if missing := emulation.find_missing(clang, mode):
        raise UsageError(f"cannot emulate {target}: {missing} is missing")
    triple = run([clang, *mode.target, "-dumpmachine"]).stdout.strip()
    root = "/usr/" + triple.replace("-unknown", "")
    return tuple((*launcher, "-L", root) for launcher in mode.launchers)


class Campaign:
    def __init__(self, name: str, description: str | None) -> None:
        options = _parser(name, description).parse_args()
        if options.programs == 0:
            raise UsageError("--programs must be at least 1")
        clang = polly.find_clang(options.clang)
        self.judge = Judge(clang, options.quick, _launchers(clang, options.target))
        self.target: str = options.target
        self.seeds = range(options.seed, options.seed + options.programs)
        self._output: Path = options.output.resolve()
        self._output.mkdir(parents=True, exist_ok=True)

    def save_failure(self, seed: int, case: Case, verdict: Verdict) -> None:
        path = self._output / f"seed{seed}{case.suffix}"
        path.write_text(case.text)
        print(textwrap.indent(verdict.detail, "    "))
        print(f"  Saved as {path}. To reproduce it in bash:")
        print(f"    {self.judge.reproducer(case, path)}", flush=True)

    def show_progress(self, seed: int) -> None:
        done = seed - self.seeds.start + 1
        if done % _PROGRESS_INTERVAL == 0:
            print(f"{done} of {len(self.seeds)} programs", flush=True)


def _parser(name: str, description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    add_clang_option(parser)
    parser.add_argument(
        "--seed",
        metavar="S",
        type=whole_number,
        default=1,
        help="of the first program; the next has S+1 (default: %(default)s)",
    )
    parser.add_argument(
        "--programs",
        metavar="N",
        type=whole_number,
        default=20,
        help="how many to try (default: %(default)s)",
    )
    parser.add_argument(
        "--target",
        choices=TARGETS,
        default="x86-64",
        help="(default: %(default)s)",
    )
    parser.add_argument(
        "--quick",
        action="store_true",
        help="leave out LLVM's vectorizers and back-end optimizations",
    )
    parser.add_argument(
        "--output",
        metavar="FOLDER",
        type=Path,
        default=ROOT / "build" / name,
        help=f"for the failing programs (default: build/{name})",
    )
    return parser
