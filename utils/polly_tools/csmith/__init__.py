"""Runs the random C programs of Csmith through the optimizer."""
