"""Shows the hot loops of a profile, what became of each, and what would help.

Build with -g -fno-omit-frame-pointer -fsave-optimization-record, and run under
`perf record -g`. polly/docs/programs.md has an example.
"""

import argparse
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

import yaml

from .. import polly
from ..cli import UsageError
from .nests import Nest, Nests
from .profile import demangle, read_profile

# Unlike the remedy in a remark, these have not been tried.
_FOR_REFUSAL = {
    "UnknownCall": "let the compiler see the callee, as with -flto, or move the call "
    "out of the nest",
    "EarlyExit": "make the test ahead of the loop, or note a failure and act after it",
    "NonAffineBound": "load the bound ahead of the nest, or give all rows one length",
    "NonAffineAddress": "subscript by sums of counters times fixed strides",
    "UnknownOverlap": "declare the outputs __restrict, if that is true",
    "UnsafeInvariantLoad": "copy the size or pointer to a variable ahead of the nest",
    "ConditionalRow": "load the pointer to the row ahead of the test",
    "TooComplex": "split the nest",
    "OutOfBudget": "raise -mllvm -polly-budget, or split the nest",
    "UnfusedSum": "compile with -ffp-contract=off",
    "ColdCode": "renew the profile, or remove the hint",
}
_FOR_OUTCOME = {
    "small": "give each call more work, and strides of 1",
    "range": "keep indices within their type, and floating-point traps off",
    "shape": "give the arrays positive strides, and rows that lie apart",
    "overlap": "write the results to memory of their own",
    "memory": "let the program map scratch memory",
}


def _read_remarks(paths: Iterable[Path]) -> list[polly.Remark]:
    files = [
        file
        for path in paths
        for file in (sorted(path.rglob("*.opt*.yaml")) if path.is_dir() else [path])
    ]
    if not files:
        raise UsageError("no *.opt.yaml found; build with -fsave-optimization-record")
    remarks = []
    # What the linker says of a nest is later than what the compiler said.
    for file in sorted(files, key=lambda each: ".opt.ld." in each.name):
        try:
            remarks += polly.read_remarks(file)
        except (yaml.YAMLError, KeyError, TypeError, AttributeError, ValueError):
            raise UsageError(f"{file} is not a record of remarks") from None
    return [each for each in remarks if "Nest" in each.arguments]


def _count_runs(nest: Nest, reports: Sequence[polly.RunReport]) -> Counter[str]:
    own = (each for each in reports if each.line == nest.first)
    return sum((each.outcomes for each in own if nest.is_in(each.file)), Counter())


def _describe(nest: Nest, reports: Sequence[polly.RunReport]) -> list[str]:
    said = nest.remark.arguments
    if not nest.optimized:
        place = f"{Path(nest.remark.file).name}:{nest.remark.line}"
        hint = _FOR_REFUSAL.get(nest.remark.name)
        advice = [f"Might help: {hint}"] if hint else []
        return [
            f"Left as it was: {said['Reason']} ({place})",
            *([f"Remedy: {said['Remedy']}"] if "Remedy" in said else advice),
        ]
    lines = [f"Optimized: {said['Transformations']}"]
    if runs := _count_runs(nest, reports).most_common():
        lines.append("Runs: " + ", ".join(f"{name} {count}" for name, count in runs))
        if runs[0][0] != "fast":
            lines.append(f"The new code runs when {said['Conditions']}")
            lines.append(f"Might help: {_FOR_OUTCOME[runs[0][0]]}")
    return lines


def explain(
    profile: Path, records: Iterable[Path], stderr: str, least: float
) -> list[str]:
    """Lists what has at least the given percentage of the samples."""
    nests = Nests(_read_remarks(records))
    reports = polly.parse_run_reports(stderr)
    stacks = read_profile(profile)
    if not stacks:
        raise UsageError(f"{profile} has no samples")
    if not any(place.line for stack in stacks for place in stack):
        raise UsageError(
            "no sample has a source line; build with -g, and keep the program "
            "where it was profiled"
        )
    weights: Counter[Nest | str] = Counter()
    for stack, weight in stacks.items():
        weights[nests.find(stack) or stack[0].function] += weight

    lines = []
    for subject, weight in weights.most_common():
        if (percent := 100 * weight / weights.total()) < least:
            break
        if isinstance(subject, Nest):
            place = f"{subject.file}:{subject.first}-{subject.last}"
            lines.append(f"{percent:5.1f}%  {place} in {demangle(subject.function)}")
            details = _describe(subject, reports)
            for outer in nests.around(subject)[:1]:
                details.append(f"The loop around it, from line {outer.first}:")
                details += (f"  {line}" for line in _describe(outer, reports))
            lines += (" " * 8 + line for line in details)
        else:
            lines.append(f"{percent:5.1f}%  {demangle(subject)}, outside any nest")
    return lines


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add(
        "records",
        nargs="*",
        type=Path,
        default=[Path()],
        metavar="RECORD",
        help="a file of remarks, or a folder to search (default: this one)",
    )
    add("--profile", type=Path, default="perf.data", help="default: %(default)s")
    add(
        "--runs",
        type=Path,
        metavar="FILE",
        help="the standard error of a program built with -mllvm -polly-report-runs",
    )
    add("--least", type=float, default=1, metavar="PERCENT", help="default: 1")
    options = parser.parse_args()
    stderr = options.runs.read_text("utf-8-sig", "replace") if options.runs else ""
    if options.runs and not polly.parse_run_reports(stderr):
        raise UsageError(
            f"{options.runs} has no run counts; build with -mllvm -polly-report-runs"
        )
    print(*explain(options.profile, options.records, stderr, options.least), sep="\n")
    return 0
