"""A bot that plays Ms. Pac-Man as a person does: pixels in, keys out."""
