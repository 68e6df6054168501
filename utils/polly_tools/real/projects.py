"""What is built of each package, and the job that it is given.

The files are compiled one by one rather than by the package's own scripts, so
that each has a time, a size and a count of nests.
"""

import random
import re
import shutil
from collections.abc import Sequence
from pathlib import Path

from ..debian import fetch_llvm, fetch_source, install_packages
from ..programs import TESTS
from .build import Unit, step

_JOBS = Path(__file__).with_name("jobs")


class Project:
    # A binary package and its source package; then the packages to install.
    debian: tuple[str, str] | None = None
    needs: Sequence[str] = ()
    is_numeric = True
    # Patterns in the source folder, and the names of files to leave out.
    files: Sequence[str] = ()
    omitted: Sequence[str] = ()
    includes: Sequence[str] = (".",)
    flags: Sequence[str] = ()
    # The program in `jobs` that calls the package.
    job = ""
    # What both sides are linked with.
    libraries: Sequence[str] = ()
    # A tuned library with the same interface.
    peer = ""

    def __init__(self, generated: Path) -> None:
        install_packages(*self.needs)
        self.sources = fetch_source(*self.debian) if self.debian else _JOBS
        self.generated = generated

    def generate(self) -> None:
        """Writes the headers, sources and input that both sides share."""

    def unit(self, source: Path, *flags: str) -> Unit:
        folders = [self.generated, *(self.sources / each for each in self.includes)]
        if source.parent == _JOBS:
            folders.append(TESTS)
        search = [f"-I{each}" for each in folders]
        return Unit(source, [*search, *self.flags, *flags])

    def units(self) -> list[Unit]:
        found = {path for each in self.files for path in self.sources.glob(each)}
        return [self.unit(p) for p in sorted(found) if p.name not in self.omitted]

    def driver(self) -> Unit | None:
        """It is no part of the product, and is never optimized."""
        return self.unit(_JOBS / self.job, "-fno-lto") if self.job else None

    def runs(self) -> dict[str, list[str | Path]]:
        """The arguments of each run, by name. It starts among the generated files."""
        return {"": []}

    def essence(self, printed: str) -> str:
        """What must not change in the output of a run."""
        return printed

    def self_tests(self) -> dict[str, list[Unit]]:
        """The package's own test programs, by name."""
        return {}


class Darknet(Project):
    debian = ("darknet", "darknet")
    files = ["src/*.c"]
    omitted = ["compare.c"]
    includes = ["include", "src"]
    job = "darknet.c"

    def runs(self) -> dict[str, list[str | Path]]:
        return {"": [self.sources]}


class Gsl(Project):
    debian = ("libgsl-dev", "gsl")
    needs = ["make"]
    flags = ["-DHAVE_CONFIG_H"]
    job = "gsl.c"
    folders: Sequence[str] = ("*",)

    def generate(self) -> None:
        # Debian leaves out the sources of the manual, which configure asks for.
        copy = self.generated / "copy"
        shutil.copytree(self.sources, copy)
        (copy / "doc/Makefile.in").touch()
        step(copy, "./configure", "--disable-dependency-tracking", CC="clang-19")
        (self.generated / "gsl").mkdir()
        for header in [*copy.glob("gsl*.h"), *copy.glob("*/gsl*.h")]:
            shutil.copy(header, self.generated / "gsl")
        shutil.copy(copy / "config.h", self.generated)
        shutil.rmtree(copy)

    def _listed(self, variable: str) -> dict[str, list[Unit]]:
        listed = {}
        for pattern in self.folders:
            for makefile in sorted(self.sources.glob(f"{pattern}/Makefile.am")):
                text = makefile.read_text().replace("\\\n", " ")
                lists = " ".join(re.findall(rf"^{variable} *=([^#\n]*)", text, re.M))
                folder = makefile.parent
                if names := sorted(set(re.findall(r"\S+\.c\b", lists))):
                    listed[folder.name] = [
                        self.unit(folder / name, f"-I{folder}") for name in names
                    ]
        return listed

    def units(self) -> list[Unit]:
        listed = self._listed(r"libgsl\w+_la_SOURCES")
        return [unit for units in listed.values() for unit in units]

    def self_tests(self) -> dict[str, list[Unit]]:
        return self._listed("test_SOURCES")


class GslAlgebra(Gsl):
    """Only the folders that the job needs."""

    folders = "blas block cblas complex eigen err linalg matrix".split()
    folders = [*folders, "permutation", "sys", "vector"]

    def self_tests(self) -> dict[str, list[Unit]]:
        return {}


