"""Compiles a product for a CPU, and has llvm-mca time its inner loop. Fails
if that spills, or falls short of the CPU's rate of multiply-adds."""

import argparse
import re
import tempfile
from pathlib import Path

from .. import polly
from ..cli import UsageError, add_clang_option, find_command
from ..process import run

LEAST_SHARE = 0.85

PRODUCT = """
void product(int n, REAL *C, const REAL *A, const REAL *B) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        C[i * n + j] += A[i * n + k] * B[k * n + j];
}
"""

# A block that branches back to its own label.
_LOOP = re.compile(r"^(\.LBB\w+):.*\n((?:(?!\.LBB).*\n)*?.*\s\1\n)", re.M)
_MULTIPLY_ADD = re.compile(r"^\s*(?:vfmadd|fmla|fmad|vfmacc).*\n", re.M)


def _output(command: list[str | Path]) -> str:
    finished = run(command)
    if not finished.ok:
        raise UsageError(finished.explain())
    return finished.stdout


def _find_kernel(assembly: str) -> str:
    """The full tile: it has as many multiply-adds as the masked one, and
    less besides."""
    return max(
        (match.group(2) for match in _LOOP.finditer(assembly)),
        key=lambda loop: (len(_MULTIPLY_ADD.findall(loop)), -len(loop)),
        default="",
    )


def _model(mca: list[str], code: str, figure: str, file: Path) -> float:
    file.write_text(code)
    report = _output([*mca, "-iterations=100", file])
    return float(re.findall(rf"^{figure}: *(\S+)", report, re.M)[0])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("arch", metavar="ARCH", help="such as aarch64")
    parser.add_argument("cpu", metavar="CPU", help="such as neoverse-n1")
    parser.add_argument("flags", nargs=argparse.REMAINDER, help="for clang")
    add_clang_option(parser)
    options = parser.parse_args()
    clang = polly.find_clang(options.clang)
    triple = f"{options.arch}-linux-gnu"
    mca = [
        find_command("llvm-mca-19", "install llvm-19"),
        f"-mtriple={triple}",
        f"-mcpu={options.cpu}",
    ]
    selector = "-march" if options.arch == "x86_64" else "-mcpu"
    flags = [f"--target={triple}", f"{selector}={options.cpu}", *options.flags]

    failed = False
    with tempfile.TemporaryDirectory() as folder:
        source, code = Path(folder, "product.c"), Path(folder, "kernel.s")
        source.write_text(PRODUCT)
        for real in ("float", "double"):
            command = [clang, "-O3", *polly.OPTIMIZE, *flags, f"-DREAL={real}"]
            kernel = _find_kernel(_output([*command, "-S", source, "-o-"]))
            arithmetic = "".join(_MULTIPLY_ADD.findall(kernel))
            if not arithmetic:
                raise UsageError(f"no loop has multiply-adds on {options.cpu}")
            # The peak is what the ports allow for the multiply-adds alone.
            least = _model(mca, arithmetic, "Block RThroughput", code)
            share = 100 * least / _model(mca, kernel, "Total Cycles", code)
            spills = len(re.findall("Spill|Reload", kernel))
            print(f"{real}: {share:.2f} of the peak, {spills} spills")
            failed |= share < LEAST_SHARE or spills > 0
    return int(failed)
