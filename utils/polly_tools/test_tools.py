"""Tests of the tools themselves: python3 -m unittest discover -s utils"""

import itertools
import tempfile
import unittest
from collections import Counter
from dataclasses import replace
from pathlib import Path
from random import Random

from . import ROOT, polly
from .execution import spellings
from .fuzz import hazards, tree
from .fuzz.generate import generate
from .fuzz.judge import Case, Fault, Judge, Verdict, find_difference
from .fuzz.main import to_case
from .fuzz.reduce import reduce
from .fuzz.source import LINK_FLAGS, to_source
from .process import first_difference, run
from .programs import TESTS


class OutputTest(unittest.TestCase):
    def test_remarks(self) -> None:
        source = """
            void product(int n, float *C, float *A, float *B) {
              for (int i = 0; i < n; i++)
                for (int j = 0; j < n; j++)
                  for (int k = 0; k < n; k++)
                    C[i * n + j] += A[i * n + k] * B[k * n + j];
            }
            void gather(int n, float *A, int *to) {
              for (int i = 0; i < n; i++)
                for (int j = 0; j < n; j++)
                  A[to[i * n + j]] += A[j * n + i];
            }"""
        with tempfile.TemporaryDirectory() as folder:
            path, records = Path(folder, "it's: a #1.c"), Path(folder, "records")
            path.write_text(source)
            flags = ["-O2", "-g", *polly.OPTIMIZE, *polly.record_to(records)]
            built = run([ROOT / "build/bin/clang", *flags, "-S", "-o-", path])
            self.assertTrue(built.ok, built.explain())
            done, missed = polly.read_remarks(records)[:2]
        self.assertEqual((Path(done.file).name, done.line), (path.name, 3))
        self.assertEqual((done.function, done.optimized), ("product", True))
        self.assertIn("packed X", done.transformations)
        self.assertEqual((missed.function, missed.refused), ("gather", True))
        self.assertIn(missed.arguments["Reason"], missed.text)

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

    def assert_defined(self, drawn: tree.Program) -> None:
        sanitize = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
        sanitize += [each for each in drawn.flags if each.startswith(("-D", "-fno-b"))]
        with tempfile.TemporaryDirectory() as folder:
            program = f"{folder}/fuzzed"
            source = program + drawn.suffix
            Path(source).write_text(to_source(drawn).text)
            clang = "clang-19" if drawn.suffix == ".c" else "clang++-19"
            command = [clang, *sanitize, f"-I{TESTS}", source, "-lm"]
            built = run([*command, "-o", program])
            self.assertTrue(built.ok, built.explain())
            finished = run([program])
            self.assertTrue(finished.ok, finished.explain())
            self.assertIn("observed", finished.stdout)

    def test_programs_have_no_undefined_behaviour(self) -> None:
        for seed in range(8):
            with self.subTest(seed=seed):
                self.assert_defined(generate(seed))

    def test_hazards_have_no_undefined_behaviour(self) -> None:
        kinds = [*hazards.ANYWHERE, *hazards.SAME_FLAGS_ONLY, hazards.vector_math] * 3
        for is_cxx in (False, True):
            nests = (
                hazards.draw_hazard(Random(at + is_cxx), kind, f"nest{at}", is_cxx)
                for at, kind in enumerate(kinds)
            )
            self.assert_defined(tree.Program(tuple(nests), (), ()))

    def test_folded_constants_are_judged_by_the_same_flags(self) -> None:
        delicate = {each.__name__ for each in hazards.SAME_FLAGS_ONLY} | {"vector_math"}
        programs = [generate(seed) for seed in range(40)]
        marked = [each for each in programs if to_case(each).same_flags_only]
        self.assertTrue(marked)
        for program in programs:
            shapes = {nest.shape for nest in program.nests}
            self.assertEqual(program in marked, bool(shapes & delicate))
        self.assertTrue(generate(1, "neon").same_flags_only)

    def test_reduction_keeps_only_the_cause(self) -> None:
        def swaps(program: tree.Program) -> bool:
            return any(tree.find(nest, tree.Swap) for nest in program.nests)

        program = next(filter(swaps, map(generate, itertools.count())))
        reduced = reduce(replace(program, flags=("-O3", "-g")), swaps, attempts=200)
        (nest,) = reduced.nests
        self.assertEqual([type(each) for each in nest.body], [tree.Swap])
        self.assertEqual([each.sizes for each in nest.trials], [(1, 1, 1)])
        self.assertEqual((reduced.flags, reduced.optimizer_flags), (("-O3",), ()))


