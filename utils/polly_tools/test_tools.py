"""Tests of the tools themselves: python3 -m unittest discover -s utils"""

import itertools
import tempfile
import unittest
from collections import Counter
from dataclasses import replace
from pathlib import Path

from . import polly
from .execution import spellings
from .fuzz import tree
from .fuzz.generate import generate
from .fuzz.reduce import reduce
from .fuzz.source import to_source
from .process import first_difference, run
from .programs import TESTS


class OutputTest(unittest.TestCase):
    def test_remarks(self) -> None:
        done, missed = polly.parse_remarks(
            "a b.c:4:3: remark: packed 'A' and 'B', tiled 6x8; runs when a, b"
            " [-Rpass=polly]\n"
            "a b.c:7:1: remark: vectorized loop [-Rpass=loop-vectorize]\n"
            "a b.c:9:3: remark: calls f [-Rpass-missed=polly]\n"
        )
        self.assertEqual((done.file, done.line, done.optimized), ("a b.c", 4, True))
        self.assertEqual(done.transformations, {"packed X", "tiled N"})
        self.assertEqual(missed, polly.Remark("a b.c", 9, "calls f", False))

    def test_run_reports(self) -> None:
        (report,) = polly.parse_run_reports(
            "0.5\npolly: x.cpp:12: Dense::forward: "
            "fast 3, small 0, range 0, shape 0, overlap 1, memory 0\n"
        )
        self.assertEqual((report.file, report.line), ("x.cpp", 12))
        self.assertEqual(+report.outcomes, Counter(fast=3, overlap=1))

    def test_truncated_output_differs(self) -> None:
        self.assertIsNone(first_difference("a\nb\n", "a\nb\n"))
        self.assertIn("line 2", first_difference("a\nb\n", "a") or "")


class SpellingsTest(unittest.TestCase):
    def test_every_pair_of_choices_occurs(self) -> None:
        axes = {
            "kernel": spellings.KERNELS,
            "container": spellings.CONTAINERS,
            "index": spellings.INDEX_TYPES,
            "order": spellings.LOOP_ORDERS,
            "element": spellings.ELEMENT_TYPES,
        }
        sample = spellings.pairwise_sample()
        self.assertEqual(len({each.name for each in sample}), len(sample))
        for one, other in itertools.combinations(axes, 2):
            met = [(getattr(each, one), getattr(each, other)) for each in sample]
            for pair in itertools.product(axes[one], axes[other]):
                self.assertIn(pair, met)


class FuzzerTest(unittest.TestCase):
    def test_seed_alone_decides_the_program(self) -> None:
        script = "from polly_tools.fuzz import generate, source\n"
        script += "print(source.to_source(generate.generate(5)).text, end='')"
        utils = str(Path(__file__).parents[1])
        elsewhere = run(["python3", "-c", script], environment={"PYTHONPATH": utils})
        self.assertEqual(elsewhere.stdout, to_source(generate(5)).text)
        self.assertNotEqual(generate(5), generate(6))

    def test_programs_have_no_undefined_behaviour(self) -> None:
        sanitize = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
        for seed in range(8):
            with self.subTest(seed=seed), tempfile.TemporaryDirectory() as folder:
                drawn, program = generate(seed), f"{folder}/fuzzed"
                source = program + drawn.suffix
                Path(source).write_text(to_source(drawn).text)
                clang = "clang-19" if drawn.suffix == ".c" else "clang++-19"
                command = [clang, *sanitize, f"-I{TESTS}", source, "-lm"]
                built = run([*command, "-o", program])
                self.assertTrue(built.ok, built.explain())
                finished = run([program])
                self.assertTrue(finished.ok, finished.explain())
                self.assertIn("observed", finished.stdout)

    def test_reduction_keeps_only_the_cause(self) -> None:
        def swaps(program: tree.Program) -> bool:
            return any(tree.find(nest, tree.Swap) for nest in program.nests)

        program = next(filter(swaps, map(generate, itertools.count())))
        reduced = reduce(replace(program, flags=("-O3", "-g")), swaps, attempts=200)
        (nest,) = reduced.nests
        self.assertEqual([type(each) for each in nest.body], [tree.Swap])
        self.assertEqual([each.sizes for each in nest.trials], [(1, 1, 1)])
        self.assertEqual((reduced.flags, reduced.optimizer_flags), (("-O3",), ()))
