"""Simple players to measure the others against."""
