"""The speed-ups as an SVG dot chart on a logarithmic axis."""

import math
from html import escape

from .measure import Result

# Okabe and Ito's palette, which colour-blind readers can tell apart.
_COLOURS = {
    "upstream": "#e69f00",
    "graphite": "#999999",
    "openblas": "#009e73",
    "ours": "#0072b2",
}
_WIDTH, _LEFT, _RIGHT, _TOP, _ROW = 860, 240, 830, 76, 16


def label(x: float, y: float, text: str, anchor: str = "start") -> str:
    return (
        f'<text x="{x:.1f}" y="{y}" text-anchor="{anchor}">'
        f"{escape(text)}</text>"
    )


def line(x1: float, y1: float, x2: float, y2: float, colour: str) -> str:
    return f'<path d="M{x1:.1f} {y1}L{x2:.1f} {y2}" stroke="{colour}"/>'


def _dot(x: float, y: float, compiler: str) -> str:
    return (
        f'<circle cx="{x:.1f}" cy="{y}" r="{5 if compiler == "ours" else 4}" '
        f'fill="{_COLOURS[compiler]}" fill-opacity="0.85"/>'
    )


def to_svg(results: list[Result], title: str) -> str:
    # A wrong result earns no dot.
    dots = [
        (index, compiler, math.log2(speedup))
        for compiler in _COLOURS
        for index, result in enumerate(results)
        if (speedup := result.speedup(compiler))
        and result.identical.get(compiler, True)
    ]
    exponents = [-1, 1, *(exponent for _, _, exponent in dots)]
    low, high = math.floor(min(exponents)), math.ceil(max(exponents))
    bottom = _TOP + _ROW * len(results)

    def x_of(exponent: float) -> float:
        return _LEFT + (_RIGHT - _LEFT) * (exponent - low) / (high - low)

    shapes = [label(10, 20, title)]
    shown = dict.fromkeys(compiler for _, compiler, _ in dots)
    for index, compiler in enumerate(shown):
        x = _LEFT + 110 * index
        shapes += [_dot(x, 38, compiler), label(x + 10, 42, compiler)]
    for index, result in enumerate(results):
        y = _TOP + _ROW * index
        shapes.append(label(_LEFT - 10, y + 4, result.program.name, "end"))
        shapes.append(line(_LEFT, y, _RIGHT, y, "#eee"))
    for exponent in range(low, high + 1):
        tick, colour = x_of(exponent), "#ddd" if exponent else "#333"
        shapes.append(line(tick, _TOP - 10, tick, bottom - 6, colour))
        shapes.append(label(tick, _TOP - 14, f"{2**exponent:g}x", "middle"))
    for index, compiler, position in dots:
        shapes.append(_dot(x_of(position), _TOP + _ROW * index, compiler))
    return document(_WIDTH, bottom + 6, shapes)


def document(width: int, height: int, shapes: list[str]) -> str:
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" '
            f'height="{height}" font-family="sans-serif" font-size="11">',
            '<rect width="100%" height="100%" fill="white"/>',
            *shapes,
            "</svg>\n",
        ]
    )
