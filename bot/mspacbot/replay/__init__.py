"""Recorded games and footage: run again, verified, compared, cut, checked and drawn."""
