"""Finding, reading and tracking the Atari 2600 cartridge."""
