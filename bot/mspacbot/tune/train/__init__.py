"""Training the `neural` agent's network."""
