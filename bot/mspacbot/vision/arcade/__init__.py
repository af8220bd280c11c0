"""Finding, reading and tracking the arcade game."""
