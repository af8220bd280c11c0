"""From a picture to a game state."""
