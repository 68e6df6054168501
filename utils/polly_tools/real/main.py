"""Builds real software with and without the optimizer, tests it and times it."""

import argparse
import filecmp
import hashlib
import shlex
import shutil
import tempfile
import textwrap
from collections import Counter
from pathlib import Path

from .. import debian, meter, polly
from ..bench.openblas import openblas_kernels
from ..cli import UsageError, add_clang_option, in_parallel, whole_number
from ..hot import main as hot
from ..process import run
from . import report
from .build import Build, BuildFailure, Unit, compile_products, step
from .projects import PROJECTS, Project
from .timing import Parts, fastest, run_job

# Parts of GSL that "gsl" covers, and which would count twice in the mean.
_PARTIAL = {"gsl-algebra", "cblas"}

_TRACING = ["-gline-tables-only", "-fno-omit-frame-pointer"]
_TRACING += [*polly.RECORD, *polly.REPORT_RUNS]


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add(
        "names",
        nargs="*",
        metavar="NAME",
        default=[name for name in PROJECTS if name != "gsl-algebra"],
        help=f"some of {', '.join(PROJECTS)} (default: all)",
    )
    add_clang_option(parser)
    add("--flags", default="-O3 -march=native", help="for both (default: %(default)s)")
    add("--lto", choices=["full", "thin"], help="optimize at link time too")
    add("--force", action="store_true", help="transform whatever the cost model says")
    add(
        "--rounds",
        type=whole_number,
        default=7,
        help="runs of each job, of which the fastest counts; 0 only builds",
    )
    add("--hot", action="store_true", help="profile each job and list its hot loops")
    add("--keep", type=Path, metavar="FOLDER", help="keep the builds, and reuse them")
    return parser.parse_args()


def _say(*lines: str) -> None:
    print(textwrap.indent("\n".join(lines), "  "), flush=True)


def _open_project(name: str, work: Path) -> Project:
    kind = PROJECTS[name]
    generated = work / "generated" / (kind.debian[1] if kind.debian else name)
    project = kind(generated)
    if not (generated / "complete").exists():
        shutil.rmtree(generated, ignore_errors=True)
        generated.mkdir(parents=True)
        project.generate()
        (generated / "complete").touch()
    return project


def _side(
    project: Project, options: argparse.Namespace, work: Path, *extra: str
) -> Build:
    flags = [*shlex.split(options.flags), *extra]
    if options.lto:
        flags.append(f"-flto={options.lto}")
    # Without the flag, it does not matter how Polly has changed.
    identity = step(work, options.clang, "--version").stdout.splitlines()[0]
    clang = Path(options.clang).resolve()
    if extra:
        tools = [clang, clang.with_name("lld")] if options.lto else [clang]
        identity += str([each.stat().st_mtime_ns for each in tools])
    compiler = [str(clang)] if extra else []
    kind = hashlib.sha256(shlex.join(compiler + flags).encode()).hexdigest()[:8]
    folder = work / f"{'ours' if extra else 'plain'}-{kind}" / project.generated.name
    return Build(options.clang, identity, flags, folder)


def _build(name: str, project: Project, plain: Build, *others: Build) -> list[Path]:
    """Returns the object of the job, if that is no part of the product."""
    unit = project.driver()
    driver = [plain.compile(unit).path] if unit else []
    compile_products((plain, *others), project.units())
    for side in (plain, *others):
        objects = [each.path for each in side.objects.values()]
        side.programs = [side.link(name, driver + objects, *project.libraries)]
    return driver


def check_no_trace(plain: Build, ours: Build) -> dict[str, bool]:
    if ours.uses_lto and ours.nests_optimized:
        return {}
    return {
        f"{own.path.name} has no optimized nest, and is unchanged": filecmp.cmp(
            own.path, other.path, shallow=False
        )
        for own, other in zip(ours.machine_code, plain.machine_code)
        if not own.nests_optimized
    }


def _passes(side: Build, name: str, units: list[Unit]) -> bool:
    objects = [side.compile(unit).path for unit in units]
    objects += [each.path for each in side.objects.values()]
    program = side.link(f"test-{name}", objects).path
    return run([program], 3600, cwd=program.parent).ok


def _run_self_tests(project: Project, plain: Build, ours: Build) -> dict[str, bool]:
    tests = project.self_tests()
    passed = in_parallel(lambda name: _passes(ours, name, tests[name]), tests)
    results = dict(zip(tests, passed))
    for name in tests:
        if not results[name] and not _passes(plain, name, tests[name]):
            _say(f"Not counted, since it also fails without the flag: {name}")
            del results[name]
    return results


