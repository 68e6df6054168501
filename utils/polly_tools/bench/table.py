"""The results as text: a row a benchmark, then a summary a suite."""

from collections.abc import Iterable
from statistics import geometric_mean

from .measure import Result

_NAME_WIDTH = 34
SLOWER_THAN_PLAIN = 0.95


def _line(label: str, cells: Iterable[str]) -> str:
    return label.ljust(_NAME_WIDTH) + "".join(f"{cell:>10}" for cell in cells)


def _rivals(compilers: list[str]) -> list[str]:
    return [name for name in compilers if name != "plain"]


def _ratios(compilers: list[str]) -> dict[str, tuple[str, str]]:
    """The columns that compare one compiler with another than plain."""
    columns = {
        "of BLAS": ("ours", "openblas"),
        "of serial": ("threads", "ours"),
        "of mt": ("threads", "blas-mt"),
    }
    return {
        head: pair for head, pair in columns.items() if {*pair} <= {*compilers}
    }


def heading(compilers: list[str]) -> str:
    cells = ["plain s", *_rivals(compilers), *_ratios(compilers)]
    if "ours" in compilers:
        cells += ["compile s", "code KiB", "peak MiB"]
    return _line("benchmark", cells)


def row(result: Result, compilers: list[str]) -> str:
    plain = result.measurements.get("plain")
    cells = [f"{min(plain.seconds):.3g}" if plain else "FAILED"]
    cells += [_speedup_cell(result, name) for name in _rivals(compilers)]
    for name, peer in _ratios(compilers).values():
        share = result.speedup(name, over=peer)
        cells.append("-" if share is None else f"{share:.2f}")
    if ours := result.measurements.get("ours"):
        cells += [
            f"{ours.build.compile_seconds:.2f}",
            f"{ours.build.code_bytes / 1024:.1f}",
            f"{ours.peak_kib / 1024:.0f}",
        ]
    return _line(result.program.name, cells)


def _speedup_cell(result: Result, compiler: str) -> str:
    if compiler in result.failures:
        return "FAILED"
    if not result.identical.get(compiler, True):
        return "DIFFERS"
    speedup = result.speedup(compiler)
    return "-" if speedup is None else f"{speedup:.2f}x"


def summary(suite: str, results: list[Result], compilers: list[str]) -> str:
    """Geometric means relative to plain, over the correct results."""
    heads = ["count", "speed-up", "worst", "slower", "compile", "code", "peak"]
    lines = [_line(f"{suite}, relative to plain", heads)]
    for name in _rivals(compilers):
        speedups, costs = [], []
        for result in results:
            speedup = result.speedup(name)
            if speedup is not None and result.identical.get(name, True):
                speedups.append(speedup)
                costs.append(_relative_costs(result, name))
        if speedups:
            cells = [
                str(len(speedups)),
                f"{geometric_mean(speedups):.2f}x",
                f"{min(speedups):.2f}x",
                str(sum(each < SLOWER_THAN_PLAIN for each in speedups)),
                *(f"{geometric_mean(cost):.2f}x" for cost in zip(*costs)),
            ]
            lines.append(_line(f"  {name}", cells))
    return "\n".join(lines)


def _relative_costs(result: Result, compiler: str) -> list[float]:
    plain, other = result.measurements["plain"], result.measurements[compiler]
    return [
        other.build.compile_seconds / plain.build.compile_seconds,
        other.build.code_bytes / plain.build.code_bytes,
        other.peak_kib / plain.peak_kib,
    ]
