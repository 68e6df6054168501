"""Runs clang-tidy on files of the build. Most of its time goes into LLVM's headers,
so it reads the files of a folder as one, and singly only where that finds fault."""

import argparse
import json
import re
import shlex
import tempfile
from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

from .. import ROOT
from ..cli import UsageError, find_command, in_parallel
from ..process import Finished, run

_TIDY = "clang-tidy-19"


@dataclass(frozen=True)
class Batch:
    """Files of one folder, with the command that compiles each."""

    command: tuple[str, ...]
    files: tuple[Path, ...]

    def flags(self) -> list[str]:
        return [*self.command[1:], f"-iquote{self.files[0].parent}"]

    def texts(self) -> list[bytes]:
        return [
            f"#undef DEBUG_TYPE\n#line 1 {_quoted(file)}\n".encode()
            + file.read_bytes()
            + b"\n"
            for file in self.files
        ]

    def join(self, folder: str) -> Path:
        """Not by #include, since some checks look only at the main file."""
        joined = Path(folder, "joined.cpp")
        joined.write_bytes(b"".join(self.texts()))
        return joined

    def file_at(self, joined_line: int) -> Path:
        ends = list(accumulate(text.count(b"\n") for text in self.texts()))
        return self.files[min(bisect_left(ends, joined_line), len(ends) - 1)]


def _quoted(file: Path) -> str:
    return json.dumps(str(file), ensure_ascii=False)


def group(database: Path, files: list[Path]) -> list[Batch]:
    commands = {
        Path(entry["file"]).resolve(): shlex.split(entry["command"])
        for entry in json.loads(database.read_text())
    }
    groups = defaultdict(list)
    for file in files:
        if file not in commands:
            raise UsageError(f"{file} is not part of the build; run utils/build")
        command = commands[file]
        groups[file.parent, tuple(command[: command.index("-o")])].append(file)
    return [Batch(command, tuple(each)) for (_, command), each in groups.items()]


def split_clashes(batch: Batch) -> list[Batch]:
    """Two files may give one name to things of their own."""
    if len(batch.files) == 1:
        return [batch]
    with tempfile.TemporaryDirectory() as folder:
        only_parse = ["-fsyntax-only", "-ferror-limit=0", str(batch.join(folder))]
        parsed = run([batch.command[0], *batch.flags(), *only_parse])
    if parsed.ok:
        return [batch]
    blamed = re.findall(r"^(.*):\d+:\d+: error: ", parsed.stderr, re.M)
    late = tuple(file for file in batch.files[1:] if str(file) in blamed)
    late = late or batch.files[len(batch.files) // 2 :]
    early = tuple(file for file in batch.files if file not in late)
    parts = (Batch(batch.command, files) for files in (early, late))
    return [each for part in parts for each in split_clashes(part)]


def _tidy(file: Path, batch: Batch, *options: str) -> Finished:
    settings = ["--quiet", f"--config-file={ROOT / '.clang-tidy'}", *options]
    return run([_TIDY, *settings, file, "--", *batch.flags()], limit=3600)


def find_faults(batch: Batch) -> dict[Path, str]:
    suspects = set(batch.files)
    if len(batch.files) > 1:
        with tempfile.TemporaryDirectory() as folder:
            joined = batch.join(folder)
            # clang-format checks the order of includes, in the files as they are.
            together = _tidy(joined, batch, "--checks=-llvm-include-order")
        if together.ok:
            return {}
        places = re.findall(r"^(.*):(\d+):\d+: error: ", together.stdout, re.M)
        # A fault in a header may show in any file.
        if places and all(file == str(joined) for file, _ in places):
            suspects = {batch.file_at(int(line)) for _, line in places}
    singly = {file: _tidy(file, batch) for file in sorted(suspects)}
    return {
        file: each.stdout or each.explain()
        for file, each in singly.items()
        if not each.ok
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", metavar="FILE", type=Path)
    files = [file.resolve() for file in parser.parse_args().files]
    find_command(_TIDY, "install it")
    groups = group(ROOT / "build/compile_commands.json", files)
    batches = [each for parts in in_parallel(split_clashes, groups) for each in parts]
    # The long jobs go first, so that the cores finish together.
    batches.sort(key=lambda batch: -len(batch.files))
    failed = 0
    for faults in in_parallel(find_faults, batches):
        failed += len(faults)
        for complaint in faults.values():
            print(complaint, flush=True)
    print(f"{len(files)} files in {len(batches)} batches, {failed} with faults")
    return 1 if failed else 0
