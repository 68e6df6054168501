"""Tests and times the Fortran programs of polly/benchmarks/fortran."""
