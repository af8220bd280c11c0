"""Measuring a program's rules from its pictures, while it is played."""
