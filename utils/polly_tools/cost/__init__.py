"""Measures what the optimizer adds to a compile, for hostile nests and for many."""
