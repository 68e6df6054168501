"""Execution tests: a program prints the same with and without the flag."""
