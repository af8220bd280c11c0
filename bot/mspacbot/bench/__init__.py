"""Seeded games and their statistics."""
