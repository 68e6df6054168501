"""The vector units that we can only emulate, each at several lengths."""

import shutil

from ..process import run
from .compare import Mode

_CROSS = ("-O3", "-static", "-fuse-ld=lld")
_ARM = (*_CROSS, "--target=aarch64-linux-gnu")
_RISCV = (*_CROSS, "--target=riscv64-linux-gnu")

_SVE = tuple(
    ("qemu-aarch64", "-cpu", f"max,sve-default-vector-length={size}")
    for size in (16, 32, 64, 256)
)
_RVV = tuple(
    ("qemu-riscv64", "-cpu", f"rv64,v=true,vlen={bits},vext_spec=v1.0")
    for bits in (128, 256, 1024)
)

TARGETS = {
    "neon": Mode((*_ARM, "-march=armv8-a"), forced=True, launchers=_SVE[:1]),
    "sve": Mode((*_ARM, "-march=armv8-a+sve"), forced=True, launchers=_SVE),
    "rvv": Mode((*_RISCV, "-march=rv64gcv"), forced=True, launchers=_RVV),
}

# What qemu 7.2 says when it comes to RISC-V's vfcvt.rtz.
QEMU_FAULT = "decode_save_opc: Assertion `ctx->insn_start != NULL' failed"


def find_missing(clang: str, mode: Mode) -> str | None:
    """Names what this machine lacks to build and run for a target."""
    emulator = mode.launchers[0][0]
    if not shutil.which(emulator):
        return emulator
    for library in ("libc.a", "libgcc.a", "libstdc++.a"):
        found = run([clang, *mode.target, f"-print-file-name={library}"])
        if found.stdout.strip() == library:
            return f"the target's {library}"
    return None
