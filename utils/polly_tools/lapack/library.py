"""Builds routines, and all that they call, into a shared library."""

import shutil
from collections.abc import Iterable
from pathlib import Path

from ..cli import UsageError, in_parallel
from ..fortran.compilers import Compiler
from ..process import run


def find_routines(source: Path) -> dict[str, Path]:
    """The BLAS comes last, so that its files win."""
    return {
        path.stem: path
        for folder in ("INSTALL", "SRC", "BLAS/SRC")
        for pattern in ("*.f", "*.F", "*.f90")
        for path in (source / folder).glob(pattern)
    }


def _run_binutil(*command: str | Path) -> str:
    finished = run(command)
    if not finished.ok:
        raise UsageError(finished.explain())
    return finished.stdout


def _find_callees(objects: Iterable[Path]) -> set[str]:
    symbols = _run_binutil("nm", "--undefined-only", "--just-symbols", *objects)
    return {word.removesuffix("_") for word in symbols.split()}


def build_library(
    compiler: Compiler, sources: dict[str, Path], names: Iterable[str], folder: Path
) -> Path:
    """Objects stay in the folder for as long as the compiler is the same."""
    own = folder / compiler.identity
    if not own.is_dir():
        shutil.rmtree(folder, ignore_errors=True)
        own.mkdir(parents=True)

    def compile_routine(name: str) -> Path:
        result, partial = own / f"{name}.o", own / f"{name}.partial"
        if not result.exists():
            compiler.run(["-fPIC", "-c", sources[name], "-o", partial], own)
            # Or a routine's speed would depend on the sizes of those before it.
            _run_binutil("objcopy", "--set-section-alignment=.text=4096", partial)
            partial.rename(result)
        return result

    objects: dict[str, Path] = {}
    wanted = sorted(names)
    while wanted:
        objects.update(zip(wanted, in_parallel(compile_routine, wanted)))
        callees = _find_callees(objects[name] for name in wanted)
        wanted = sorted(callees & sources.keys() - objects.keys())
    library = folder / "libreference.so"
    compiler.run(["-shared", *objects.values(), "-o", library], own)
    return library
