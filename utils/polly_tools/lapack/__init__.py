"""Builds the reference BLAS and LAPACK's factorizations, tests and times them."""
