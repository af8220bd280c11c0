"""Find the game in an image."""
