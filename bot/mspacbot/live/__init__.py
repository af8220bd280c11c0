"""Playing games as they happen. To follow a session from start to end, read in this order:

request.py    what the user asked for, and the window that it names
play.py       puts a session together
session.py    starts, plays, measures and records each game, on one of two back ends:
headless.py   the built-in emulator in this process, or
window/       a program's window, by screen and keys
advice.py     a step in a person's terms, for `status.py`, `alarm.py` and the window in `show/`
"""
