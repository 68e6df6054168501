"""Builds real software with and without the optimizer: utils/real-software."""
