"""Reads a profile of perf's as stacks of source lines."""

import json
import re
import subprocess
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from ..cli import UsageError, find_command

_PAGE = 4096
# Address, symbol, offset and file. A sample without a stack has its period first.
_FRAME = re.compile(r"\s*(?:\d+ +)?([0-9a-f]+) (\S+?)(?:\+0x([0-9a-f]+))? \((.*)\)")


@dataclass(frozen=True)
class Place:
    function: str
    file: str = ""
    line: int = 0


# The innermost first, inlined calls included.
Stack = tuple[Place, ...]


@dataclass(frozen=True)
class _Frame:
    binary: str
    symbol: str
    offset: int
    # All that is left of an address wherever the file is loaded.
    in_page: int


def _output(*command: str | Path, given: str = "") -> str:
    finished = subprocess.run(
        command, input=given, capture_output=True, text=True, errors="replace"
    )
    if finished.returncode:
        raise UsageError(f"{command[0]} failed: {finished.stderr.strip()}")
    return finished.stdout


def _llvm_tool(name: str) -> str:
    return find_command(f"{name}-19", "install the package llvm-19")


def _read_samples(profile: Path) -> Counter[tuple[_Frame, ...]]:
    perf = find_command("perf", "install the package linux-perf")
    options = ["--no-demangle", "--no-inline", "-F", "period,ip,sym,symoff,dso"]
    samples: list[tuple[int, list[_Frame]]] = []
    for line in _output(perf, "script", "-i", profile, *options).splitlines():
        if line.strip() and not line.startswith("\t"):
            samples.append((int(line.split()[0]), []))
        if found := _FRAME.fullmatch(line):
            address, symbol, offset, binary = found.groups("0")
            frames = samples[-1][1]
            # A caller's address is that of the instruction after the call.
            back = bool(frames)
            in_page = (int(address, 16) - back) % _PAGE
            frames.append(_Frame(binary, symbol, int(offset, 16) - back, in_page))
    weights: Counter[tuple[_Frame, ...]] = Counter()
    for period, frames in samples:
        weights[tuple(frames) or (_Frame("", "[unknown]", 0, 0),)] += period
    return weights


def _symbolize(binary: str, frames: Iterable[_Frame]) -> dict[_Frame, Stack]:
    starts = defaultdict(list)
    listing = _output(_llvm_tool("llvm-nm"), "--defined-only", binary)
    for start, name in re.findall(r"^(\w+) [tTwW] (.*)$", listing, re.M):
        starts[name].append(int(start, 16))
    # Several files may have a static function of one name.
    addresses = {
        frame: start + frame.offset
        for frame in frames
        for start in starts[frame.symbol]
        if (start + frame.offset) % _PAGE == frame.in_page
    }
    options = [f"--obj={binary}", "--output-style=JSON", "--no-demangle"]
    options.append("--no-debuginfod")
    asked = "".join(f"{address:#x}\n" for address in addresses.values())
    answers = _output(_llvm_tool("llvm-symbolizer"), *options, given=asked)
    return {
        frame: tuple(
            Place(each["FunctionName"], each["FileName"], each["Line"])
            for each in json.loads(answer).get("Symbol", [])
        )
        for frame, answer in zip(addresses, answers.splitlines())
    }


def read_profile(profile: Path) -> Counter[Stack]:
    """The weight of each stack."""
    samples = _read_samples(profile)
    by_binary = defaultdict(set)
    for frames in samples:
        for frame in frames:
            by_binary[frame.binary].add(frame)
    known: dict[_Frame, Stack] = {}
    for binary, own in by_binary.items():
        if Path(binary).is_file():
            known |= _symbolize(binary, own)
    stacks: Counter[Stack] = Counter()
    for frames, weight in samples.items():
        places = (known.get(each) or (Place(each.symbol),) for each in frames)
        stacks[tuple(place for own in places for place in own)] += weight
    return stacks


def demangle(name: str) -> str:
    return _output(_llvm_tool("llvm-cxxfilt"), "--no-params", given=name).strip()
