"""Builds real software with and without the optimizer, tests it and times it."""
