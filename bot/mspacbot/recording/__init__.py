"""The file format of recorded games."""
