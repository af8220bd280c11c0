"""The planner's search, turned into advice that a person can follow.

agent.py  plans from where she will be once the person has reacted, and keeps to its advice
hand.py   what the person has been told, and how late they act on it
cues.py   when to call each turn
"""
