"""Tests of utils/tool bench --baseline."""

import json
import tempfile
import unittest
from pathlib import Path

from .bench import baseline, record
from .bench.measure import Measurement, Result
from .cli import UsageError
from .programs import Program


def result(name, speedup):
    times = {"plain": 1.0, "ours": 1.0 / speedup}
    return Result(
        Program(name, Path(name), ""),
        {each: Measurement(Path(), None, True, [time]) for each, time in times.items()},
    )


def load(text=None, flags=("-O3",), size=None, names=("s/a",), **changes):
    first_format = {
        "format_version": 1,
        "processor": record.processor_name(),
        "size": None,
        "compilers": {"plain": {"version": "clang", "flags": ["-O3"]}},
        "benchmarks": {
            "s/a": {"plain": {"speedup": 1.0}, "ours": {"speedup": 8.0}},
            "s/b": {"plain": {"speedup": 1.0}, "ours": {"failure": "crashed"}},
        },
    }
    with tempfile.NamedTemporaryFile("w") as file:
        file.write(json.dumps(first_format | changes) if text is None else text)
        file.flush()
        return baseline.load(Path(file.name), list(flags), size, list(names))


class BaselineTest(unittest.TestCase):
    def test_one_benchmark(self):
        saved = load()
        self.assertEqual(saved.regressions([result("s/a", 6)]), {"s/a": 0.75})
        self.assertEqual(saved.regressions([result("s/a", 7), result("s/b", 1)]), {})

    def test_small_losses_across_a_suite(self):
        saved = baseline.Baseline({f"s/{i}": 8.0 for i in range(10)})
        found = saved.regressions([result(name, 7) for name in saved.speedups])
        self.assertEqual(list(found), ["s as a whole"])
        self.assertFalse(saved.regressions([result(n, 7.8) for n in saved.speedups]))

    def test_one_lucky_run_does_not_raise_the_baseline(self):
        lucky = {"s/a": {"ours": {"speedup": 8.0, "seconds": [2, 1, 2]}}}
        self.assertEqual(load(benchmarks=lucky).speedups, {"s/a": 4})

    def test_a_loss_is_timed_again(self):
        for speedups, believed, left in [([4, 7, 1], 7, [1]), ([4] * 5 + [8], 4, [8])]:
            timed = result("s/a", 1)

            def time_runs():
                timed.measurements["plain"].seconds.append(speedups.pop(0))
                timed.measurements["ours"].seconds.append(1)

            load().time(timed, time_runs)
            self.assertEqual((timed.speedup("ours"), speedups), (believed, left))

    def test_results_that_cannot_be_compared(self):
        for cause, arguments in {
            "flags": {"flags": ["-O2"]},
            "size": {"size": 64},
            "processor": {"processor": "another"},
            "none of these": {"names": ["s/b"]},
            "later": {"format_version": 99},
            "not a results.json.*JSONDecodeError": {"text": "{"},
            "not a results.json.*KeyError": {"text": "{}"},
        }.items():
            with self.subTest(cause), self.assertRaisesRegex(UsageError, cause):
                load(**arguments)