class Cblas(GslAlgebra):
    folders = ["cblas"]
    job = "cblas.c"
    needs = ["make", "libopenblas-dev"]
    peer = "openblas"


class Meschach(Project):
    debian = ("libmeschach-dev", "meschach")
    files = ["*.c"]
    omitted = [
        f"{name}.c"
        for name in """arnoldi conjgrad dmacheps extras fmacheps iotort itertort lanczos
        maxint memtort mfuntort sptort torture tutadv tutorial ztorture""".split()
    ]
    flags = ["-std=gnu99", "-Wno-implicit-int", "-Wno-implicit-function-declaration"]
    job = "meschach.c"


class Cminpack(Project):
    debian = ("libcminpack-dev", "cminpack")
    files = ["*[!_].c"]
    job = "cminpack.c"


class Nlopt(Project):
    debian = ("libnlopt-dev", "nlopt")
    includes = ["src/api", "src/util"]
    job = "nlopt.c"

    def generate(self) -> None:
        off = "CXX PYTHON OCTAVE MATLAB GUILE SWIG".split()
        options = [f"-DNLOPT_{each}=OFF" for each in off]
        options.append("-DCMAKE_C_COMPILER=clang-19")
        step(self.generated, "cmake", "-GNinja", *options, self.sources)

    def units(self) -> list[Unit]:
        text = (self.sources / "CMakeLists.txt").read_text()
        listed = text.partition("set (NLOPT_SOURCES")[2].partition(")")[0]
        search = [f"-I{each}" for each in sorted(self.sources.glob("src/algs/*"))]
        names = re.findall(r"\S+\.c\b", listed)
        return [self.unit(self.sources / name, *search) for name in names]


class Fann(Project):
    debian = ("libfann-dev", "libfann")
    files = ["src/floatfann.c"]
    includes = ["src/include"]
    job = "fann.c"


class Leptonica(Project):
    """Only the files that the job needs."""

    debian = ("libleptonica-dev", "leptonlib")
    files = [
        f"src/{name}.c"
        for name in """arrayaccess boxbasic colormap convolve edge graymorph kernel pix1
        pix2 pix3 pix4 pix5 pixconv rop roplow rotateorth utils1 utils2""".split()
    ]
    includes = ["src"]
    # The linker then drops the functions that call those of other files.
    flags = ["-ffunction-sections"]
    job = "leptonica.c"

    def generate(self) -> None:
        (self.generated / "endianness.h").write_text("#define L_LITTLE_ENDIAN\n")


class SpeexDsp(Project):
    debian = ("libspeexdsp-dev", "speexdsp")
    files = [
        f"libspeexdsp/{name}.c"
        for name in "fftwrap filterbank mdf preprocess resample smallft".split()
    ]
    includes = ["include"]
    flags = ["-DFLOATING_POINT", "-DUSE_SMALLFT", "-DEXPORT="]
    job = "speexdsp.c"

    def generate(self) -> None:
        types = [f"{sign}int{bits}_t" for sign in ("", "u") for bits in (16, 32)]
        lines = ["#include <stdint.h>", *(f"typedef {t} spx_{t};" for t in types)]
        (self.generated / "speexdsp_config_types.h").write_text("\n".join(lines))


class Gsm(Project):
    debian = ("libgsm1-dev", "libgsm")
    files = ["src/[!t]*.c", "src/table.c"]
    includes = ["inc"]
    flags = ["-DSASR", "-DNeedFunctionPrototypes=1"]
    job = "gsm.c"


class Newmat(Project):
    debian = ("libnewmat10-dev", "newmat")
    files = ["newmat[1-8er]*.cpp"] + [
        f"{name}.cpp"
        for name in "bandmat evalue hholder myexcept sort submat".split()
    ]
    flags = ["-std=gnu++14"]
    job = "newmat.cpp"

    def generate(self) -> None:
        (self.generated / "config.h").touch()


class Nec2c(Project):
    """Computes the currents in an antenna of ten wires, and its far field."""

    debian = ("nec2c", "nec2c")
    files = ["*.c"]
    flags = ['-DPACKAGE_STRING="nec2c"']

    def generate(self) -> None:
        wires = [
            f"GW {n + 1} 51 {n * 0.4} -0.5 0 {n * 0.4} 0.5 0 0.002" for n in range(10)
        ]
        drive = ["EX 0 2 26 0 1 0", "FR 0 1 0 0 144 0", "RP 0 19 37 1000 0 0 10 10"]
        cards = ["CE", *wires, "GE 0", *drive, "EN", ""]
        (self.generated / "antenna.nec").write_text("\n".join(cards))

    def runs(self) -> dict[str, list[str | Path]]:
        return {"": ["-i", "antenna.nec", "-o", "/dev/stdout"]}

    def essence(self, printed: str) -> str:
        return re.sub(r".*msec.*", "", printed)


