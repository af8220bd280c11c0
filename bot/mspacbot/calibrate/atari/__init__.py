"""Calibration for the Atari 2600 edition."""
