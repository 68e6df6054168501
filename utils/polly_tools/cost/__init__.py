"""Measures what the optimizer adds to a compile: utils/compile-cost."""