class ProbCons(Project):
    """Aligns twelve variants of one protein."""

    debian = ("probcons", "probcons")
    files = ["Main.cc"]
    flags = ["-DNumInsertStates=2", '-DVERSION="1.12"', "-DNDEBUG"]

    def generate(self) -> None:
        dice, acids = random.Random(1), "ACDEFGHIKLMNPQRSTVWY"
        ancestor = dice.choices(acids, k=250)
        with (self.generated / "proteins.fasta").open("w") as file:
            for number in range(12):
                kept = [each for each in ancestor if dice.random() > 0.05]
                own = [x if dice.random() > 0.4 else dice.choice(acids) for x in kept]
                print(f">{number}", "".join(own), sep="\n", file=file)

    def runs(self) -> dict[str, list[str | Path]]:
        return {"": ["proteins.fasta"]}


class Sqlite(Project):
    """The amalgamation, under the workloads of its own speedtest1."""

    debian = ("libsqlite3-0", "sqlite3")
    needs = ["make", "tcl"]
    is_numeric = False
    flags = ["-DSQLITE_ENABLE_RTREE"]

    def generate(self) -> None:
        step(self.generated, self.sources / "configure", "--disable-tcl", CC="clang-19")
        step(self.generated, "make", "sqlite3.c")

    def units(self) -> list[Unit]:
        return [self.unit(self.generated / "sqlite3.c")]

    def driver(self) -> Unit:
        return self.unit(self.sources / "test/speedtest1.c", "-fno-lto")

    def runs(self) -> dict[str, list[str | Path]]:
        return {
            name: ["--testset", name, "--size", "10", "--verify", "--memdb"]
            for name in ("main", "cte", "orm", "fp", "rtree")
        }

    def essence(self, printed: str) -> str:
        return "".join(re.findall(r"^Verification Hash: (.+)", printed, re.M))


class Zstd(Project):
    debian = ("libzstd-dev", "libzstd")
    is_numeric = False
    files = ["lib/common/*.c", "lib/compress/*.c", "lib/decompress/*.c"]
    includes = ["lib"]
    flags = ["-DZSTD_DISABLE_ASM"]
    job = "zstd.c"


class Llvm(Project):
    """The library for the IR. Debian has the generated headers, and what it calls."""

    is_numeric = False
    files = ["lib/IR/*.cpp"]
    includes = ["include", "/usr/lib/llvm-19/include"]
    flags = ["-DNDEBUG", "-fno-exceptions"]
    libraries = [
        f"/usr/lib/llvm-19/lib/libLLVM{each}.a"
        for each in "BinaryFormat BitstreamReader Demangle Remarks Support".split()
        + ["TargetParser"]
    ]
    job = "llvm.cpp"

    def __init__(self, generated: Path) -> None:
        super().__init__(generated)
        self.sources = fetch_llvm() / "llvm"


class Stb(Project):
    """A header library, so the job is the product."""

    needs = ["libstb-dev", "fonts-dejavu-core"]
    files = ["stb.c"]
    flags = ["-DSTBI_NO_SIMD"]


class Eigen(Project):
    needs = ["libeigen3-dev"]
    files = ["eigen.cpp"]


class EigenScalars(Eigen):
    """Explicit vectors hide most of its loops from the optimizer."""

    flags = ["-DEIGEN_DONT_VECTORIZE"]


PROJECTS: dict[str, type[Project]] = {
    "darknet": Darknet,
    "gsl-algebra": GslAlgebra,
    "meschach": Meschach,
    "cminpack": Cminpack,
    "nlopt": Nlopt,
    "fann": Fann,
    "leptonica": Leptonica,
    "speexdsp": SpeexDsp,
    "gsm": Gsm,
    "newmat": Newmat,
    "nec2c": Nec2c,
    "probcons": ProbCons,
    "stb": Stb,
    "eigen": Eigen,
    "eigen-scalars": EigenScalars,
    "sqlite": Sqlite,
    "zstd": Zstd,
    "llvm": Llvm,
    "cblas": Cblas,
    "gsl": Gsl,
}
