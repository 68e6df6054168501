"""How each project is built and tested."""

import os
import re
import shlex
import shutil
from abc import ABC, abstractmethod
from pathlib import Path

from ..programs import TESTS
from .build import Build

_JOBS = f"-j{len(os.sched_getaffinity(0))}"


class Project(ABC):
    def __init__(self, sources: Path) -> None:
        self.sources = sources

    @abstractmethod
    def build(self, side: Build) -> None:
        """Compiles and measures the product."""

    @abstractmethod
    def test(self, plain: Build, ours: Build) -> dict[str, bool]:
        """Whether each test went as well with the optimizer as without."""


class ComparedProject(Project):
    @abstractmethod
    def outputs(self, side: Build) -> dict[str, str]:
        """By the name of the test."""

    def test(self, plain: Build, ours: Build) -> dict[str, bool]:
        actual = self.outputs(ours)
        return {
            name: actual.get(name) == expected
            for name, expected in self.outputs(plain).items()
        }


class Sqlite(ComparedProject):
    """The amalgamation, under the workloads of its own speedtest1."""

    def build(self, side: Build) -> None:
        side.step(self.sources / "sqlite3/configure", "--disable-tcl", CC=side.clang)
        side.step("make", "sqlite3.c")
        side.measured_step(*side.compiler, "-DSQLITE_ENABLE_RTREE", "-c", "sqlite3.c")
        side.count_code(["sqlite3.o"])

    def outputs(self, side: Build) -> dict[str, str]:
        inputs = [f"{self.sources}/sqlite3/test/speedtest1.c", "sqlite3.o", "-lm"]
        side.step(side.clang, "-I.", "-DSQLITE_ENABLE_RTREE", *inputs, "-o", "workload")
        outputs = {}
        for name in ("main", "cte", "orm", "fp", "rtree"):
            options = ["--testset", name, "--size", "20", "--verify", "--memdb"]
            printed = side.step("./workload", *options).stdout
            (outputs[name],) = re.findall(r"^Verification Hash: (.+)", printed, re.M)
        return outputs


class Gsl(Project):
    """The libraries, under the test programs of `make check`."""

    def build(self, side: Build) -> None:
        # Its build writes into the source folder.
        shutil.copytree(self.sources / "gsl", side.folder, dirs_exist_ok=True)
        # Debian leaves out the sources of the manual.
        (side.folder / "doc/Makefile.in").write_text("all check:\n")
        options = ["--disable-shared", "--disable-dependency-tracking"]
        side.step("./configure", *options, CC=shlex.join(side.compiler), CFLAGS="")
        side.measured_step("make", _JOBS, "--output-sync")
        side.count_code([".libs/libgsl.a", "cblas/.libs/libgslcblas.a"])

    def test(self, plain: Build, ours: Build) -> dict[str, bool]:
        ours.attempt("make", _JOBS, "--keep-going", "check")
        makefiles = sorted(ours.folder.glob("*/Makefile.am"))
        folders = [
            each.parent.name
            for each in makefiles
            if re.search(r"^TESTS *= *\S", each.read_text(), re.M)
        ]
        results = {name: self._passes(ours, name) for name in folders}
        for name in folders:
            if not results[name] and not self._passes(plain, name):
                print(f"  Not counted, since it also fails without the flag: {name}")
                del results[name]
        return results

    def _passes(self, side: Build, folder: str) -> bool:
        results = [each.read_text() for each in side.folder.glob(f"{folder}/*.trs")]
        if results and all(":test-result: PASS" in each for each in results):
            return True
        return side.attempt("make", "-C", folder, "check").ok


class Client(ComparedProject):
    """A program of ours over a header library. It prints a line for each test."""

    source: str
    # One build for each, by name.
    variants: dict[str, list[str]]

    def build(self, side: Build) -> None:
        path = Path(__file__).with_name(self.source)
        for name, flags in self.variants.items():
            inputs = [*flags, f"-I{TESTS}", str(path)]
            side.measured_step(*side.compiler, *inputs, "-c", "-o", f"{name}.o")
            side.count_code([f"{name}.o"])
            side.step(*side.compiler, f"{name}.o", "-lstdc++", "-lm", "-o", name)

    def outputs(self, side: Build) -> dict[str, str]:
        return {
            f"{name}/{line.split()[0]}": line
            for name in self.variants
            for line in side.step(f"./{name}").stdout.splitlines()
        }


class Stb(Client):
    source = "stb_client.c"
    variants = {"images": []}


class Eigen(Client):
    source = "eigen_client.cpp"
    # Explicit vectors hide most of its loops from the optimizer.
    variants = {"vectors": [], "scalars": ["-DEIGEN_DONT_VECTORIZE"]}


PROJECTS: dict[str, type[Project]] = {
    "sqlite": Sqlite,
    "gsl": Gsl,
    "stb": Stb,
    "eigen": Eigen,
}
