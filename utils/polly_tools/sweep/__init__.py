"""Lets the budget run out all over the execution tests."""
