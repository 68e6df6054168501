"""Chooses the five calls of a nest, from two iterations to beyond the caches."""

from bisect import bisect_left
from collections.abc import Callable
from random import Random

from .nest import Nest, Sizes

# These keep the largest call to some tens of milliseconds.
MOST_BYTES = 48 << 20
MOST_ITERATIONS = 30_000_000


def choose_sizes(nest: Nest) -> list[Sizes]:
    random = Random(f"sizes {nest.seed}")

    def largest(shape: Callable[[int], Sizes], share: float) -> Sizes:
        def is_too_large(n: int) -> bool:
            return (
                nest.bytes(shape(n)) > share * MOST_BYTES
                or nest.iterations(shape(n)) > share * MOST_ITERATIONS
            )

        return shape(bisect_left(range(2, MOST_ITERATIONS), True, key=is_too_large) + 1)

    def even(n: int) -> Sizes:
        return dict.fromkeys(nest.symbols, n) | {"stride": nest.stride}

    def between(low: int, high: int) -> Sizes:
        return {**even(0), **{name: random.randint(low, high) for name in nest.symbols}}

    def lopsided(n: int) -> Sizes:
        """A deep nest reaches memory in time only if its other loops are short."""
        spanning = {name for each in widest.extents for name, _ in each.terms}
        return {**short, **{name: n for name in nest.symbols if name in spanning}}

    widest = max(nest.arrays, key=lambda array: array.cells(even(1000)))
    short = between(3, 8)
    large = largest(even, random.uniform(0.03, 0.2))
    # Deep nests get there soon, so their middle sizes are closer together.
    top = min(64, large[nest.symbols[0]] * 3 // 4)
    middle = [between(top // 9 + 2, top // 3 + 2), between(top // 3 + 3, top + 3)]
    huge = largest(lopsided, random.uniform(0.85, 1))
    return [between(2, 4), *middle, large, huge]
