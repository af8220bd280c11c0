"""The score, the lives and the level, on any side of the maze and in any font."""
