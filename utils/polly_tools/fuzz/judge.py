"""Compiles a source with and without the optimizer and compares the runs."""

import shlex
import signal
import tempfile
from collections.abc import Container, Mapping
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property
from pathlib import Path

from .. import polly
from ..execution.program_tests import THREAD_COUNTS
from ..process import Finished, first_difference, run, with_cpu_limit

# Idle threads must not spin, since there are more of them than cores.
_THREAD_LAUNCHERS = tuple((*each, "OMP_WAIT_POLICY=passive") for each in THREAD_COUNTS)
# How many times longer than the plain program the optimized one may run.
_SLACK = 3
_COMPILE_LIMIT_SECONDS = 30


Launcher = tuple[str, ...]


class Fault(Enum):
    WRONG_RESULT = "wrong result"
    PROGRAM_CRASH = "program crashed or hung"
    COMPILER_CRASH = "compiler crashed"
    SLOW_COMPILE = "slow compile"
    INVALID_PROGRAM = "fails without the optimizer"
    ENDLESS_PROGRAM = "does not end without the optimizer"


@dataclass
class Verdict:
    fault: Fault | None = None
    detail: str = ""
    added_seconds: float = 0.0
    output: str = ""
    remarks: list[polly.Remark] = field(default_factory=list)
    reports: list[polly.RunReport] = field(default_factory=list)

    def failing(self, fault: Fault, detail: str) -> "Verdict":
        self.fault, self.detail = fault, detail
        return self


@dataclass(frozen=True)
class Case:
    text: str
    suffix: str
    # For every compilation, and for the optimized one alone.
    flags: tuple[str, ...]
    optimizer_flags: tuple[str, ...]
    # What the optimizer may add to the compile time.
    allowed_seconds: float
    # The CPU time after which the plain program counts as endless.
    run_seconds: int = 10
    # Agreeing with -O0 proves nothing, and all of LLVM has to run.
    same_flags_only: bool = False
    # The lines of each nest, by the name that starts its lines of output.
    spans: Mapping[str, range] = field(default_factory=dict)


@dataclass(frozen=True)
class Build:
    commands: list[list[str]]
    executable: Path

    @cached_property
    def steps(self) -> list[Finished]:
        """Runs the commands, as far as the first that fails."""
        steps = []
        for command in self.commands:
            steps.append(run(with_cpu_limit(_COMPILE_LIMIT_SECONDS, *command)))
            if not steps[-1].ok:
                break
        return steps

    @property
    def built(self) -> Finished:
        return self.steps[-1]

    @property
    def cpu_seconds(self) -> float:
        return sum(step.cpu_seconds for step in self.steps)

    def run(self, cpu_seconds: int, launcher: Launcher) -> Finished:
        return run(with_cpu_limit(cpu_seconds, *launcher, self.executable))


@dataclass(frozen=True)
class Judge:
    clang: str
    # Leaves out LLVM's vectorizers and its optimizing back end.
    quick: bool = False
    # Each starts one run of the optimized program; the first, the plain one.
    launchers: tuple[Launcher, ...] = ((),)

    def reproducer(self, case: Case, path: Path) -> str:
        builds = self._plain(case, path), self._optimized(case, path)
        compiles = [shlex.join(each) for build in builds for each in build.commands]
        starts = ([*self.launchers[0], str(build.executable)] for build in builds)
        runs = [f"<({shlex.join(each)})" for each in starts]
        return " && ".join([*compiles, f"diff {' '.join(runs)}"])

    def __call__(self, case: Case) -> Verdict:
        with tempfile.TemporaryDirectory(prefix="polly-fuzz-") as folder:
            path = Path(folder, "fuzzed" + case.suffix)
            path.write_text(case.text)
            return self._judge(case, path)

    def _judge(self, case: Case, path: Path) -> Verdict:
        ours = self._optimized(case, path)
        has_threads = "-polly-parallel" in case.optimizer_flags
        launchers = _THREAD_LAUNCHERS if has_threads else self.launchers
        # -O0 is cheap, and nearly always agrees. The same flags have the last word.
        references = [self._plain(case, path, "-O0"), self._plain(case, path)]
        if self.quick:
            # Without its back end, LLVM itself may speculate what traps.
            references.append(self._built(case, self._driver(case), path, ".half"))
        for plain in references[case.same_flags_only :]:
            verdict = _compare(case, plain, ours, launchers)
            if verdict.fault in (None, Fault.INVALID_PROGRAM, Fault.ENDLESS_PROGRAM):
                break
        return verdict

    def _driver(self, case: Case) -> list[str]:
        mode = ["--driver-mode=g++"] if case.suffix == ".cpp" else []
        return [self.clang, *mode, *case.flags, "-w", "-fno-crash-diagnostics"]

    def _plain(self, case: Case, path: Path, *flags: str) -> Build:
        return _linked([*self._driver(case), *flags], path, path.with_suffix(".plain"))

    def _optimized(self, case: Case, path: Path) -> Build:
        command = [*self._driver(case), *polly.OPTIMIZE]
        command += [*polly.llvm_options(case.optimizer_flags), *polly.REPORT_RUNS]
        command.append("-fverify-intermediate-code")
        return self._built(case, command, path, ".optimized")

    def _built(self, case: Case, command: list[str], path: Path, suffix: str) -> Build:
        executable = path.with_suffix(suffix)
        recording = [*command, *polly.record_to(_records(executable))]
        if not self.quick or case.same_flags_only:
            return _linked(recording, path, executable)
        # ThinLTO's first half ends soon after the optimizer.
        bitcode = path.with_suffix(suffix + ".bc")
        first_half = [*recording, "-flto=thin", "-c", str(path), "-o", str(bitcode)]
        rest = _linked([*command, "-Xclang", "-O0"], bitcode, executable)
        return Build([first_half, *rest.commands], executable)


