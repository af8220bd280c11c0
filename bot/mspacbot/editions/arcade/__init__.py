"""The arcade game of 1982, as its browser remake plays it."""
