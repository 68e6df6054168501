"""Checks that programs print the same with and without the flag."""
