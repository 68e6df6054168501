"""Looks for random ordinary nests that the optimizer slows down.

`generate` draws a `nest`, `sizes` chooses its five calls, and `source` prints
it beside `runtime.h`. `measure` builds and races it, with the plan that
`records` reads. `report` and `plot` show the outcome.
"""
