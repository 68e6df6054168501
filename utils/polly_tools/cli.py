"""What the tools' command lines have in common."""

import argparse
import os
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NoReturn, TypeVar

from . import ROOT

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


class UsageError(Exception):
    """A bad option or a missing prerequisite."""


def run_tool(main: Callable[[], int]) -> NoReturn:
    try:
        sys.exit(main())
    except (UsageError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)


def whole_number(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number")
    return int(text)


def add_clang_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--clang",
        metavar="PATH",
        default=str(ROOT / "build/bin/clang"),
        help="our compiler (default: build/bin/clang)",
    )


def find_command(name: str, remedy: str) -> str:
    path = shutil.which(name)
    if path is None:
        raise UsageError(f"'{name}' is missing or not executable; {remedy}")
    return os.path.abspath(path)


def share(part: int, whole: int) -> str:
    return f"{part} of {whole} ({part / max(whole, 1):.0%})"


def section(title: str, rows: Sequence[tuple[str, object]]) -> list[str]:
    body = [f"  {value!s:>20}  {label}" for label, value in rows]
    return [f"{title}:", *(body or ["  none"])]


def in_parallel(
    function: Callable[[Item], Outcome], items: Iterable[Item]
) -> Iterator[Outcome]:
    """Maps on every core, in order; an interrupt drops the queued items."""
    pool = ThreadPoolExecutor(len(os.sched_getaffinity(0)))
    try:
        yield from pool.map(function, items)
    finally:
        pool.shutdown(cancel_futures=True)
