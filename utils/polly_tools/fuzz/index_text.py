"""Prints the index arithmetic that a nest and its probe share."""

from collections.abc import Mapping, Sequence

from .tree import Affine


def affine_text(value: Affine, names: Mapping[str, str]) -> str:
    """Adds before it subtracts, so that no unsigned partial sum wraps."""
    parts = [
        (c > 0, (f"{abs(c)} * " if abs(c) > 1 else "") + names.get(name, name))
        for name, c in value.terms
    ]
    if value.constant:
        parts.append((value.constant > 0, str(abs(value.constant))))
    added = " + ".join(text for positive, text in parts if positive) or "0"
    return " - ".join([added, *(text for positive, text in parts if not positive)])


def grouped(text: str) -> str:
    """Parenthesizes text that has an operator outside all brackets."""
    depth = 0
    for character in text:
        depth += (character in "([") - (character in ")]")
        if character == " " and depth == 0:
            return f"({text})"
    return text


def flattened(subscripts: Sequence[str], pitches: Sequence[str]) -> str:
    offset = subscripts[0]
    for subscript, pitch in zip(subscripts[1:], pitches):
        offset = f"{grouped(offset)} * {grouped(pitch)} + {grouped(subscript)}"
    return offset


def indented(lines: Sequence[str]) -> list[str]:
    return [f"  {line}" for line in lines]
