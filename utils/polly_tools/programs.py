"""Finds C and C++ programs and reads their `// NAME: value` directives."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from . import ROOT

BENCHMARKS = ROOT / "polly/benchmarks"
TESTS = ROOT / "polly/test"


@dataclass(frozen=True)
class Program:
    name: str
    path: Path
    text: str
    defines: tuple[str, ...] = ()

    @property
    def suite(self) -> str:
        return self.name.partition("/")[0]

    @property
    def is_cxx(self) -> bool:
        return self.path.suffix == ".cpp"

    @property
    def has_constant_size(self) -> bool:
        return "#ifndef SIZE" in self.text

    @property
    def has_openblas_peer(self) -> bool:
        return "#ifdef USE_OPENBLAS" in self.text

    def defining(self, flag: str) -> "Program":
        return replace(self, defines=(*self.defines, flag))

    def directive(self, name: str) -> list[str]:
        """The words of all lines `// NAME: ...`."""
        return " ".join(_directive_lines(self.text, name)).split()

    def clang_driver(self, clang: str) -> list[str]:
        return [clang, "--driver-mode=g++"] if self.is_cxx else [clang]


def _directive_lines(text: str, name: str) -> list[str]:
    return re.findall(rf"^// {name}: *(\S.*)$", text, re.M)


def find_programs(folder: Path) -> list[Program]:
    """One program a file, or one for each of its VARIANT lines."""
    programs = []
    for path in sorted([*folder.rglob("*.c"), *folder.rglob("*.cpp")]):
        name = str(path.relative_to(folder).with_suffix(""))
        text = path.read_text(encoding="utf-8", errors="replace")
        variants = [line.split() for line in _directive_lines(text, "VARIANT")]
        programs += [
            Program(f"{name}_{variant}", path, text, tuple(defines))
            for variant, *defines in variants
        ] or [Program(name, path, text)]
    return programs
