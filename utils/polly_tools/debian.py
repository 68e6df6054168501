"""Gets Debian's packages and sources, with the build scripts' functions."""

import subprocess
from pathlib import Path

from . import ROOT
from .cli import UsageError

_PRELUDE = 'set -euo pipefail; source "$1/common.sh"; source "$1/prerequisites.sh"'


def _shell(script: str, *arguments: str) -> str:
    """Its progress and its errors go straight to the user."""
    command = ["bash", "-c", f"{_PRELUDE}; shift; {script}", "tool"]
    finished = subprocess.run(
        [*command, str(ROOT / "utils/lib"), *arguments],
        stdout=subprocess.PIPE,
        text=True,
    )
    if finished.returncode:
        raise UsageError(f"could not get {' '.join(arguments)}")
    return finished.stdout


def install_packages(*names: str) -> None:
    _shell('install_packages "$@" >&2', *names)


def fetch_llvm() -> Path:
    """Returns the source that the compiler was built from."""
    return Path(_shell('fetch_llvm >&2; printf %s "$llvm_source"', "LLVM's source"))


def fetch_source(binary_package: str, source_package: str) -> Path:
    """Returns the unpacked source in the cache. Build in a copy of it."""
    script = """
        if [[ ! -d $cache/$2 ]]; then
          install_packages dpkg-dev
          unpack_source "$1" "$2" "$cache/$2.partial"
          mv "$cache/$2.partial" "$cache/$2"
        fi >&2
        printf %s "$cache/$2"
    """
    return Path(_shell(script, binary_package, source_package))
