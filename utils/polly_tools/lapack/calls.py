"""The calls that are timed, in the words of timer.c."""

import itertools
from dataclasses import dataclass

# The options, each with its choices, and then the other arguments. A T also
# stands for C where the routine is complex and allows both.
_LEVEL_2 = {
    "gemv": ("NT", "n n s a n b 1 s v 1"),
    "gbmv": ("NT", "n n k k s a n b 1 s v 1"),
    "symv": ("UL", "n s a n b 1 s v 1"),
    "sbmv": ("UL", "n k s a n b 1 s v 1"),
    "spmv": ("UL", "n s a b 1 s v 1"),
    "trmv": ("UL NT N", "n a n v 1"),
    "tbmv": ("UL NT U", "n k b n v 1"),
    "tpmv": ("UL NT U", "n b v 1"),
    "trsv": ("UL NT N", "n a n v 1"),
    "tbsv": ("UL NT U", "n k b n v 1"),
    "tpsv": ("UL NT U", "n b v 1"),
    "ger": ("", "n n s a 1 b 1 c n"),
    "syr": ("UL", "n s b 1 c n"),
    "spr": ("UL", "n s b 1 c"),
    "syr2": ("UL", "n s a 1 b 1 c n"),
    "spr2": ("UL", "n s a 1 b 1 c"),
}
_LEVEL_3 = {
    "gemm": ("NT NT", "n n n s a n b n s c n"),
    "symm": ("LR UL", "n n s a n b n s c n"),
    "syrk": ("UL NT", "n n s a n s c n"),
    "syr2k": ("UL NT", "n n s a n b n s c n"),
    "trmm": ("LR UL NT N", "n n s a n c n"),
    "trsm": ("LR UL NT N", "n n s a n c n"),
}
_FACTORIZATIONS = {
    "getrf": ("", "n n g n w w"),
    "potrf": ("UL", "n p n w"),
    "geqrf": ("", "n n g n v w l w"),
}
_HERMITIAN = {
    "symv": "hemv",
    "sbmv": "hbmv",
    "spmv": "hpmv",
    "syr": "her",
    "spr": "hpr",
    "syr2": "her2",
    "spr2": "hpr2",
    "symm": "hemm",
    "syrk": "herk",
    "syr2k": "her2k",
}


@dataclass(frozen=True)
class Call:
    group: str
    routine: str
    options: tuple[str, ...]
    arguments: tuple[str, ...]

    def __str__(self) -> str:
        return f"{self.routine} {''.join(self.options)}"


def _complex_forms(name: str, options: str) -> list[tuple[str, str]]:
    if name == "ger":
        return [("geru", options), ("gerc", options)]
    if name not in _HERMITIAN:
        return [(name, options.replace("T", "TC"))]
    symmetric = [(name, options)] if name in _LEVEL_3 else []
    return [*symmetric, (_HERMITIAN[name], options.replace("T", "C"))]


def list_calls(precision: str) -> list[Call]:
    is_complex = precision in "cz"
    groups = {"level 2": _LEVEL_2, "level 3": _LEVEL_3}
    if precision == "d":
        groups["factorizations"] = _FACTORIZATIONS
    return [
        Call(group, precision + form, chosen, tuple(arguments.split()))
        for group, routines in groups.items()
        for name, (options, arguments) in routines.items()
        for form, choices in (
            _complex_forms(name, options) if is_complex else [(name, options)]
        )
        for chosen in itertools.product(*choices.split())
    ]
