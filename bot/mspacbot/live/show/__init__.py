"""The window of `play --show`. A process of its own draws it, so that it never delays a key.

window.py   starts that process, and feeds it the latest step
process.py  is that process
picture.py  lays out the game, the advice and the danger
"""
