"""Searches over space and time."""
