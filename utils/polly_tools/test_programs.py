"""Tests of the tools for whole programs: `real` and `hot`."""

import os
import re
import sys
import tempfile
import unittest
from pathlib import Path
from unittest import mock

from . import ROOT, polly
from .cli import UsageError
from .hot.main import explain
from .real.build import Build, Unit, compile_products, step
from .real.main import check_no_trace
from .real.timing import Part, fastest

CLANG = str(ROOT / "build/bin/clang")
SOURCE = """\
void tick(int *count) { ++*(volatile int *)count; }
void product(int n, float *C, float *A, float *B) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        C[i * n + j] += A[i * n + k] * B[k * n + j];
}
void count(int n, int *total) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      tick(total);
}
int main(void) {}
"""


class InFolder(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(" a")))
        self.source = self.folder / "nests.c"
        self.source.write_text(SOURCE)


class BuildTest(InFolder):
    def build(self, name, *flags):
        side = Build(CLANG, "one", ["-O2", *flags], self.folder / name)
        compile_products([side], [Unit(self.source)])
        return side

    def test_nests_are_counted_and_builds_reused(self):
        first = self.build("ours", *polly.OPTIMIZE)
        self.assertEqual(first.nests_optimized, 1)
        self.assertEqual(self.build("ours", *polly.OPTIMIZE).objects, first.objects)
        self.assertEqual(self.build("ours").nests_optimized, 0)

    def test_a_trace_is_found(self):
        plain = self.build("plain")
        for flags, is_same in [((), True), (("-fno-inline",), False)]:
            verdicts = check_no_trace(plain, self.build("other", *flags))
            self.assertEqual(list(verdicts.values()), [is_same])

    def test_a_hash_that_varies_equals_neither(self):
        best = fastest([{"p": Part("a", 2)}, {"p": Part("b", 1)}])["p"]
        self.assertEqual(best.seconds, 1)
        self.assertNotIn(best.digest, ("a", "b"))


class HotTest(InFolder):
    """A script stands in for perf, which containers may not run."""

    def setUp(self):
        super().setUp()
        self.program = self.folder / "program"
        flags = ["-O2", "-g", "-fno-inline", *polly.OPTIMIZE]
        flags += polly.record_to(self.folder / "nests.opt.yaml")
        step(self.folder, CLANG, *flags, "nests.c", "-o", self.program)

    def frame(self, symbol, line, back=0):
        """As perf shows an address of the function on that line."""
        command = ["objdump", "-l", f"--disassemble={symbol}", self.program]
        listing = step(self.folder, *command).stdout
        start = int(re.findall(rf"^(\w+) <{symbol}>:", listing, re.M)[0], 16)
        found = re.findall(rf"nests.c:{line}\b.*\n *(\w+):", listing)
        address = int(found[0], 16) + back
        return f"{address + 0x7000:x} {symbol}+{address - start:#x} ({self.program})"

    def explain(self, script, runs=""):
        perf = self.folder / "perf"
        perf.write_text(f"#!{sys.executable}\nprint({script!r})")
        perf.chmod(0o755)
        with mock.patch.dict(os.environ, PATH=f"{self.folder}:{os.environ['PATH']}"):
            return "\n".join(explain(Path("perf.data"), [self.folder], runs, 5))

    def test_shares_remarks_and_runs(self):
        samples = f"  60 {self.frame('product', 6)}\n  38 {self.frame('tick', 1)}\n"
        samples += "  2 ffff [unknown] ([kernel.kallsyms])"
        runs = "polly: nests.c:3: product: fast 1, small 0, overlap 7"
        self.assertRegex(
            self.explain(samples, runs),
            r"(?s)^ 60.0%  nests.c:3-6 in product\n +Optimized: .*"
            r"Runs: overlap 7, fast 1\n.*memory of their own\n"
            r" 38.0%  tick, outside any nest$",
        )

    def test_a_callee_counts_for_the_nest_around_its_call(self):
        stack = f"  9\n\t{self.frame('tick', 1)}\n\t{self.frame('count', 11, 1)}\n"
        self.assertRegex(
            self.explain(stack), r"^100.0%  nests.c:9-11 in count\n +Left as it was"
        )

    def test_bad_input_is_named(self):
        with self.assertRaisesRegex(UsageError, "no samples"):
            self.explain("")
        with self.assertRaisesRegex(UsageError, "build with -g"):
            self.explain("  2 ffff [unknown] ([kernel.kallsyms])")
        (self.folder / "other.opt.yaml").write_text("[")
        with self.assertRaisesRegex(UsageError, "other.opt.yaml is not a record"):
            self.explain("")
