"""Playing in a program's window.

stage.py        what the session plays on: it joins the rest
game_window.py  the window's frames, from `camera.py`, for as long as it is safe to play it
starter.py      waits for a game, or starts one where `program.py` knows the keys
guard.py        lets keys through while the game runs (`motion.py`) and answers
person.py       reads a person's moves, while the game is theirs
"""
