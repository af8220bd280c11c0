"""Takagi-Sugeno steering toward near waypoints."""
