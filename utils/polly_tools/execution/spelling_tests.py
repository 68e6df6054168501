"""Tests many spellings with one compilation: each is right and optimized."""

from pathlib import Path

from ..programs import Program
from .compare import BASELINE, NATIVE, Builds, Mode, compare
from .expectations import Region, Trial, expect_optimized, expect_outcomes
from .spellings import Spelling

KERNELS_PER_FILE = 10
SIZES = ("0 0 0", "1 1 1", "2 0 3", "7 2 0", "7 5 3", "37 41 19", "101 67 83")
MODES = (Mode(NATIVE, forced=False), Mode(BASELINE, forced=True))


def batches(spellings: list[Spelling]) -> list[list[Spelling]]:
    languages = [
        [each for each in spellings if each.container.is_cxx == is_cxx]
        for is_cxx in (False, True)
    ]
    return [
        language[start:][:KERNELS_PER_FILE]
        for language in languages
        for start in range(0, len(language), KERNELS_PER_FILE)
    ]


class SpellingFile:
    """A program that takes a spelling's name and its three sizes."""

    def __init__(self, clang: str, batch: list[Spelling], folder: Path):
        suffix = ".cpp" if batch[0].container.is_cxx else ".c"
        path = folder / f"spellings{suffix}"
        self._regions = {}
        lines = ['#include "spellings.h"']
        for spelling in batch:
            lines += ["", spelling.declaration()]
            first = len(lines) + 1
            lines += spelling.kernel_function().splitlines()
            kernel = Region(path.name, range(first, len(lines) + 1))
            self._regions[spelling.name] = kernel
            lines += ["", *spelling.driver_function().splitlines()]
        lines += [
            "",
            "int main(int argc, char **argv) {",
            'if (argc != 5) fail("give a spelling and three sizes");',
            "int m = atoi(argv[2]), n = atoi(argv[3]), p = atoi(argv[4]);",
            *(
                f'if (!strcmp(argv[1], "{name}")) run_{name}(m, n, p);'
                for name in self._regions
            ),
            "}\n",
        ]
        program = Program(folder.name, path, "\n".join(lines))
        folder.mkdir(parents=True, exist_ok=True)
        path.write_text(program.text)
        self._builds = Builds(clang, program, folder)

    def check(self, spelling: Spelling) -> None:
        region = self._regions[spelling.name]
        runs = [(spelling.name, *sizes.split()) for sizes in SIZES]
        trials = [
            Trial(mode, self._builds.optimized(mode), compare(self._builds, mode, runs))
            for mode in MODES
        ]
        for trial in trials:
            if trial.mode.forced:
                expect_outcomes(trial, region, ["fast"])
            elif spelling.kernel.always_pays:
                expect_optimized(trial, region)
