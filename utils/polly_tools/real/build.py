"""One side of the comparison: a compiler with its flags, and what it cost."""

import json
import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from .. import meter
from ..cli import in_parallel
from ..process import Finished, run

_STEP_LIMIT_SECONDS = 3600


class BuildFailure(Exception):
    pass


def step(folder: Path, *command: str | Path, **environment: str) -> Finished:
    return _checked(run(command, _STEP_LIMIT_SECONDS, environment, folder))


def _checked(finished: Finished) -> Finished:
    if not finished.ok:
        # A crash names its cause ahead of a long stack.
        brief = re.sub(r"(?m)^ *#\d+ 0x.*\n", "", finished.stderr)
        raise BuildFailure(replace(finished, stderr=brief).explain())
    return finished


@dataclass(frozen=True)
class Unit:
    """A source file, and the flags that its package needs for it."""

    source: Path
    flags: Sequence[str] = ()

    @property
    def name(self) -> str:
        return f"{self.source.parent.name}.{self.source.stem}"


@dataclass(frozen=True)
class Product:
    """An object or an executable."""

    path: Path
    seconds: float
    # In instructions where the machine counts them, or else the seconds.
    effort: float
    nests_optimized: int


@dataclass
class Build:
    clang: str
    # Says which compiler this is. What the same one has built is not built again.
    identity: str
    flags: Sequence[str]
    folder: Path
    objects: dict[str, Product] = field(default_factory=dict)
    programs: list[Product] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)

    @property
    def uses_lto(self) -> bool:
        return any(flag.startswith("-flto") for flag in self.flags)

    @property
    def products(self) -> list[Product]:
        """The steps that optimize."""
        return [*self.objects.values(), *self.programs * self.uses_lto]

    @property
    def machine_code(self) -> list[Product]:
        return self.programs if self.uses_lto else list(self.objects.values())

    @property
    def seconds(self) -> float:
        return sum(each.seconds for each in self.products)

    @property
    def effort(self) -> float:
        return sum(each.effort for each in self.products)

    @property
    def nests_optimized(self) -> int:
        return sum(each.nests_optimized for each in self.products)

    @property
    def code_bytes(self) -> int:
        """What a linker keeps: objects may share functions."""
        files = [each.path for each in self.machine_code]
        if not self.uses_lto:
            joined = self.folder / "joined.o"
            flags = ["-r", "-fuse-ld=lld", "-Wl,--allow-multiple-definition"]
            step(self.folder, self.clang, *flags, *files, "-o", joined)
            files = [joined]
        totals = step(self.folder, "size", "--totals", *files).stdout
        return int(totals.splitlines()[-1].split()[0])

    def _make(self, name: str, flags: Sequence[str], inputs: list[Path]) -> Product:
        # A folder for each, since clang names the statistics after the input.
        folder = self.folder / f"{name}.d"
        folder.mkdir(exist_ok=True)
        output, record = folder / name, folder / "record.json"
        command = [self.clang, *map(str, inputs), *self.flags, *flags]
        command += ["-save-stats=obj", "-o", str(output)]
        stamps = [each.stat().st_mtime_ns for each in inputs]
        unit = "instructions" if meter.counts_instructions() else "seconds"
        key = [self.identity, shlex.join(command[1:]), stamps, unit]
        known = json.loads(record.read_text()) if record.exists() else {}
        if known.get("key") != key or not output.exists():
            for stale in folder.iterdir():
                stale.unlink()
            reading = meter.read(command, folder)
            seconds = _checked(reading.finished).cpu_seconds
            nests = sum(
                json.loads(each.read_text() or "{}").get("polly.NumOptimized", 0)
                for each in folder.glob("*.stats")
            )
            known = {"key": key, "cost": [seconds, reading.effort], "nests": nests}
            record.with_suffix(".partial").write_text(json.dumps(known))
            record.with_suffix(".partial").replace(record)
        seconds, effort = known["cost"]
        return Product(output, seconds, effort, known["nests"])

    def compile(self, unit: Unit) -> Product:
        return self._make(f"{unit.name}.o", [*unit.flags, "-w", "-c"], [unit.source])

    def link(self, name: str, objects: list[Path], *libraries: str) -> Product:
        linker = ["-fuse-ld=lld", "-Wl,--threads=1,--gc-sections"]
        return self._make(name, [*linker, *libraries, "-lstdc++", "-lm"], objects)


def compile_products(sides: Sequence[Build], units: Sequence[Unit]) -> None:
    """These count towards the time and the size. The sides take turns on each file,
    so that all meet the same load."""
    rows = in_parallel(lambda unit: [side.compile(unit) for side in sides], units)
    for unit, products in zip(units, rows):
        for side, product in zip(sides, products):
            side.objects[unit.name] = product
