"""Each package here that has a main.py is a subcommand of utils/tool."""

import argparse
import sys
from importlib import import_module
from pathlib import Path


def find_commands() -> dict[str, str]:
    """Maps each name to the first line of its package's docstring."""
    names = sorted(path.parent.name for path in Path(__file__).parent.glob("*/main.py"))
    return {
        name: (import_module(f".{name}", __package__).__doc__ or "").partition("\n")[0]
        for name in names
    }


def main() -> int:
    parser = argparse.ArgumentParser(
        "utils/tool",
        description="Tests and measures the optimizer; see polly/docs/testing.md.",
        epilog="Each command has a --help of its own.",
    )
    commands = parser.add_subparsers(dest="name", metavar="COMMAND", required=True)
    for name, summary in find_commands().items():
        commands.add_parser(name, help=summary)
    name = parser.parse_args(sys.argv[1:2]).name
    # The command parses the rest, and takes its name for messages from here.
    sys.argv[:2] = [f"tool {name}"]
    try:
        command = import_module(f".{name}.main", __package__)
    except ModuleNotFoundError as error:
        parser.error(f"Python lacks the module '{error.name}'; run utils/build")
    return int(command.main())