class JudgeTest(unittest.TestCase):
    """With plain clang as an optimizer that defines OPTIMIZED and does no more."""

    def judge(self, main: str, **options: bool) -> Verdict:
        text = f'#include "fuzz_runtime.h"\nint main(void) {{\n{main}\n}}\n'
        flags = ("-O1", f"-I{TESTS}", *LINK_FLAGS)
        with tempfile.TemporaryDirectory() as folder:
            clang = Path(folder, "clang")
            edits = "# x-mllvm x-polly-report-runs s/-floop-optimize.*/-DOPTIMIZED/"
            clang.write_text(
                f"#!/bin/sh\nCCC_OVERRIDE_OPTIONS='{edits}' exec clang-19 \"$@\"\n"
            )
            clang.chmod(0o755)
            return Judge(str(clang))(Case(text, ".c", flags, (), 60, **options))

    def test_agreeing_with_unoptimized_code_may_not_be_enough(self) -> None:
        main = "#if __OPTIMIZE__ && !OPTIMIZED\nputs(\"folded\");\n#endif"
        self.assertIsNone(self.judge(main).fault)
        verdict = self.judge(main, same_flags_only=True)
        self.assertEqual(verdict.fault, Fault.WRONG_RESULT)

    def test_malloc_fails_a_nest(self) -> None:
        verdict = self.judge("#if OPTIMIZED\nvoid *volatile p = malloc(8);\n#endif")
        self.assertEqual(verdict.fault, Fault.PROGRAM_CRASH)
        self.assertIn("called malloc", verdict.detail)

    def test_scratch(self) -> None:
        main = """
            void *ticket;
            trial.seed = 1;
            volatile char *block = __polly_claim_scratch(192, &ticket);
            printf("%d %d %d ", (int)((uintptr_t)block % 64), block[191], live_blocks);
            #if OPTIMIZED
            block[192] = 0;
            #endif
            __polly_release_scratch(&ticket);
            trial.out_of_memory = true;
            printf("%d %d", live_blocks, !__polly_claim_scratch(64, &ticket));"""
        verdict = self.judge(main)
        self.assertEqual(verdict.output, "0 90 1 0 1")
        self.assertIn("SIGSEGV", verdict.detail)

    def test_new_trap(self) -> None:
        main = """
            trial_is_defined = trial.traps = true;
            place_arrays("nest", NULL, 0);
            #if OPTIMIZED
            volatile double zero = 0;
            zero /= zero;
            #endif
            end_trial(NULL, 0, false);"""
        verdict = self.judge(main)
        self.assertEqual(verdict.fault, Fault.WRONG_RESULT)
        self.assertTrue(verdict.detail.endswith("raised trap"), verdict.detail)

    def test_exceptions_may_be_lost_but_not_gained(self) -> None:
        plain = "A 1, raised invalid overflow\n"
        self.assertIsNone(find_difference(plain, "A 1, raised overflow\n"))
        for wrong in ("A 1, raised divide-by-zero\n", "A 2, raised\n", "A 1\n"):
            self.assertIsNotNone(find_difference(plain, wrong))

    def test_a_speculating_nest_may_gain_flags_but_no_trap(self) -> None:
        plain = "nest1 A 1, raised"
        self.assertIsNone(find_difference(plain, plain + " invalid", {"nest1"}))
        self.assertIsNotNone(find_difference(plain, plain + " invalid", {"nest2"}))
        self.assertIsNotNone(find_difference(plain, plain + " trap", {"nest1"}))
