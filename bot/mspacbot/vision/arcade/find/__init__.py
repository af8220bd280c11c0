"""From an image to a board, whatever its maze and its art: the pills first, and then the walls."""
