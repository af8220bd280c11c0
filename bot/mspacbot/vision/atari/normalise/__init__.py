"""Turn the game as an emulator drew it into a `Picture`."""
