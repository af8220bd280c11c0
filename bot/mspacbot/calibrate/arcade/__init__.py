"""Calibration for the arcade edition."""
