"""The contestants, and how each builds a benchmark."""

import hashlib
import json
import os
import tempfile
from dataclasses import asdict, dataclass
from pathlib import Path

from .. import ROOT, polly
from ..cli import UsageError, find_command
from ..process import Finished, run
from ..programs import BENCHMARKS, Program
from .openblas import openblas_kernels

CACHE = ROOT / "build/bench/cache"
ONE_CORE = ("plain", "upstream", "graphite", "openblas", "ours")
# OpenBLAS and ours again, on every core.
NAMES = (*ONE_CORE, "blas-mt", "threads")
OURS, OPENBLAS = ("ours", "threads"), ("openblas", "blas-mt")


def environment_for(name: str) -> dict[str, str]:
    """A program's own OpenMP gets one thread, unless threads are the point."""
    threads = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    return {
        **(threads if name in ONE_CORE else {}),
        **(openblas_kernels() if name in OPENBLAS else {}),
    }


class Failure(Exception):
    """One compiler could not build or run one benchmark."""


def checked(finished: Finished) -> Finished:
    if not finished.ok:
        raise Failure(finished.explain())
    return finished


@dataclass(frozen=True)
class Compiler:
    name: str
    c: tuple[str, ...]
    cxx: tuple[str, ...]
    flags: tuple[str, ...]
    libraries: tuple[str, ...]
    version: str

    @property
    def rounds_like_plain(self) -> bool:
        """GCC fuses other operations, and OpenBLAS sums in another order."""
        return self.name not in ("graphite", *OPENBLAS)

    def applies_to(self, program: Program) -> bool:
        return self.name not in OPENBLAS or program.has_openblas_peer


def find_compiler(name: str, our_clang: str, flags: list[str]) -> Compiler:
    """Checks by a trial build that the compiler works with these flags."""

    def installed(command: str) -> str:
        return find_command(command, f"'{name}' needs it; see --compilers")

    cxx: tuple[str, ...]
    if name == "graphite":
        c, cxx = installed("gcc"), (installed("g++"),)
    else:
        ours = name in OURS
        c = polly.find_clang(our_clang) if ours else installed("clang-19")
        cxx = (c, "--driver-mode=g++")
    own_flags = {
        "plain": (),
        "upstream": ("-mllvm", "-polly"),
        "graphite": ("-floop-nest-optimize",),
        "openblas": ("-DUSE_OPENBLAS",),
        "ours": polly.OPTIMIZE,
        "blas-mt": ("-DUSE_OPENBLAS",),
        "threads": (*polly.OPTIMIZE, *polly.PARALLEL),
    }[name]
    compiler = Compiler(
        name,
        (c,),
        cxx,
        flags=(*flags, *own_flags),
        libraries=("-lopenblas", "-lm") if name in OPENBLAS else ("-lm",),
        version=run([c, "--version"]).stdout.partition("\n")[0],
    )
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "trial.c")
        source.write_text('#include "harness.h"\nint main(void) {}\n')
        command = [c, *compiler.flags, f"-I{BENCHMARKS}", str(source)]
        trial = run([*command, "-o", f"{folder}/trial", *compiler.libraries])
    if not trial.ok:
        raise UsageError(
            f"'{name}' cannot build a program; check --flags, install what "
            f"it lacks or leave it out of --compilers:\n{trial.explain()}"
        )
    return compiler


@dataclass(frozen=True)
class Build:
    compile_seconds: float
    compile_peak_kib: int
    code_bytes: int
    remarks: list[str]


def build(
    compiler: Compiler, program: Program, size: int | None, scratch: Path
) -> tuple[Path, Build]:
    """Returns the executable. Ours is always rebuilt; peers are cached."""
    driver = compiler.cxx if program.is_cxx else compiler.c
    command = [*driver, *compiler.flags, *program.defines, *program.directive("FLAGS")]
    if size is not None and program.has_constant_size:
        command.append(f"-DSIZE={size}")
    key = _cache_key(compiler, command, program)
    if compiler.name in OURS:
        return scratch / key, _build(compiler, command, program, scratch / key)

    executable, record = CACHE / key, CACHE / f"{key}.json"
    if not (executable.exists() and record.exists()):
        CACHE.mkdir(parents=True, exist_ok=True)
        # Renamed into place, so that an interrupt leaves no partial entry.
        with tempfile.TemporaryDirectory(dir=CACHE) as folder:
            made = _build(compiler, command, program, Path(folder, key))
            Path(folder, record.name).write_text(json.dumps(asdict(made)))
            for entry in executable, record:
                os.replace(Path(folder, entry.name), entry)
    return executable, Build(**json.loads(record.read_text()))


def _cache_key(
    compiler: Compiler, command: list[str], program: Program
) -> str:
    headers = [path.read_bytes() for path in sorted(BENCHMARKS.rglob("*.h"))]
    inputs = (compiler.version, command, program.text, headers)
    return hashlib.sha256(repr(inputs).encode()).hexdigest()[:24]


def _build(
    compiler: Compiler, command: list[str], program: Program, executable: Path
) -> Build:
    unlinked = executable.with_suffix(".o")
    compiled = checked(run([*command, "-c", program.path, "-o", unlinked]))
    remarks = []
    if compiler.name in OURS:
        # Apart, since the search for remedies would count as compile time.
        records = executable.with_suffix(".yaml")
        only_ir = ["-S", "-emit-llvm", str(program.path), "-o", os.devnull]
        checked(run([*command, *polly.record_to(records), *only_ir]))
        remarks = polly.read_remarks(records)
    checked(run([*command, unlinked, "-o", executable, *compiler.libraries]))
    text_size = checked(run(["size", unlinked])).stdout.splitlines()[1]
    return Build(
        compile_seconds=compiled.cpu_seconds,
        compile_peak_kib=compiled.peak_kib,
        code_bytes=int(text_size.split()[0]),
        remarks=[
            f"{remark.line}: {remark.text}"
            for remark in remarks
            if Path(remark.file).name == program.path.name
        ],
    )
