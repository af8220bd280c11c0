"""Follow the game from picture to picture, with a particle filter over the forward model."""
