"""A small network that scores each move, trained on self-play."""
