"""Predicted against measured gain, as an SVG scatter on logarithmic axes."""

import math

from ..bench.chart import document, label, line
from .measure import Result

_MARGIN, _SIDE = 60, 560
_TITLE = "Gain at the two largest sizes; orange nests lose at some size"


def to_svg(results: list[Result]) -> str:
    # The optimizer predicts the gain for long loops.
    dots = [
        (math.log2(gain), math.log2(run.ratio), result)
        for result in results
        if result.plan and (gain := result.plan.predicted_gain)
        for run in result.runs[3:]
    ]
    exponents = [-1, 1, *(each for x, y, _ in dots for each in (x, y))]
    low, high = math.floor(min(exponents)), math.ceil(max(exponents))
    near, far = _MARGIN, _MARGIN + _SIDE

    def place(x: float, y: float) -> tuple[float, float]:
        scale = _SIDE / (high - low)
        return near + scale * (x - low), round(far - scale * (y - low), 1)

    shapes = [
        label(10, 20, _TITLE),
        label(10, near - 14, "measured"),
        label((near + far) / 2, far + 36, "predicted", "middle"),
        line(near, far, far, near, "#999"),
    ]
    for exponent in range(low, high + 1):
        (x, y), tick = place(exponent, exponent), f"{2**exponent:g}x"
        colour = "#ddd" if exponent else "#333"
        shapes += [line(x, near, x, far, colour), label(x, far + 16, tick, "middle")]
        shapes += [line(near, y, far, y, colour), label(near - 6, y + 4, tick, "end")]
    for predicted, measured, result in dots:
        x, y = place(predicted, measured)
        shapes.append(
            f'<circle cx="{x:.1f}" cy="{y}" r="3" fill-opacity="0.6" '
            f'fill="{"#e69f00" if result.losses else "#0072b2"}">'
            f"<title>seed {result.nest.seed}</title></circle>"
        )
    return document(far + _MARGIN, far + _MARGIN, shapes)
