"""Gives OpenBLAS its widest kernels.

It chooses by the processor's model, and on one that is newer than itself it
falls back to narrower vectors, which would flatter us.
"""

import os
import re
from pathlib import Path

# The widest first, each with the features that it needs.
_KERNELS = {
    "SkylakeX": {"avx512f", "avx512bw", "avx512dq", "avx512vl"},
    "Haswell": {"avx2", "fma"},
}


def widest_kernels(cpuinfo: str) -> str | None:
    flags = re.search(r"^flags\s*: (.*)$", cpuinfo, re.M)
    features = set(flags[1].split() if flags else [])
    return next((name for name, needs in _KERNELS.items() if needs <= features), None)


def openblas_kernels() -> dict[str, str]:
    """The variable to set, unless the user has."""
    kernels = widest_kernels(Path("/proc/cpuinfo").read_text())
    chosen = os.environ.get("OPENBLAS_CORETYPE", kernels)
    return {"OPENBLAS_CORETYPE": chosen} if chosen else {}
