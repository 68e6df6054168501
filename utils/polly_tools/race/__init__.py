"""A fuzzer of speed: is an ordinary nest ever slower with the optimizer?

`generate` draws a `nest`, `sizes` chooses its five calls, and `source` prints
it beside `runtime.h`. `measure` builds and races it, with the plan that
`records` reads. `report` and `plot` show the outcome.
"""
