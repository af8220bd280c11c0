"""Playing in a program's window.

backend.py      joins the rest for the session, and reads a person's keys
game_window.py  the window's frames, from `camera.py`, for as long as it is safe to play it
starter.py      waits for a game, or starts one where `program.py` knows the keys
guard.py        lets keys through while the game runs (`motion.py`) and answers
"""
