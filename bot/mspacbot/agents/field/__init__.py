"""Gravity weights, sectors and chains of actions, after the Razi RoboCup team (2019)."""
