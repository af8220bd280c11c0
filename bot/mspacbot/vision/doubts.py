"""Why a reading may be wrong, in the words of `GameState.doubts`."""

NO_MAZE = "no maze in the picture: going by the last one read"
SURPRISE = "a sprite is not where it was expected"
NO_PLAYER = "she is not to be seen, though the game seems to be running"
NO_SCORE = "the score cannot be read"
UNEXPLAINED = "the maze holds something that was not recognised"
BREAK = "play cannot have led to this score: a misread, a restart or a loaded state"
