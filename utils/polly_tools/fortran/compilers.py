"""The Fortran compilers that are compared."""

import argparse
import hashlib
import os
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .. import ROOT, debian, polly
from ..cli import UsageError, find_command
from ..process import run

# Only then is flang's rounding fixed by the source.
EXACT = "-ffp-contract=off"


@dataclass(frozen=True)
class Compiler:
    name: str
    command: tuple[str, ...]

    @property
    def identity(self) -> str:
        """Changes with the flags, and when the compiler is built again."""
        text = repr((self.command, os.stat(self.command[0]).st_mtime_ns))
        return hashlib.sha256(text.encode()).hexdigest()[:16]

    def with_flags(self, *flags: str) -> "Compiler":
        return Compiler(self.name, (*self.command, *flags))

    def run(self, arguments: Sequence[str | Path], folder: Path) -> None:
        """Module files land in the folder."""
        finished = run([*self.command, *arguments], cwd=folder)
        if not finished.ok:
            raise UsageError(finished.explain())


def add_compiler_options(parser: argparse.ArgumentParser, peers: Sequence[str]) -> None:
    parser.add_argument(
        "--flang",
        metavar="PATH",
        default=str(ROOT / "build/bin/flang"),
        help="our compiler (default: build/bin/flang)",
    )
    parser.add_argument(
        "--flags",
        default="-O3 -march=native",
        help="for all compilers (default: %(default)s)",
    )
    parser.add_argument(
        "--peers",
        nargs="*",
        choices=peers,
        default=list(peers),
        help="what to time beside flang with and without the flag (default: all)",
    )
    parser.add_argument(
        "--only", choices=("test", "time"), help="leave out the other step"
    )


def find_compiler(name: str, options: argparse.Namespace) -> Compiler:
    flags = shlex.split(options.flags)
    if name in ("plain", "ours"):
        flang = find_command(
            options.flang, "run utils/build -DPOLLY_FLANG=ON, or give --flang"
        )
        own = polly.OPTIMIZE if name == "ours" else ("-fno-loop-optimize-aggressive",)
        return Compiler(name, (flang, *flags, *own))
    debian.install_packages("gfortran")
    if name == "graphite":
        flags.append("-floop-nest-optimize")
    return Compiler(name, (find_command("gfortran", "install it"), *flags))
