"""Screens, windows, keyboards, the built-in emulator and picture files."""
