"""The Atari 2600 cartridge."""
