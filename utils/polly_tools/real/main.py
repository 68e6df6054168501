"""Builds real software with and without the optimizer, tests it and reports."""

import argparse
import shlex
import shutil
import tempfile
import textwrap
from collections import Counter
from pathlib import Path

from .. import polly
from ..cli import UsageError, add_clang_option, in_parallel, section
from .build import Build, BuildFailure
from .projects import PROJECTS, Project

_REFUSALS_SHOWN = 5


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("utils/real-software", description=__doc__)
    parser.add_argument(
        "names",
        nargs="*",
        metavar="NAME",
        default=list(PROJECTS),
        help=f"some of {', '.join(PROJECTS)} (default: all)",
    )
    add_clang_option(parser)
    parser.add_argument(
        "--flags", default="-O2", help="for both builds (default: %(default)s)"
    )
    parser.add_argument(
        "--force", action="store_true", help="transform whatever the cost model says"
    )
    # For the shell script, which fetches the sources.
    parser.add_argument("--sources", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--list", action="store_true", help=argparse.SUPPRESS)
    return parser.parse_args()


def _change(plain: float, ours: float, form: str) -> str:
    return f"{form.format(plain)} to {form.format(ours)} ({ours / plain - 1:+.1%})"


def _report(plain: Build, ours: Build) -> list[str]:
    refusals = Counter(
        polly.without_numbers(each.text) for each in ours.remarks if not each.optimized
    )
    seen = len(ours.remarks)
    seconds = _change(plain.compile_seconds, ours.compile_seconds, "{:.1f} s")
    return [
        f"Nests: {seen} seen, {seen - refusals.total()} optimized",
        f"Compile time: {seconds}",
        f"Code: {_change(plain.code_bytes, ours.code_bytes, '{:,} bytes')}",
        *section("Commonest refusals", refusals.most_common(_REFUSALS_SHOWN)),
    ]


def _compare(project: Project, plain: Build, ours: Build) -> dict[str, bool]:
    try:
        # Side by side, so that both meet the same load.
        list(in_parallel(project.build, [plain, ours]))
        print(textwrap.indent("\n".join(_report(plain, ours)), "  "), flush=True)
        return project.test(plain, ours)
    except BuildFailure as failure:
        print(textwrap.indent(str(failure), "  "))
        return {"build or run": False}


def main() -> int:
    options = _parse_arguments()
    names = list(dict.fromkeys(options.names))
    if unknown := set(names) - set(PROJECTS):
        raise UsageError(f"'{min(unknown)}' is not one of {', '.join(PROJECTS)}")
    clang = polly.find_clang(options.clang)
    if options.list:
        print(*names)
        return 0
    # Asking for any remark slows all of LLVM down, so both sides do.
    flags = [*shlex.split(options.flags), *polly.REMARKS]
    optimizing = [*polly.OPTIMIZE, *polly.FORCE * options.force]

    scratch = Path(tempfile.mkdtemp(prefix="polly-real-"))
    results: Counter[bool] = Counter()
    try:
        for name in names:
            print(f"{name}:", flush=True)
            plain = Build(clang, flags, scratch / name / "plain")
            ours = Build(clang, flags + optimizing, scratch / name / "optimized")
            tests = _compare(PROJECTS[name](options.sources), plain, ours)
            failed = [test for test, passed in tests.items() if not passed]
            print(f"  Tests: {len(tests)}, of which {len(failed)} newly fail")
            for test in failed:
                print(f"FAIL: {name}: {test}")
            results.update(tests.values())
    finally:
        if results[False]:
            print(f"The builds are kept in {scratch}")
        else:
            shutil.rmtree(scratch)
    print(f"{results[True]} passed, {results[False]} failed")
    return 1 if results[False] else 0
