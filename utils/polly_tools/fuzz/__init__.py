"""Compares random loop nests with and without the optimizer.

`generate` draws a program as a `tree`, from the `shapes` and `stencils` that a
`builder` spells in many ways. `kernel_text` prints each nest as C and
`driver_text` its probe and trials; `judge` compiles and compares; `reduce`
shrinks a failure. `hazards` adds nests as text, for what a tree cannot express.

Freedom from undefined behaviour rests on two things only, so it survives any
edit of the tree: `value_text` picks signed arithmetic only where it cannot
overflow, and the probe (polly/test/fuzz_runtime.h) vetoes sizes that would
take an index out of its range.
"""
