"""Tests that utils/tool tidy misses nothing by reading files together."""

import tempfile
import unittest
from pathlib import Path

from .tidy.main import Batch, find_faults, split_clashes

COMMAND = ("clang++-19", "-Wall")
CLASH = "static int helper() {{ return 1; }}\nint {}() {{ return helper(); }}\n"


class TidyTest(unittest.TestCase):
    def batch(self, **texts):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        for name, text in texts.items():
            (folder / f"{name}.cpp").write_text(text)
        return Batch(COMMAND, tuple(folder / f"{name}.cpp" for name in texts))

    def test_only_files_that_clash_are_parted(self):
        batch = self.batch(a=CLASH.format("a"), b=CLASH.format("b"), c="int c();")
        parts = split_clashes(batch)
        self.assertEqual([[f.stem for f in p.files] for p in parts], [[*"ac"], ["b"]])
        self.assertEqual([find_faults(part) for part in parts], [{}, {}])

    def test_a_fault_is_blamed_on_its_file(self):
        for check, text in {
            "readability-identifier-naming": "int bad_name();",
            "misc-unused-using-decls": "namespace n {\nint f();\n}\nusing n::f;",
            "unused-const-variable": "static const int Unused = 1;",
            "clang-diagnostic-error": "int broken(",
        }.items():
            with self.subTest(check):
                parts = split_clashes(self.batch(a="int a();", b=text, c="int c();"))
                faults = [each for p in parts for each in find_faults(p).items()]
                self.assertEqual([file.stem for file, _ in faults], ["b"])
                self.assertIn(check, faults[0][1])