def _time(project: Project, programs: list[Path], rounds: int) -> list[Parts]:
    """The programs take turns, so that all meet the same load."""
    environment = {"OPENBLAS_NUM_THREADS": "1", **openblas_kernels()}
    results = [
        [run_job(project, each, environment) for each in programs]
        for _ in range(rounds)
    ]
    return [fastest(list(own)) for own in zip(*results)]


def _show_hot_loops(name: str, project: Project, plain: Build, traced: Build) -> None:
    _build(name, project, plain, traced)
    program = traced.programs[0].path
    arguments = next(iter(project.runs().values()))
    profile = program.with_name("perf.data")
    record = ["perf", "record", "--quiet", "-e", "cpu-clock", "-g", f"-o{profile}"]
    printed = step(project.generated, *record, "--", program, *arguments).stderr
    records = [each.path.parent for each in traced.products]
    _say(*hot.explain(profile, records, printed, least=2))


def _compare(
    name: str, options: argparse.Namespace, work: Path
) -> tuple[dict[str, bool], report.Figures | None]:
    project = _open_project(name, work)
    optimizing = [*polly.OPTIMIZE, *polly.FORCE * options.force]
    plain = _side(project, options, work)
    ours = _side(project, options, work, *optimizing)
    driver = _build(name, project, plain, ours)
    _say(
        f"Nests optimized: {ours.nests_optimized}",
        f"Compile time: {report.change(plain.seconds, ours.seconds, '{:.1f} s')}",
        f"Code: {report.change(plain.code_bytes, ours.code_bytes, '{:,} bytes')}",
    )
    if meter.counts_instructions():
        _say(f"Instructions: {report.change(plain.effort, ours.effort, '{:.3g}')}")
    tests = check_no_trace(plain, ours)
    if options.hot:
        traced = _side(project, options, work, *optimizing, *_TRACING)
        _show_hot_loops(name, project, plain, traced)
    if not options.rounds:
        return tests, None

    programs = [plain.programs[0].path, ours.programs[0].path]
    if project.peer:
        programs.append(plain.link(project.peer, driver, f"-l{project.peer}").path)
        kernels = openblas_kernels().get("OPENBLAS_CORETYPE")
        _say(f"Peer: {project.peer}, with {kernels or 'its own choice of'} kernels")
    before, after, *peer = _time(project, programs, options.rounds)
    tests |= {
        f"{part} gives the same results": part in after
        and after[part].digest == before[part].digest
        for part in before
    }
    _say(*report.describe_parts(before, after, peer[0] if peer else {}))
    return tests | _run_self_tests(project, plain, ours), report.Figures(
        report.total_seconds(before) / report.total_seconds(after),
        ours.effort / plain.effort,
        ours.code_bytes / plain.code_bytes,
    )


def _compare_all(names: list[str], options: argparse.Namespace, work: Path) -> bool:
    results: Counter[bool] = Counter()
    rows = {}
    for name in names:
        print(f"{name}:", flush=True)
        try:
            tests, figures = _compare(name, options, work)
        except BuildFailure as failure:
            _say(str(failure))
            tests, figures = {"it builds and runs": False}, None
        for test in (test for test, passed in tests.items() if not passed):
            print(f"FAIL: {name}: expected that {test}")
        results.update(tests.values())
        if figures:
            rows[name] = figures
    repeated = _PARTIAL if "gsl" in rows else {"cblas"}
    numeric = [n for n in rows if PROJECTS[n].is_numeric and n not in repeated]
    if rows:
        print(*report.table(rows, numeric), sep="\n")
    print(f"{results[True]} passed, {results[False]} failed")
    return not results[False]


def main() -> int:
    options = _parse_arguments()
    names = list(dict.fromkeys(options.names))
    if unknown := set(names) - set(PROJECTS):
        raise UsageError(f"'{min(unknown)}' is not one of {', '.join(PROJECTS)}")
    options.clang = polly.find_clang(options.clang)
    if options.hot:
        debian.install_packages("linux-perf")

    work = (options.keep or Path(tempfile.mkdtemp(prefix="polly-real-"))).absolute()
    work.mkdir(parents=True, exist_ok=True)
    if not _compare_all(names, options, work):
        print(f"The builds are kept in {work}")
        return 1
    if not options.keep:
        shutil.rmtree(work)
    return 0
