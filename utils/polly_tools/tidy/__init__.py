"""Runs clang-tidy on our C++ files, many at once."""
