"""Tests of utils/tool race. None depends on a measured time."""

import json
import re
import tempfile
import unittest
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

from . import ROOT
from .process import run
from .race import measure, plot, report, sizes
from .race.generate import FAST_MATH, FLAG_SETS, generate
from .race.measure import Result, Run
from .race.records import Plan, read_plans
from .race.source import arguments, objects, padding, stand_alone, to_source

RECORDS = """\
--- !Passed
Pass:            polly
Name:            Optimized
DebugLoc:        { File: 'a.c',
                   Line: 7, Column: 3 }
Function:        fill
Args:
  - Transformations: 'packed ''A'' and ''B'', 6x8 register tile'
  - String:          '; runs when '
  - Conditions:      indices stay in range
...
--- !Analysis
Pass:            polly
Name:            NewLoops
Function:        fill
Args:
  - Gain:            '7.0'
  - Loops:            |
        Gain: 3
...
--- !Missed
Pass:            polly
Name:            Unprofitable
Function:        other
...
"""


def result(*ratios):
    runs = [Run({"n": 2}, ratio, 1) for ratio in ratios]
    return Result(generate(1), Plan(["tiled 'i'"], [""], [4]), runs=runs)


def link(folder, nests, plain, ours, flags=()):
    """Builds a race between two lists of nests of the same names."""
    for side, each in {"plain": plain, "ours": ours, "driver": nests}.items():
        Path(folder, f"{side}.c").write_text(to_source(each))
    clang = ["clang-19", *flags]
    steps = [[*clang, "-c", f"-DSIDE={s}", f"{s}.c"] for s in ("plain", "ours")]
    steps += [[*clang, *each] for each in padding("driver.c")]
    steps.append([*clang, "driver.c", *objects(), "-lm", "-o", "race"])
    for step in steps:
        finished = run(step, cwd=folder)
        assert finished.ok, finished.explain()
    return Path(folder, "race")


class GeneratorTest(unittest.TestCase):
    def test_seed_alone_decides_the_nest(self):
        nest = generate(5)
        elsewhere = run([ROOT / "utils/tool", "race", "--print", "--seed=5"])
        self.assertEqual(elsewhere.stdout, stand_alone(nest, sizes.choose_sizes(nest)))
        self.assertNotEqual(nest.body, generate(6).body)

    def test_variety(self):
        nests = [generate(seed) for seed in range(400)]
        self.assertEqual({len(each.lengths) for each in nests}, {2, 3, 4})
        self.assertEqual(len({each.flags for each in nests}), 2 * len(FLAG_SETS))
        self.assertIn(sum(FAST_MATH in each.flags for each in nests), range(80, 120))
        bits = {array.type.bits for each in nests for array in each.arrays}
        self.assertEqual(bits, {8, 16, 32, 64})

    def test_sizes_grow_within_their_bounds(self):
        for nest in map(generate, range(400)):
            calls = sizes.choose_sizes(nest)
            work = [nest.iterations(each) for each in calls]
            self.assertEqual(work[:4], sorted(work[:4]), nest.seed)
            self.assertEqual(max(calls, key=nest.bytes), calls[4], nest.seed)
            self.assertLessEqual(work[-1], sizes.MOST_ITERATIONS)
            self.assertLessEqual(nest.bytes(calls[-1]), sizes.MOST_BYTES)

    def test_nests_are_defined_and_their_data_stay_normal(self):
        nests = [generate(seed) for seed in range(80)]
        sanitize = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
        with tempfile.TemporaryDirectory() as folder:
            race = link(folder, nests, nests, nests, sanitize)
            for nest in nests:
                words = arguments(nest, sizes.choose_sizes(nest)[1], 1)
                leaks = {"ASAN_OPTIONS": "detect_leaks=0"}
                finished = run([race, *words], environment=leaks)
                self.assertTrue(finished.ok, finished.explain())
                self.assertEqual(finished.stdout.split()[2:], ["1", "1"], words)


class MeasureTest(unittest.TestCase):
    def test_plans(self):
        with tempfile.NamedTemporaryFile("w") as file:
            print(RECORDS, file=file, flush=True)
            plans = read_plans(Path(file.name))
        done = ["packed 'A' and 'B', 6x8 register tile"]
        self.assertEqual(plans, {"fill": Plan(done, ["indices stay in range"], [7])})
        self.assertEqual(plans["fill"].kinds, {"packed X", "N register tile"})

    def test_a_loss_is_measured_again(self):
        for ratios, believed, left in [
            ([1.0, 0.5], 1.0, [0.5]),
            ([0.5, 0.95, 0.1], 0.95, [0.1]),
            ([0.5, 0.7, 0.6, 2], 0.7, [2]),
        ]:
            reading = measure.confirmed(lambda _: Run({}, ratios.pop(0), 1))
            self.assertEqual((reading.ratio, ratios), (believed, left))

    def test_each_side_lies_at_every_place_in_a_line(self):
        nests = [generate(1)]
        with tempfile.TemporaryDirectory() as folder:
            symbols = run(["nm", "-n", link(folder, nests, nests, nests, ["-O2"])])
        starts = re.findall(r"^(\w+) t nest1$", symbols.stdout, re.M)
        places = [int(each, 16) % 64 for each in starts]
        self.assertEqual(places, [0, 0, 16, 16, 32, 32, 48, 48])

    def test_wrong_results_and_abnormal_data_fail(self):
        nest = next(
            each
            for each in map(generate, range(100))
            if FAST_MATH not in each.flags
            and re.search(r", double \*A,", ", ".join(each.parameters))
        )
        idle, infinite = replace(nest, body=()), replace(nest, body=("*A = 1 / 0.;",))
        for plain, ours, cause in [(nest, idle, "differ"), (*[infinite] * 2, "normal")]:
            with tempfile.TemporaryDirectory() as folder:
                raced = Result(nest, executable=link(folder, [nest], [plain], [ours]))
                measure.race(raced)
            self.assertIn(cause, raced.failure)


class ReportTest(unittest.TestCase):
    def test_gate(self):
        self.assertTrue(report.passes([Result(generate(1))]))
        self.assertTrue(report.passes([result(0.8, *[1] * 100)]))
        self.assertFalse(report.passes([result(0.8, *[1] * 99)]))
        self.assertFalse(report.passes([result(0.74, *[1] * 1000)]))
        self.assertFalse(report.passes([Result(generate(1), failure="crashed")]))

    def test_outputs(self):
        results = [result(0.5, 2, 4, 16, 16), Result(generate(2))]
        text = report.summary(results)
        self.assertIn("predicted 4.0x; tiled 'i'\n    0.50x at n=2", text)
        self.assertIn("1 of 1 (100%)  tiled X", text)
        self.assertIn("under 0.75x: 1 of 5 (20.0%)", text)
        self.assertIn("all nests: 2.000x", text)
        raced, declined = json.loads(report.to_json(results))["nests"]
        self.assertEqual((raced["runs"][0]["ratio"], declined["plan"]), (0.5, None))
        picture = ElementTree.fromstring(plot.to_svg(results))
        self.assertEqual(len(picture.findall("{*}circle")), 2)
