"""Recordings as data to learn from. Needs the `minari` extra."""