def _records(executable: Path) -> Path:
    return Path(f"{executable}.yaml")


def _linked(command: list[str], source: Path, executable: Path) -> Build:
    files = [str(source), "-lm", "-o", str(executable)]
    return Build([[*command, "-fuse-ld=lld", *files]], executable)


def find_difference(
    plain: str, optimized: str, speculating: Container[str] = ()
) -> str | None:
    """The optimized program may raise fewer floating-point exceptions. A nest that
    runs only while traps are off may also set other flags, but may not trap."""
    lines = optimized.split("\n")
    for at, (wanted, got) in enumerate(zip(plain.split("\n"), lines)):
        results, mark, raised = got.partition(", raised")
        allowed = wanted.partition(", raised")[2]
        added = set(raised.split()) - set(allowed.split())
        if got.partition(" ")[0] in speculating:
            added &= {"trap"}
        if mark and not added:
            lines[at] = results + mark + allowed
    return first_difference(plain, "\n".join(lines))


def _compare(
    case: Case, plain: Build, ours: Build, launchers: tuple[Launcher, ...]
) -> Verdict:
    verdict = Verdict()
    expected = plain.built
    if expected.ok:
        expected = plain.run(case.run_seconds, launchers[0])
    if not expected.ok:
        is_endless = expected.status == -signal.SIGXCPU
        fault = Fault.ENDLESS_PROGRAM if is_endless else Fault.INVALID_PROGRAM
        return verdict.failing(fault, expected.explain())
    verdict.output = expected.stdout

    verdict.added_seconds = ours.cpu_seconds - plain.cpu_seconds
    if not (built := ours.built).ok:
        is_slow = built.cpu_seconds > _COMPILE_LIMIT_SECONDS - 1
        fault = Fault.SLOW_COMPILE if is_slow else Fault.COMPILER_CRASH
        cause = built.stderr.splitlines()
        return verdict.failing(fault, "\n".join([built.ending, *cause[:12]]))
    verdict.remarks = polly.read_remarks(_records(ours.executable))
    speculating = {
        nest
        for nest, span in case.spans.items()
        if any(each.line in span and each.forbids_traps for each in verdict.remarks)
    }

    for launcher in launchers:
        actual = ours.run(_SLACK * case.run_seconds, launcher)
        verdict.reports = polly.parse_run_reports(actual.stderr)
        setting = f"under {shlex.join(launcher)}, " if launcher else ""
        if not actual.ok:
            last_trial = actual.stdout.rpartition("\n")[2]
            detail = setting + last_trial + actual.ending
            return verdict.failing(Fault.PROGRAM_CRASH, detail)
        difference = find_difference(expected.stdout, actual.stdout, speculating)
        if difference and launcher != launchers[0]:
            # How plain code rounds a sum may depend on the vector length.
            alike = plain.run(case.run_seconds, launcher).stdout
            difference = find_difference(alike, actual.stdout, speculating)
        if difference:
            return verdict.failing(Fault.WRONG_RESULT, setting + difference)
    if verdict.added_seconds > case.allowed_seconds:
        detail = f"the optimizer added {verdict.added_seconds:.1f} s"
        return verdict.failing(Fault.SLOW_COMPILE, detail)
    return verdict
