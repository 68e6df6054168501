"""Builds the benchmarks with several compilers, times them and reports."""
